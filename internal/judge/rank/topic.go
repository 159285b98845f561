package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// topic is an interest, one of its words, or the name of a page, ready to be looked for in items.
type topic struct {
	name   string
	words  []topicWord
	needed int // how many of the words an item must have
}

type topicWord struct {
	written string // as in the name, with its capitals
	term    tfidf.Term
	isName  bool // no item can do without it
}

// newTopics reads names, each in all its forms.
func (c *collection) newTopics(names ...string) []*topic {
	var topics []*topic
	for _, name := range names {
		for _, form := range withPlural(name) {
			topics = append(topics, c.newTopic(form))
		}
	}
	return topics
}

// newTopic reads a name. An item must have two thirds of its words, and all the names among them:
// "Iran ends talks" is about "Iran nuclear talks", and "Korea's nuclear talks" is not.
func (c *collection) newTopic(name string) *topic {
	t := &topic{name: strings.TrimSpace(name)}
	fields := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '/' })
	allCapitalized := !slices.ContainsFunc(fields, func(field string) bool {
		return !facts.HasCapital(field) && !text.IsStopWord(field)
	})
	for _, field := range fields {
		capitals := isAcronym(field)
		for _, word := range text.Words(field) {
			first, _ := utf8.DecodeRuneInString(word)
			if text.IsStopWord(word) && !capitals {
				continue
			}
			// Where every word has a capital, only the first is taken for a name.
			hasTellingCapital := facts.HasCapital(field) && (!allCapitalized || len(t.words) == 0)
			t.words = append(t.words, topicWord{
				written: strings.Trim(field, `"'()!?,`),
				term:    c.corpus.Term(word),
				isName:  hasTellingCapital || unicode.IsDigit(first),
			})
		}
	}
	if len(t.words) > 1 {
		// The corpus has no term for "US" or "IT", so beside other words they are passed over.
		t.words = slices.DeleteFunc(t.words, func(w topicWord) bool { return text.IsStopWord(text.Fold(w.written)) })
	}
	t.needed = (2*len(t.words) + 2) / 3
	return t
}

// hasNoTerm reports whether the topic is one word that only its spelling can find: one that would
// be a stop word without its capitals, or a single CJK character, where the terms are pairs.
func (t *topic) hasNoTerm() bool {
	return len(t.words) == 1 && (text.IsStopWord(text.Fold(t.words[0].written)) || isOneCJK(t.words[0].written))
}

func isOneCJK(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return size == len(word) && text.IsCJK(first)
}

// candidates returns the items that may hold a topic. Such an item has each
// of its names, and lacks so few of its words that it has one of the rarest.
func (c *collection) candidates(t *topic) []int {
	var items []int
	if t.hasNoTerm() {
		for item := range c.ranked {
			items = append(items, item)
		}
		return items
	}
	var lists [][]tfidf.Posting
	for _, word := range t.words {
		holders := c.corpus.Postings(word.term)
		if word.isName && len(holders) == 0 {
			return nil
		}
		lists = append(lists, holders)
	}
	slices.SortFunc(lists, func(a, b []tfidf.Posting) int { return len(a) - len(b) })
	mayLack := len(lists) - t.needed
	for _, holders := range lists[:min(mayLack+1, len(lists))] {
		for _, holder := range holders {
			if int(holder.Text) < c.ranked {
				items = append(items, int(holder.Text))
			}
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// count returns how many of a topic's words an item has, and how many of those are in its title.
func (c *collection) count(item int, t *topic) (found, inTitle int, lacksName bool) {
	for _, word := range t.words {
		weight, has := c.corpus.Vectors[item].Find(word.term)
		if has {
			found++
		}
		if weight.InTitle {
			inTitle++
		}
		lacksName = lacksName || (word.isName && !has)
	}
	return found, inTitle, lacksName
}

// holds reports whether an item has enough of a topic's words. Words that are
// scattered over the lead prove little, so without one in the title they must stand together.
func (c *collection) holds(item int, t *topic) bool {
	if t.hasNoTerm() {
		return true // its spelling alone decides
	}
	found, inTitle, lacksName := c.count(item, t)
	if found < t.needed || lacksName {
		return false
	}
	if inTitle > 0 || len(t.words) == 1 {
		return true
	}
	return found == len(t.words) && slices.ContainsFunc(c.readings[item].sentences(), t.standsIn)
}

// standsIn reports whether a passage has the topic's words in a row.
func (t *topic) standsIn(p passage) bool {
	for start := range len(p.terms) - len(t.words) + 1 {
		row := p.terms[start : start+len(t.words)]
		if slices.EqualFunc(row, t.words, func(term tfidf.Term, word topicWord) bool { return term == word.term }) {
			return true
		}
	}
	return false
}

// countIn returns how many of the topic's words a passage has.
func (t *topic) countIn(p passage) int {
	if t.hasNoTerm() {
		return min(1, text.CountWord(strings.ReplaceAll(p.written, ".", ""), t.words[0].written)) // "U.S." is "US"
	}
	count := 0
	for _, word := range t.words {
		if word.term != tfidf.Unknown && slices.Contains(p.terms, word.term) {
			count++
		}
	}
	return count
}
