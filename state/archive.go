package state

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

// Each arrival day has two files: DAY.jsonl with a short line for each item, and
// DAY.content with their bodies. Most commands need only the lines, which are a tenth of the bytes.
const (
	archiveDir       = "archive"
	linesExtension   = ".jsonl"
	contentExtension = ".content"
)

// DayOf names the archive files of an arrival time.
func DayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Archive reads the archive, and keeps its files open until closed. It is safe for concurrent use.
type Archive struct {
	store *Store
	mutex sync.Mutex
	files map[string]*os.File
}

// Archive returns a reader.
func (s *Store) Archive() *Archive { return &Archive{store: s, files: map[string]*os.File{}} }

// Close closes the files that were read.
func (a *Archive) Close() {
	for _, file := range a.files {
		_ = file.Close()
	}
}

func (a *Archive) open(name string) (*os.File, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.files[name] == nil {
		file, err := os.Open(a.store.Path(archiveDir, name))
		if err != nil {
			return nil, err
		}
		a.files[name] = file
	}
	return a.files[name], nil
}

// Days lists the arrival days, oldest first.
func (a *Archive) Days() ([]string, error) {
	entries, err := os.ReadDir(a.store.Path(archiveDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var days []string
	for _, entry := range entries {
		if day, isLines := strings.CutSuffix(entry.Name(), linesExtension); isLines {
			days = append(days, day)
		}
	}
	return days, nil
}

// rawLine is an archive line that is not decoded yet. It is valid until the scan goes on.
type rawLine struct {
	Day    string
	Offset int64
	text   []byte
}

// head returns the first fields without decoding, which makes a scan several times faster.
func (l rawLine) head() (key, id, status []byte) {
	rest, _ := bytes.CutPrefix(l.text, []byte(`{"key":"`))
	key, rest, _ = bytes.Cut(rest, []byte(`","id":"`))
	id, rest, _ = bytes.Cut(rest, []byte(`","status":"`))
	status, _, _ = bytes.Cut(rest, []byte(`"`))
	return key, id, status
}

// End is the offset of the next line.
func (l rawLine) End() int64 { return l.Offset + int64(len(l.text)) }

// Item decodes the line. It is nil for one that a crash tore.
func (l rawLine) Item() *Item {
	item := &Item{Day: l.Day, Offset: l.Offset, end: l.End()}
	if fastjson.Unmarshal(l.text, item) != nil || item.ID == "" {
		return nil
	}
	return item
}

// maxLine is well above what the limits on titles and links allow.
const maxLine = 256 << 10

// lines yields the whole lines of the given days, in order.
func (a *Archive) lines(days []string) iter.Seq2[rawLine, error] {
	return func(yield func(rawLine, error) bool) {
		reader := bufio.NewReaderSize(nil, maxLine)
		for _, day := range days {
			file, err := a.open(day + linesExtension)
			if err == nil {
				reader.Reset(io.NewSectionReader(file, 0, 1<<62))
			}
			for line := (rawLine{Day: day}); err == nil || errors.Is(err, bufio.ErrBufferFull); line.Offset = line.End() {
				if line.text, err = reader.ReadSlice('\n'); err == nil && !yield(line, nil) {
					return
				}
			}
			if !errors.Is(err, io.EOF) && !errors.Is(err, fs.ErrNotExist) {
				yield(rawLine{}, err)
				return
			}
		}
	}
}

// Items returns the archived items that wanted accepts, each once, in order of arrival.
func (a *Archive) Items(days []string, wanted func(*Item) bool) ([]*Item, error) {
	var items []*Item
	positions := map[string]int{}
	for line, err := range a.lines(days) {
		if err != nil {
			return nil, err
		}
		item := line.Item()
		if item == nil || !wanted(item) {
			continue
		}
		if i, again := positions[item.Key]; again { // backfilled first, and polled later
			items[i] = item
			continue
		}
		positions[item.Key], items = len(items), append(items, item)
	}
	return items, nil
}

// LastQueued returns up to limit of the items that were queued last, on or after a day, in order of arrival.
func (a *Archive) LastQueued(since string, limit int) ([]*Item, error) {
	days, err := a.Days()
	if err != nil {
		return nil, err
	}
	var lines []rawLine
	for line, err := range a.lines(slices.DeleteFunc(days, func(day string) bool { return day < since })) {
		if err != nil {
			return nil, err
		}
		if _, _, status := line.head(); Status(status) == Queued {
			line.text = bytes.Clone(line.text)
			lines = append(lines[max(0, len(lines)-limit+1):], line)
		}
	}
	var items []*Item
	for _, line := range lines {
		if item := line.Item(); item != nil {
			items = append(items, item)
		}
	}
	return items, nil
}

// All is Items over every day.
func (a *Archive) All(wanted func(*Item) bool) ([]*Item, error) {
	days, err := a.Days()
	if err != nil {
		return nil, err
	}
	return a.Items(days, wanted)
}

// Keys returns the key of every archived item.
func (a *Archive) Keys() (map[string]bool, error) {
	days, err := a.Days()
	keys := map[string]bool{}
	for line, err := range a.lines(days) {
		if err != nil {
			return nil, err
		}
		if key, _, _ := line.head(); bytes.HasSuffix(line.text, []byte("}\n")) {
			keys[string(key)] = true
		}
	}
	return keys, err
}

// Find returns the items with these ids, in any letter case. An unknown id is left out.
func (a *Archive) Find(ids []string) (map[string]*Item, error) {
	found, missing := map[string]*Item{}, map[string]bool{}
	for _, id := range ids {
		missing[strings.ToLower(id)] = true
	}
	days, err := a.Days()
	if err != nil || len(ids) == 0 {
		return found, err
	}
	slices.Reverse(days) // agents ask about what they were just shown
	for line, err := range a.lines(days) {
		if err != nil {
			return nil, err
		}
		if _, id, _ := line.head(); missing[string(id)] {
			if item := line.Item(); item != nil {
				found[item.ID] = item
				if delete(missing, item.ID); len(missing) == 0 {
					break
				}
			}
		}
	}
	return found, nil
}

// ErrMissing is the cause when an archive file was deleted or cut short by something else.
var ErrMissing = errors.New("missing from the archive")

// Item reads the line that ref points at.
func (a *Archive) Item(ref Ref) (*Item, error) {
	file, err := a.open(ref.Day + linesExtension)
	if err == nil {
		line := rawLine{Day: ref.Day, Offset: ref.Offset}
		line.text, err = bufio.NewReaderSize(io.NewSectionReader(file, ref.Offset, maxLine), 1024).ReadBytes('\n')
		if item := line.Item(); item != nil && item.ID == ref.ID {
			return item, nil
		}
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// An editor may have moved the line.
	found, err := a.Find([]string{ref.ID})
	if err == nil && found[ref.ID] == nil {
		err = fmt.Errorf("item %s is %w", ref.ID, ErrMissing)
	}
	return found[ref.ID], err
}

// AppendContent appends an item's HTML to buffer. A body that something else deleted reads as empty.
func (a *Archive) AppendContent(buffer []byte, item *Item) ([]byte, error) {
	start, length := len(buffer), item.Content[1]
	if length <= 0 {
		return buffer, nil
	}
	file, err := a.open(item.Day + contentExtension)
	if err == nil {
		buffer = slices.Grow(buffer, int(length))[:start+int(length)]
		_, err = file.ReadAt(buffer[start:], item.Content[0])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		return buffer[:start], nil
	}
	return buffer, err
}

// Content returns an item's HTML.
func (a *Archive) Content(item *Item) (string, error) {
	content, err := a.AppendContent(nil, item)
	return string(content), err
}
