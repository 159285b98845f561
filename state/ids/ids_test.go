package ids

import "testing"

// Ids stand in people's vaults, so their spelling must never change.
func TestText(t *testing.T) {
	for hash, want := range map[uint64]string{
		0:         "0000000000000",
		1:         "0000000000002",
		18 << 59:  "j000000000000",
		1<<64 - 1: "zzzzzzzzzzzzy",
	} {
		if got := Text(hash); got != want {
			t.Errorf("Text(%#x) = %q, want %q", hash, got, want)
		}
	}
}
