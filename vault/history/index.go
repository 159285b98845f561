package history

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

// index has the writes that were read or added since the log was opened, each under the page that it is on by now.
// So a caller sees its own additions and moves before they are saved.
type index struct {
	byNumber map[int64]*Write
	byKey    map[page.Key][]*Write
	byPage   map[string]map[page.Key][]*Write
	isRead   map[place]bool
	isHere   map[string]bool // by change
}

// place is what a query has asked for. An empty half stands for any page, or any key.
type place struct {
	file string
	key  page.Key
}

func newIndex() index {
	return index{
		byNumber: map[int64]*Write{}, byKey: map[page.Key][]*Write{},
		byPage: map[string]map[page.Key][]*Write{}, isRead: map[place]bool{}, isHere: map[string]bool{},
	}
}

func byNumber(a, b *Write) int { return cmp.Compare(a.Number, b.Number) }

func withWrite(writes []*Write, w *Write) []*Write {
	at, _ := slices.BinarySearchFunc(writes, w, byNumber)
	return slices.Insert(writes, at, w)
}

// Add makes a new write known. Like Move, it saves nothing: that takes an Update.
func (l *Log) Add(w *Write) {
	l.byNumber[w.Number] = w
	l.byKey[w.Key] = withWrite(l.byKey[w.Key], w)
	l.putOnPage(w)
}

// Move says that a write is on another page.
func (l *Log) Move(w *Write, file string) {
	l.byPage[w.Page][w.Key] = slices.DeleteFunc(l.byPage[w.Page][w.Key], func(other *Write) bool { return other == w })
	w.Page = file
	l.putOnPage(w)
}

func (l *Log) putOnPage(w *Write) {
	if l.byPage[w.Page] == nil {
		l.byPage[w.Page] = map[page.Key][]*Write{}
	}
	l.byPage[w.Page][w.Key] = withWrite(l.byPage[w.Page][w.Key], w)
}

func (l *Log) readOnce(asked place, condition string, args ...any) {
	if !l.isRead[asked] && !l.isRead[place{file: asked.file}] {
		l.writes(condition, args...)
		l.isRead[asked] = true
	}
}

// On returns the writes of one key on a page, oldest first. The caller must not change the list.
func (l *Log) On(file string, key page.Key) []*Write {
	l.readOnce(place{file, key}, `key = ? AND page = ?`, key, file)
	return l.byPage[file][key]
}

// WithKey is On for all pages at once.
func (l *Log) WithKey(key page.Key) []*Write {
	l.readOnce(place{key: key}, `key = ?`, key)
	return l.byKey[key]
}

// AllOn returns all writes on a page, oldest first.
func (l *Log) AllOn(file string) []*Write {
	l.readOnce(place{file: file}, `page = ?`, file)
	writes := slices.Concat(slices.Collect(maps.Values(l.byPage[file]))...)
	slices.SortFunc(writes, byNumber)
	return writes
}

// Numbered returns a write by its number, or nil.
func (l *Log) Numbered(number int64) *Write {
	if l.byNumber[number] == nil && number != 0 {
		l.writes(`number = ?`, number)
	}
	return l.byNumber[number]
}
