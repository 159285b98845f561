package vault

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// extent is how much of a page a scan needs.
type extent bool

const (
	wholePage extent = false
	headOnly  extent = true // at least the frontmatter
)

const headSize = 1024

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB for a page; split it or use another page", MaxPageSize>>20)

// pageReader reads files one after another into one buffer.
type pageReader struct{ buffer []byte }

func (r *pageReader) read(file string, want extent) (string, error) {
	f, err := openPage(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	for r.buffer = r.buffer[:0]; len(r.buffer) <= MaxPageSize; {
		size := len(r.buffer)
		r.buffer = slices.Grow(r.buffer, size+headSize)
		end := cap(r.buffer)
		if want == headOnly {
			end = 2*size + headSize
		}
		n, err := f.Read(r.buffer[size:end])
		r.buffer = r.buffer[:size+n]
		if errors.Is(err, io.EOF) {
			return string(r.buffer), nil
		} else if err != nil {
			return "", err
		}
		if want == headOnly {
			if head := string(r.buffer); holdsFrontmatter(head) {
				return head, nil
			}
		}
	}
	return "", errTooLarge
}

// holdsFrontmatter reports whether the rest of the file has no frontmatter to add to head.
func holdsFrontmatter(head string) bool {
	parts, err := split(head)
	return err == nil && parts.bodyStart < len(head) && !isUTF16(head)
}

func isUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

// eachFile calls visit from several goroutines, once for each page, and joins what it returns.
func eachFile[T any](ix *index, want extent, visit func(page, text string, err error) []T) []T {
	var next atomic.Int64
	var workers sync.WaitGroup
	found := make([][]T, min(runtime.GOMAXPROCS(0), 8))
	for worker := range found {
		workers.Go(func() {
			var reader pageReader
			for i := next.Add(1); i <= int64(len(ix.pages)); i = next.Add(1) {
				page := ix.pages[i-1]
				text, err := reader.read(ix.abs(page), want)
				found[worker] = append(found[worker], visit(page, text, err)...)
			}
		})
	}
	workers.Wait()
	return slices.Concat(found...)
}

// eachPage is eachFile for callers that no broken page may stop: such a page has a name and no text.
func eachPage[T any](ix *index, want extent, visit func(page string, content parts) []T) []T {
	return eachFile(ix, want, func(page, text string, _ error) []T {
		if isUTF16(text) {
			text = string(prose.Decode([]byte(text)))
		}
		content, _ := split(text)
		return visit(page, content)
	})
}
