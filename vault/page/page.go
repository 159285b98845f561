// Package page reads and edits the text of one Markdown page. It touches no file.
//
// A page is seen as a set of parts, each under a key: an entry of the Timeline, the Now, a tag, a source.
// Set and Remove only note what is wanted, and Flush then splices all of it into the text, so that the cost
// of many edits is that of one. The page is never encoded again: every other byte stays, and a splice is
// made only if the page then parses as intended.
package page

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"
	"go.yaml.in/yaml/v3"
)

// MaxSize is the size in bytes of the largest page that is read or written.
const MaxSize = 4 << 20

// ErrTooLarge is the cause for a page over MaxSize.
var ErrTooLarge = errors.New("larger than the limit of 4 MiB for a page; split it or use another page")

// Kind is a sort of part. Those of the frontmatter are named as their fields are.
type Kind string

// The kinds of part.
const (
	Entry   Kind = "entry"   // an item of the Timeline with all that is indented under it, named by its id
	Now     Kind = "now"     // the text under that heading
	Prose   Kind = "prose"   // paragraphs above our sections, named by a checksum
	Listed  Kind = "listed"  // a line under Sources without its bullet, named by SourceKey
	Summary Kind = "summary" // plain text
	Aliases Kind = "aliases" // an item of each of these lists is YAML on one line
	Tags    Kind = "tags"
	Sources Kind = "sources"
)

// IsSource reports whether parts of this kind list a source.
func (k Kind) IsSource() bool { return k == Sources || k == Listed }

// IsList reports whether parts of this kind are the items of a list.
func (k Kind) IsList() bool { return k.IsSource() || k == Aliases || k == Tags }

// InFront reports whether parts of this kind are in the frontmatter.
func (k Kind) InFront() bool { return k == Summary || k == Aliases || k == Tags || k == Sources }

// Key returns the key of the part of this kind that has a name.
func (k Kind) Key(name string) Key { return Key(string(k) + "/" + name) }

// Key is a kind and, after a slash, what tells a part from others of that kind. Keys are stored in the log.
type Key string

// A page has one Now and one summary, so these keys have no name.
const (
	NowKey     = Key(Now)
	SummaryKey = Key(Summary)
)

// Kind returns the first half of a key.
func (k Key) Kind() Kind {
	kind, _, _ := strings.Cut(string(k), "/")
	return Kind(kind)
}

// Name returns the second half of a key.
func (k Key) Name() string {
	_, name, _ := strings.Cut(string(k), "/")
	return name
}

// Part is a text with its key. Line breaks are "\n" and bullets "-", whatever the page uses.
type Part struct {
	Key  Key    `json:"key"`
	Text string `json:"text"`
}

// Page is the text of a page, with the edits that wait for Flush.
type Page struct {
	document
	frontSlots, bodySlots *slots // each is nil until it is needed

	// Scaffolds names what Flush has added only to hold parts: the frontmatter, a field or a heading.
	Scaffolds []string
}

// document is a text and what has been parsed of it.
type document struct {
	layout
	root   *yaml.Node // always a mapping; it has no keys when the page has no frontmatter
	blocks ast.Node   // nil until outline needs it
}

// slot is the place of one part.
type slot struct {
	key  Key
	was  string // what the text has there; "" if nothing
	text string // what it is to have

	lines   span       // of a part of the body
	node    *yaml.Node // of a part of the frontmatter
	isFixed bool       // it cannot be taken out without harm to other text, such as a comment
}

// slots keeps the places of one half of a page, in the order in which they were found or made.
type slots struct {
	all   []*slot
	byKey map[Key]*slot
}

func newSlots() *slots { return &slots{byKey: map[Key]*slot{}} }

// add keeps the first of several parts with one key.
func (s *slots) add(found slot) {
	if s.byKey[found.key] == nil {
		found.text = found.was
		s.byKey[found.key] = &found
		s.all = append(s.all, &found)
	}
}

// edited returns the slots of one kind whose text is to change.
func (s *slots) edited(kind Kind) []*slot {
	if s == nil {
		return nil
	}
	var edited []*slot
	for _, place := range s.all {
		if place.text != place.was && place.key.Kind() == kind {
			edited = append(edited, place)
		}
	}
	return edited
}

// Parse returns a page that can be edited. It refuses one that two programs could read differently.
func Parse(text string) (*Page, error) {
	parsed, err := reparse(text, &document{})
	return &Page{document: parsed}, err
}

// Read returns a page only for reading, so that no flaw of it stops the caller. Meta reads its frontmatter.
func Read(text string) *Page {
	p := &Page{document: document{root: &yaml.Node{Kind: yaml.MappingNode}}}
	p.layout, _ = split(text)
	return p
}

func (p *Page) slotsOf(kind Kind) *slots {
	if kind.InFront() {
		if p.frontSlots == nil {
			p.frontSlots = p.readFront()
		}
		return p.frontSlots
	}
	if p.bodySlots == nil {
		p.bodySlots = p.readBody()
	}
	return p.bodySlots
}

func (p *Page) slot(key Key) *slot { return p.slotsOf(key.Kind()).byKey[key] }

// Get returns the text of a part, or "" if the page has none. Prose has a key only once Holds has found it.
func (p *Page) Get(key Key) string {
	if place := p.slot(key); place != nil {
		return place.text
	}
	return ""
}

// Holds reports whether the page has a part as it was written, but for spacing, link markup and an entry's marks.
// A Now may be found above or below other paragraphs of its section, and is from then on only its own lines.
func (p *Page) Holds(part Part) bool {
	kind := part.Key.Kind()
	text := p.Get(part.Key)
	switch {
	case kind == Prose && p.slot(part.Key) == nil:
		return p.findProse(part)
	case text == "":
		return false
	case kind == Entry:
		return Same(Unmarked(part.Text), Unmarked(text))
	case kind == Now && !Same(part.Text, text):
		return p.narrowNow(part.Text)
	}
	return Same(part.Text, text)
}

// Set gives the page a part, in place of the one with that key. It refuses an item for a field that is no list.
func (p *Page) Set(part Part) error {
	kind := part.Key.Kind()
	if kind.InFront() && kind.IsList() {
		if _, err := p.list(string(kind)); err != nil {
			return err
		}
	}
	p.slotsOf(kind).add(slot{key: part.Key})
	p.slot(part.Key).text = part.Text
	return nil
}

// IsFixed reports whether a part must stay as it is, because somebody's other text, such as a comment, is in it.
func (p *Page) IsFixed(key Key) bool {
	place := p.slot(key)
	return place != nil && place.isFixed
}

// Remove takes a part out, unless it is fixed.
func (p *Page) Remove(key Key) {
	if place := p.slot(key); place != nil && !place.isFixed {
		place.text = ""
	}
}

// Flush makes the edits. A page can do without its tags, aliases or summary, so
// a failure to edit those is returned as a remark, and does not hold up the rest.
func (p *Page) Flush() (remarks []string, err error) {
	// The body comes first, as it may need frontmatter above it.
	if err := p.flushBody(); err != nil {
		return nil, err
	}
	return p.flushFront()
}

// Checksum returns a text of letters and digits that stands for the texts.
func Checksum(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return base32.NewEncoding(idAlphabet).EncodeToString(sum[:10])
}
