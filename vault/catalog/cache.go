package catalog

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// The cache file is its header, a checksum of the rest, and the descriptions of the pages.
const (
	cacheFile = "vault.cache"
	// cacheHeader gets the next number whenever a page would be described differently.
	cacheHeader = "rss-ingest vault cache 5"
)

func headerFor(content []byte) string {
	return fmt.Sprintf("%s %x", cacheHeader, xxhash.Sum64(content))
}

// loadCache returns what saveCache was given. A file that is missing, damaged or of another version has nothing.
func loadCache(dir string) []*Description {
	if dir == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(dir, cacheFile))
	header, content, _ := bytes.Cut(data, []byte("\n"))
	if string(header) != headerFor(content) {
		return nil
	}
	var described []*Description
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(&described); err != nil {
		return nil
	}
	return described
}

// isWorthSaving reports whether to describe these pages again would take longer than to write a cache of so many.
func isWorthSaving(uncached []*Description, pages int) bool {
	// The work is counted in short pages. Writing takes about as long as reading one page in a hundred.
	const shortPageBytes, leastWorkOfWriting = 2000, 30
	work := 0
	for _, d := range uncached {
		work += 1 + int(d.Stamp.Size/shortPageBytes)
	}
	return work > max(leastWorkOfWriting, pages/100)
}

// saveCache ignores failure: without the cache, calls are only slower.
// Two writers at once can at worst leave a file whose checksum is wrong.
func saveCache(dir string, described []*Description) {
	if dir == "" {
		return
	}
	var content bytes.Buffer
	_ = gob.NewEncoder(&content).Encode(described) // texts and numbers always encode
	_ = os.MkdirAll(dir, 0o700)
	data := append([]byte(headerFor(content.Bytes())+"\n"), content.Bytes()...)
	_ = files.Replace(filepath.Join(dir, cacheFile), data, files.Private)
}
