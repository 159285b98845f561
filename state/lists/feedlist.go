package lists

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// FeedList is feeds.txt. Edits change only the lines they concern.
type FeedList struct {
	Feeds    []Subscription
	Problems []string // one for each line that could not be read

	lines
	byID   map[string]int
	folder []string // in force after the last line
}

// ParseFeedList reads the text of feeds.txt.
func ParseFeedList(text string) *FeedList {
	list := &FeedList{byID: map[string]int{}}
	for _, line := range splitLines(text) {
		list.appendLine(line)
	}
	return list
}

func (l *FeedList) appendLine(raw string) {
	l.lines = append(l.lines, raw)
	line, disabled := strings.CutPrefix(prose.Clean(raw), disabledMark)
	if path, isFolder := strings.CutPrefix(line, folderMark); isFolder {
		l.folder = parseFolder(path)
	}
	if line == "" || line[0] == '#' {
		return
	}
	entry, err := parseLine(line)
	if err == nil {
		entry.Folder = l.folder
		entry.Disabled = disabled
		l.note(entry)
	} else if !disabled { // or it is an ordinary comment
		problem := fmt.Sprintf("feeds.txt line %d is skipped: %v; write `url` or `name|url`", len(l.lines), err)
		l.Problems = append(l.Problems, problem)
	}
}

// note takes in the subscription of the last line. Several lines for one feed are one subscription.
func (l *FeedList) note(entry Subscription) {
	if !l.Has(entry.ID) {
		l.byID[entry.ID] = len(l.Feeds)
		l.Feeds = append(l.Feeds, entry)
	}
	first := &l.Feeds[l.byID[entry.ID]]
	first.lines = append(first.lines, len(l.lines)-1)
	first.Disabled = first.Disabled && entry.Disabled
	first.Name = cmp.Or(first.Name, entry.Name)
	first.Starred = first.Starred || entry.Starred
	first.Page = first.Page || entry.Page
	first.Selector = cmp.Or(first.Selector, entry.Selector)
}

// Find returns the subscription with this id.
func (l *FeedList) Find(id string) (Subscription, bool) {
	if i, found := l.byID[id]; found {
		return l.Feeds[i], true
	}
	return Subscription{}, false
}

// Has reports whether a subscription has this id.
func (l *FeedList) Has(id string) bool {
	_, found := l.byID[id]
	return found
}

// Add appends a subscription, and reports false when it is already there.
func (l *FeedList) Add(entry Subscription) bool {
	if l.Has(entry.ID) {
		return false
	}
	newline := l.close()
	if !slices.Equal(entry.Folder, l.folder) {
		l.appendLine(formatFolder(entry.Folder) + newline)
	}
	l.appendLine(formatLine(entry.Outline) + newline)
	return true
}

// Remove deletes every line of a subscription.
func (l *FeedList) Remove(entry Subscription) {
	l.rewrite(entry, func(string) string { return "" })
}

// SetDisabled comments a subscription's lines out, or in again.
func (l *FeedList) SetDisabled(entry Subscription, disabled bool) {
	l.rewrite(entry, func(line string) string {
		if strings.HasPrefix(prose.Clean(line), disabledMark) {
			_, line, _ = strings.Cut(line, strings.TrimSpace(disabledMark))
			line = strings.TrimPrefix(line, " ")
		}
		if disabled {
			return disabledMark + line
		}
		return line
	})
}

// SetPage marks a subscription's lines as those of a web page, read with a selector or, if that is "", without.
func (l *FeedList) SetPage(entry Subscription, selector string) {
	l.rewriteMarks(entry, func(m *marks) {
		m.page = true
		m.selector = selector
	})
}

// SetStarred marks a subscription's lines as those of a feed of stars.
func (l *FeedList) SetStarred(entry Subscription) {
	l.rewriteMarks(entry, func(m *marks) { m.starred = true })
}

func (l *FeedList) rewriteMarks(entry Subscription, change func(*marks)) {
	l.rewrite(entry, func(line string) string {
		start, comment, lineEnd := splitComment(line)
		marked := parseMarks(comment)
		change(&marked)
		return start + marked.String() + lineEnd
	})
}

// SetURL writes a subscription's lines again with another address of the same id, such as one with a new password.
func (l *FeedList) SetURL(entry Subscription, address string) {
	l.rewrite(entry, func(line string) string {
		_, comment, lineEnd := splitComment(line)
		plain := feed.Outline{Name: entry.Name, URL: address, Disabled: entry.Disabled}
		return strings.TrimSpace(formatLine(plain)+" "+comment) + lineEnd
	})
}

func (l *FeedList) rewrite(entry Subscription, change func(line string) string) {
	for _, i := range entry.lines {
		l.lines[i] = change(l.lines[i])
	}
	*l = *ParseFeedList(l.String())
}

// FeedListPath is where feeds.txt is, or would be.
func (f Folder) FeedListPath() string { return f.Path(feedsFile.name) }

// FeedList reads feeds.txt. A missing file is an empty list.
func (f Folder) FeedList() (*FeedList, error) { return feedsFile.read(f) }

// EditFeedList applies edit to feeds.txt under its lock.
func (f Folder) EditFeedList(ctx context.Context, edit func(*FeedList) error) error {
	return feedsFile.edit(ctx, f, edit)
}

var feedsFile = listFile[*FeedList]{
	name:    "feeds.txt",
	lock:    "feeds.lock",
	maxSize: 16 << 20,
	parse:   func(text string) (*FeedList, error) { return ParseFeedList(text), nil },
}
