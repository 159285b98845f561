package vault

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

var errTooLarge = errors.New("larger than the limit of 4 MiB for a page; split it or use another page")

func readPage(file string) (string, error) {
	const usualSize = 4096
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	text := bytes.NewBuffer(make([]byte, 0, usualSize))
	if _, err := text.ReadFrom(io.LimitReader(f, MaxPageSize+1)); err != nil {
		return "", err
	}
	if text.Len() > MaxPageSize {
		return "", errTooLarge
	}
	return text.String(), nil
}

// readLeniently is for callers that no broken page may stop: such a page has no text.
func (ix *index) readLeniently(page string) parts {
	text, _ := readPage(ix.abs(page))
	if isUTF16(text) {
		text = string(prose.Decode([]byte(text)))
	}
	content, _ := split(text)
	return content
}

func isUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

// eachPage reads every page, and joins what visit returns for them.
func eachPage[T any](ix *index, visit func(page string, content parts) []T) []T {
	byPage := parallel.Map(ix.pages, func(page string) []T { return visit(page, ix.readLeniently(page)) })
	return slices.Concat(byPage...)
}
