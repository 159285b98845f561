package format1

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
)

// Each arrival day has two files: DAY.jsonl with a line for each item, and DAY.content with their bodies.
const (
	linesExtension   = ".jsonl"
	contentExtension = ".content"
)

const (
	// MinLine is less than the length of any item's line.
	MinLine = 64
	// maxLine is more than the length of any item's line.
	maxLine = 256 << 10

	keyLength   = 13
	minIDLength = 8
)

// Day is one file of lines.
type Day struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Line is one item of the archive. Of two lines with one key, the later one counts.
type Line struct {
	Key       string    `json:"key"`
	ID        string    `json:"id"`
	Status    string    `json:"status"`
	Arrived   time.Time `json:"arrived"`
	Feed      string    `json:"feed"`
	FeedName  string    `json:"feed_name"`
	Title     string    `json:"title"`
	Link      string    `json:"link"`
	Published time.Time `json:"published"`
	Author    string    `json:"author"`
	Enclosure string    `json:"enclosure"`
	Comments  string    `json:"comments"`
	Content   [2]int64  `json:"content"` // the offset and length of its HTML
	TextSum   uint64    `json:"text_sum,string"`
	First     *Copy     `json:"first"`

	Day string `json:"-"`
	End int64  `json:"-"` // the offset of the next line
}

// Copy names an earlier copy of the same report.
type Copy struct {
	ID   string `json:"id"`
	Feed string `json:"feed"`
	Link string `json:"link"`
}

// Archive reads the archive of a state folder. A file that is missing or cut short reads as far as it goes.
type Archive struct {
	dir  string
	open map[string]*os.File
}

// OpenArchive returns a reader for the archive in a state folder.
func OpenArchive(dir string) *Archive {
	return &Archive{dir: filepath.Join(dir, ArchiveDir), open: map[string]*os.File{}}
}

// Close closes the files that were read. The archive can still be used.
func (a *Archive) Close() {
	for _, file := range a.open {
		_ = file.Close()
	}
	clear(a.open)
}

// Files returns the paths of the archive's own files, in order of their days.
func (a *Archive) Files() ([]string, error) {
	entries, err := os.ReadDir(a.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		_, err := time.Parse(time.DateOnly, strings.TrimSuffix(entry.Name(), extension))
		if err == nil && (extension == linesExtension || extension == contentExtension) {
			paths = append(paths, filepath.Join(a.dir, entry.Name()))
		}
	}
	return paths, nil
}

// Days lists the files of lines, oldest first.
func (a *Archive) Days() ([]Day, error) {
	paths, err := a.Files()
	if err != nil {
		return nil, err
	}
	var days []Day
	for _, path := range paths {
		name, hasLines := strings.CutSuffix(filepath.Base(path), linesExtension)
		if !hasLines {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		days = append(days, Day{Name: name, Size: info.Size()})
	}
	return days, nil
}

// section returns a reader for part of a file.
func (a *Archive) section(name string, offset, length int64) (*io.SectionReader, error) {
	const maxOpen = 32
	if len(a.open) > maxOpen {
		a.Close()
	}
	if a.open[name] == nil {
		file, err := os.Open(filepath.Join(a.dir, filepath.Base(name)))
		if errors.Is(err, fs.ErrNotExist) {
			return io.NewSectionReader(strings.NewReader(""), 0, 0), nil
		}
		if err != nil {
			return nil, err
		}
		a.open[name] = file
	}
	return io.NewSectionReader(a.open[name], max(0, offset), max(0, length)), nil
}

func (a *Archive) read(name string, offset, length int64) ([]byte, error) {
	section, err := a.section(name, offset, length)
	if err != nil {
		return nil, err
	}
	// A damaged line may claim any length, so not all of it is reserved.
	data := bytes.NewBuffer(make([]byte, 0, min(section.Size(), maxLine)+bytes.MinRead))
	_, err = data.ReadFrom(section)
	return data.Bytes(), err
}

// HTML returns an item's body. One that was deleted or cut short reads as empty.
func (a *Archive) HTML(item *Line) (string, error) {
	html, err := a.read(item.Day+contentExtension, item.Content[0], item.Content[1])
	if int64(len(html)) < item.Content[1] {
		return "", err
	}
	return string(html), err
}

// Before returns up to limit of a day's items whose lines end by an offset: the last ones, last first.
// Those that precede them end by rest, which is 0 when there are none.
func (a *Archive) Before(day string, end int64, limit int) (items []*Line, rest int64, err error) {
	start := max(0, end-maxLine)
	data, err := a.read(day+linesExtension, start, end-start)
	if err != nil {
		return nil, 0, err
	}
	if start > 0 {
		// The first line may have begun earlier. If it fills all that was read, it is no item's.
		partial := bytes.IndexByte(data, '\n') + 1
		if partial == 0 || start+int64(partial) == end {
			return nil, start, nil
		}
		data = data[partial:]
		start += int64(partial)
	}
	for len(data) > 0 && len(items) < limit {
		lineStart := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
		if item := decodeLine(data[lineStart:], day, start+int64(lineStart)); item != nil {
			items = append(items, item)
		}
		data = data[:lineStart]
	}
	return items, start + int64(len(data)), nil
}

// decodeLine returns nil for a line that a crash tore.
func decodeLine(line []byte, day string, offset int64) *Line {
	item := &Line{Day: day, End: offset + int64(len(line))}
	if len(line) < MinLine || json.Unmarshal(line, item) != nil {
		return nil
	}
	if len(item.Key) != keyLength || len(item.ID) < minIDLength || !strings.HasPrefix(item.Key, item.ID) {
		return nil
	}
	return item
}
