//go:build linux || darwin

package vault

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestExtendedAttributesOutlastAWriteAndARename(t *testing.T) {
	v := newVault(t, fileSet{"agent/P.md": "Mine.\n"})
	if err := unix.Setxattr(filepath.Join(v.Dir, "agent/P.md"), "user.tags", []byte("red"), 0); err != nil {
		t.Skip("no extended attributes here:", err)
	}
	record(t, v, cited(1, "Noted."))
	_, err := v.Rename(t.Context(), "P", "Q", false)
	must(t, err)
	value := make([]byte, len("red"))
	_, err = unix.Getxattr(filepath.Join(v.Dir, "agent/Q.md"), "user.tags", value)
	must(t, err)
	equal(t, string(value), "red")
}
