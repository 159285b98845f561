package format1

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// index says where the line of each key is. It takes 24 bytes for an item.
type index struct {
	days  []Day
	lines []indexedLine // by prefix, and then last first
	built bool
}

type indexedLine struct {
	prefix uint64 // the first eight characters of the key
	day    int
	offset int64
}

// Find returns the items whose keys share their first eight characters with an id or a key, last first.
// The first call reads through all the lines, though it decodes none.
func (a *Archive) Find(id string) ([]*Item, error) {
	if len(id) < minIDLength {
		return nil, nil
	}
	if !a.index.built {
		if err := a.buildIndex(); err != nil {
			return nil, err
		}
	}
	prefix := binary.BigEndian.Uint64([]byte(id))
	first, _ := slices.BinarySearchFunc(a.index.lines, prefix, func(line indexedLine, prefix uint64) int {
		return cmp.Compare(line.prefix, prefix)
	})
	var items []*Item
	for _, line := range a.index.lines[first:] {
		if line.prefix != prefix {
			break
		}
		item, err := a.itemAt(a.index.days[line.day].Name, line.offset)
		if err != nil {
			return nil, err
		}
		if item != nil {
			items = append(items, item)
		}
	}
	return items, nil
}

func (a *Archive) buildIndex() error {
	days, err := a.Days()
	if err != nil {
		return err
	}
	a.index = index{days: days}
	reader := bufio.NewReaderSize(nil, maxLine)
	for number, day := range days {
		section, err := a.section(day.Name+linesExtension, 0, day.Size)
		if err != nil {
			return err
		}
		reader.Reset(section)
		if err := a.index.addDay(number, reader); err != nil {
			return err
		}
	}
	slices.SortFunc(a.index.lines, func(a, b indexedLine) int {
		return cmp.Or(cmp.Compare(a.prefix, b.prefix), cmp.Compare(b.day, a.day), cmp.Compare(b.offset, a.offset))
	})
	a.index.built = true
	return nil
}

func (x *index) addDay(day int, lines *bufio.Reader) error {
	var offset int64
	for {
		line, err := lines.ReadSlice('\n')
		key, hasKey := bytes.CutPrefix(line, []byte(`{"key":"`))
		if hasKey && len(key) >= minIDLength {
			x.lines = append(x.lines, indexedLine{prefix: binary.BigEndian.Uint64(key), day: day, offset: offset})
		}
		offset += int64(len(line))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
