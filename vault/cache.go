package vault

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// The cache file is its header, a checksum of the rest, and the descriptions of the pages.
// It is read on every heartbeat, so all its texts are cut from one string and none is copied.
const (
	cacheFile = "vault.cache"
	// cacheHeader gets the next number whenever a page would be described differently.
	cacheHeader = "rss-ingest vault cache 2\n"
	wordSize    = 8
)

// loadCache returns what saveCache was given. A file that is missing, damaged or of another version has nothing.
func (v Vault) loadCache() []*description {
	if v.StateDir == "" {
		return nil
	}
	rest, hasHeader := strings.CutPrefix(readCacheFile(filepath.Join(v.StateDir, cacheFile)), cacheHeader)
	if !hasHeader || len(rest) < 2*wordSize {
		return nil
	}
	r := cacheReader{rest}
	sum := r.word()
	if sum != xxhash.Sum64String(r.rest) {
		return nil
	}
	described := make([]*description, r.word())
	for i := range described {
		described[i] = r.read()
	}
	return described
}

// readCacheFile reads straight into a string, as the file may have tens of megabytes. It returns what it could read.
func readCacheFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	info, err := file.Stat()
	if err == nil {
		text.Grow(int(info.Size()))
	}
	_, _ = io.Copy(&text, file)
	return text.String()
}

// saveCache ignores failure: without the cache, calls are only slower.
// Two writers at once can at worst leave a file whose checksum is wrong.
func (v Vault) saveCache(described []*description) {
	if err := os.MkdirAll(v.StateDir, 0o700); err != nil {
		return
	}
	_ = files.Replace(filepath.Join(v.StateDir, cacheFile), encodeCache(described), files.Private)
}

func encodeCache(described []*description) []byte {
	const usualSize = 400
	w := cacheWriter{make([]byte, 0, usualSize*len(described))}
	w.data = append(w.data, cacheHeader...)
	w.word(0) // makes room for the checksum
	start := len(w.data)
	w.word(uint64(len(described)))
	for _, d := range described {
		w.write(d)
	}
	binary.LittleEndian.PutUint64(w.data[len(cacheHeader):], xxhash.Sum64(w.data[start:]))
	return w.data
}

func (d *description) textFields() [9]*string {
	return [...]*string{&d.Path, &d.Title, &d.Summary, &d.LastNoted, &d.LastNote, &d.MovedTo, &d.About, &d.Now, &d.NowDate}
}

func (d *description) listFields() [4]*[]string {
	return [...]*[]string{&d.Aliases, &d.Tags, &d.Topics, &d.Squeezed}
}

type cacheWriter struct{ data []byte }

func (w *cacheWriter) write(d *description) {
	w.word(uint64(d.Stamp))
	for _, field := range d.textFields() {
		w.text(*field)
	}
	for _, field := range d.listFields() {
		w.count(len(*field))
		for _, text := range *field {
			w.text(text)
		}
	}
	w.count(len(d.Cited))
	for _, hash := range d.Cited {
		w.word(hash)
	}
}

func (w *cacheWriter) word(n uint64) { w.data = binary.LittleEndian.AppendUint64(w.data, n) }

func (w *cacheWriter) count(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *cacheWriter) text(text string) {
	w.count(len(text))
	w.data = append(w.data, text...)
}

// cacheReader checks no lengths, as the checksum has shown that cacheWriter wrote them.
type cacheReader struct{ rest string }

func (r *cacheReader) read() *description {
	d := &description{Stamp: stamp(r.word())}
	for _, field := range d.textFields() {
		*field = r.take(r.count())
	}
	for _, field := range d.listFields() {
		count := r.count()
		*field = slices.Grow(*field, count)
		for range count {
			*field = append(*field, r.take(r.count()))
		}
	}
	d.Cited = make([]uint64, r.count())
	for i := range d.Cited {
		d.Cited[i] = r.word()
	}
	return d
}

func (r *cacheReader) take(length int) string {
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

func (r *cacheReader) word() uint64 { return binary.LittleEndian.Uint64([]byte(r.take(wordSize))) }

func (r *cacheReader) count() int {
	n, length := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.take(length)
	return int(n)
}
