package catalog

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// ReadFile returns the text of a page or a canvas as it is.
func (ix *Index) ReadFile(file string) (string, error) {
	const usualSize = 4096
	f, err := os.Open(ix.Abs(file))
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	content := bytes.NewBuffer(make([]byte, 0, usualSize))
	if _, err := content.ReadFrom(io.LimitReader(f, page.MaxSize+1)); err != nil {
		return "", err
	}
	if content.Len() > page.MaxSize {
		return "", page.ErrTooLarge
	}
	return content.String(), nil
}

// Read is for callers that no broken page may stop: such a page has no text.
func (ix *Index) Read(file string) *page.Page {
	content, _ := ix.ReadFile(file)
	if page.IsUTF16(content) {
		content = string(prose.Decode([]byte(content)))
	}
	return page.Read(content)
}

// PagesWithWords returns the pages that have every word of a text outside its links. The first call reads them all.
func (ix *Index) PagesWithWords(markdown string) []string {
	if ix.texts == nil {
		ix.texts = parallel.Map(ix.Pages, func(file string) string { return ix.Read(file).Text() })
	}
	words := strings.FieldsFunc(page.RewriteLinks(markdown, func(string) string { return " " }), func(r rune) bool {
		return !text.IsWordRune(r)
	})
	var found []string
	for i, file := range ix.Pages {
		isLacking := func(word string) bool { return !strings.Contains(ix.texts[i], word) }
		if !slices.ContainsFunc(words, isLacking) && !IsUnder(file, ix.Folders.Digests()) {
			found = append(found, file)
		}
	}
	return found
}
