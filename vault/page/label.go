package page

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A label is what one place of a page calls another by: a footnote, a link's definition or the id of a block.
var (
	footnoteDefinition = lazy.Regexp(`(?m)^[ \t>]*(\[\^[^\]\s]+)\]:`)
	linkDefinition     = lazy.Regexp(`(?m)^ {0,3}(\[[^\]^\n][^\]\n]*\]):[ \t]*(\S+)`)
	endsInBlockID      = lazy.Regexp(`(?:^|\s)(\^[A-Za-z0-9-]+)\s*$`)
)

// WithOwnFootnotes returns the text of a page with a new label for each footnote that another page has too.
func WithOwnFootnotes(text, other string) string {
	for _, match := range footnoteDefinition().FindAllStringSubmatch(text, -1) {
		label := match[1]
		if !footnotePattern(label).MatchString(other) {
			continue
		}
		free := label
		for n := 2; footnotePattern(free).MatchString(other + text); n++ {
			free = label + "-" + strconv.Itoa(n)
		}
		text = footnotePattern(label).ReplaceAllLiteralString(text, free+"]")
	}
	return text
}

var renumberedFootnote = lazy.Regexp(`(\[\^[^\]\s]+)-\d+\]`)

// WithFormerFootnotes is the reverse of WithOwnFootnotes, for a text that returns to the page that it came from.
func (p *Page) WithFormerFootnotes(text string) string {
	return renumberedFootnote().ReplaceAllStringFunc(text, func(label string) string {
		former := label[:strings.LastIndexByte(label, '-')] + "]"
		if strings.Contains(p.text, former+":") && !strings.Contains(p.text, label+":") {
			return former
		}
		return label
	})
}

// footnotePattern finds a label in any letter case, as Markdown does.
func footnotePattern(label string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(label, "")+"]"))
}

// ClashingLabels returns the labels of links and blocks that stand for something else on the other page.
func (p *Page) ClashingLabels(other *Page) []string {
	theirs := other.labels()
	var clashing []string
	for label, meaning := range p.labels() {
		if theirs[label] != "" && theirs[label] != meaning {
			clashing = append(clashing, label)
		}
	}
	return clashing
}

// labels returns what each label, in lower case, stands for.
func (p *Page) labels() map[string]string {
	meanings := map[string]string{}
	for line := range strings.Lines(p.Body()) {
		if strings.Contains(line, "]:") {
			if match := linkDefinition().FindStringSubmatch(line); match != nil {
				meanings[strings.ToLower(match[1])] = match[2]
			}
		}
		if at := strings.LastIndexByte(line, '^'); at >= 0 {
			if match := endsInBlockID().FindStringSubmatch(line[max(0, at-1):]); match != nil {
				meanings[strings.ToLower(match[1])] = withoutBullet(line)
			}
		}
	}
	return meanings
}

// BlockIDs returns the id of each block of the page, in the Timeline or not. A stub's pointers are none.
func (p *Page) BlockIDs() []string {
	var ids []string
	for line := range strings.Lines(p.Body()) {
		if id := EntryID(line); id != "" && !stubLines().MatchString(line) {
			ids = append(ids, id)
		}
	}
	return ids
}

// HasAnchor reports whether a link to this block or heading of the page leads somewhere.
func (p *Page) HasAnchor(anchor string) bool {
	if strings.HasPrefix(anchor, "^") {
		for at := range occurrences(p.text, anchor) {
			if isBlank(lineFrom(p.text, at+len(anchor))) {
				return true
			}
		}
		return false
	}
	wanted := text.Words(anchor[strings.LastIndexByte(anchor, '#')+1:])
	for line := range strings.Lines(p.Body()) {
		if strings.HasPrefix(line, "#") && slices.Equal(text.Words(line), wanted) {
			return true
		}
	}
	return false
}
