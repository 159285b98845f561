package upgrade

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// Format 1 has two files for each day of arrival: one with a line for each item, and one with their HTML.
const (
	linesExtension   = ".jsonl"
	contentExtension = ".content"
)

// minLine is less than the length of any item's line.
const minLine = 64

// oldDay is one file of lines.
type oldDay struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// oldItem is one line. Of two lines with one key, the later one counts.
type oldItem struct {
	state.Item          // whose other fields have kept their names
	FeedName   string   `json:"feed_name"`
	TextSum    uint64   `json:"text_sum,string"`
	Content    [2]int64 `json:"content"` // the offset and length of its HTML
}

// archiveFiles returns the paths of the old archive's own files, in order of their days.
func archiveFiles(store *state.Store) ([]string, error) {
	entries, err := os.ReadDir(store.Path(archiveDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		_, err := time.Parse(time.DateOnly, strings.TrimSuffix(entry.Name(), extension))
		if err == nil && (extension == linesExtension || extension == contentExtension) {
			paths = append(paths, store.Path(archiveDir, entry.Name()))
		}
	}
	return paths, nil
}

// archiveDays lists the files of lines, oldest first.
func archiveDays(store *state.Store) ([]oldDay, error) {
	paths, err := archiveFiles(store)
	var days []oldDay
	for _, path := range paths {
		name, hasLines := strings.CutSuffix(filepath.Base(path), linesExtension)
		if !hasLines {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		days = append(days, oldDay{Name: name, Size: info.Size()})
	}
	return days, err
}

// cutLastLine returns a nil item for a line that a crash tore.
func cutLastLine(lines []byte) (rest []byte, last *oldItem) {
	const keyLength = 13
	start := bytes.LastIndexByte(lines[:len(lines)-1], '\n') + 1
	rest, line := lines[:start], lines[start:]
	last = &oldItem{}
	isWhole := len(line) >= minLine && json.Unmarshal(line, last) == nil
	hasID := len(last.Key) == keyLength && len(last.ID) >= ids.Short && strings.HasPrefix(last.Key, last.ID)
	if !isWhole || !hasID {
		return rest, nil
	}
	return rest, last
}

// html returns an item's text from its day's content. One that was cut short reads as empty.
func (item *oldItem) html(content io.ReaderAt) (string, error) {
	offset, length := max(item.Content[0], 0), max(item.Content[1], 0)
	html, err := io.ReadAll(io.NewSectionReader(content, offset, length))
	if int64(len(html)) < length {
		return "", err
	}
	return string(html), err
}
