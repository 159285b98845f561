package vault

import (
	"os"
	"path/filepath"
	"testing"
)

func sampleDescriptions() []*description {
	return []*description{
		describe("Plain.md", "The first line.\n"),
		describe("agent/Heat-pumps news.md", "---\ntitle: Heat\naliases: [Wärmepumpe, 热泵]\ntags: [a]\n---\n\n"+
			"## Timeline\n\n- 2027-01-01 — On [[Homes]]. ([Blog](https://www.example.com/a?utm_source=x)) ^abcdef\n\n"+
			"## Sources\n\n- 2027-01-01 — An item with no link\n"),
		describe("agent/Old.md", "---\nmoved_to: \"[[New]]\"\n---\n"),
	}
}

func TestTheCacheIsReadBackWholeOrNotAtAll(t *testing.T) {
	v := newVault(t, nil)
	v.saveCache(sampleDescriptions())
	whole := encodeCache(v.loadCache())
	equal(t, whole, encodeCache(sampleDescriptions()))

	for at := 0; at < len(whole); at += 7 {
		altered := []byte(string(whole))
		altered[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], altered} {
			must(t, os.WriteFile(filepath.Join(v.StateDir, cacheFile), damaged, 0o600))
			equal(t, len(v.loadCache()), 0)
		}
	}
}
