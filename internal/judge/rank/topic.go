package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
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
func (s *space) newTopics(names []string) []topic {
	var topics []topic
	for _, name := range names {
		for _, form := range withPlural(name) {
			topics = append(topics, s.newTopic(form))
		}
	}
	return topics
}

// newTopic reads a name. An item must have two thirds of its words, and all the names among them:
// "Iran ends talks" is about "Iran nuclear talks", and "Korea's nuclear talks" is not.
func (s *space) newTopic(name string) topic {
	t := topic{name: strings.TrimSpace(name)}
	fields := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '/' })
	allCapitalized := !slices.ContainsFunc(fields, func(field string) bool {
		return !hasCapital(field) && isContent(field)
	})
	for _, field := range fields {
		capitals := isAcronym(field)
		for _, word := range text.Words(field) {
			first, _ := utf8.DecodeRuneInString(word)
			if text.IsStopWord(word) && !capitals {
				continue
			}
			// Where every word has a capital, only the first is taken for a name.
			isName := hasCapital(field) && (!allCapitalized || len(t.words) == 0) || unicode.IsDigit(first)
			t.words = append(t.words, topicWord{strings.Trim(field, `"'()!?,`), s.corpus.Term(word), isName})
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
func (t topic) hasNoTerm() bool {
	return len(t.words) == 1 && (text.IsStopWord(text.Fold(t.words[0].written)) || isOneCJK(t.words[0].written))
}

func isOneCJK(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return size == len(word) && text.IsCJK(first)
}

func (s *space) postingsOf(word topicWord) []tfidf.Posting {
	if word.term == tfidf.Unknown {
		return nil
	}
	return s.postings[word.term]
}

// candidates returns the items that may hold a topic. Such an item has each
// of its names, and lacks so few of its words that it has one of the rarest.
func (s *space) candidates(t topic) []int {
	var items []int
	if t.hasNoTerm() {
		for item := range s.items {
			items = append(items, item)
		}
		return items
	}
	var lists [][]tfidf.Posting
	for _, word := range t.words {
		postings := s.postingsOf(word)
		if word.isName && len(postings) == 0 {
			return nil
		}
		lists = append(lists, postings)
	}
	slices.SortFunc(lists, func(a, b []tfidf.Posting) int { return len(a) - len(b) })
	mayLack := len(lists) - t.needed
	for _, postings := range lists[:min(mayLack+1, len(lists))] {
		for _, posting := range postings {
			items = append(items, posting.Text)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// count returns how many of a topic's words an item has, and how many of those are in its title.
func (s *space) count(item int, t topic) (found, inTitle int, lacksName bool) {
	for _, word := range t.words {
		weight, has := s.vectors[item].Find(word.term)
		if has {
			found++
		}
		if weight.InTitle {
			inTitle++
		}
		lacksName = lacksName || word.isName && !has
	}
	return found, inTitle, lacksName
}

// holds reports whether an item has enough of a topic's words. Words that are
// scattered over the lead prove little, so without one in the title they must stand together.
func (s *space) holds(item int, t topic) bool {
	if t.hasNoTerm() {
		return true // its spelling alone decides
	}
	found, inTitle, lacksName := s.count(item, t)
	if found < t.needed || lacksName {
		return false
	}
	if inTitle > 0 || len(t.words) == 1 {
		return true
	}
	return found == len(t.words) && strings.Contains(s.leadRows[item](), inRow(t.name))
}

// inRow spells the terms of a phrase so that it can be looked for in any of its words' forms.
func inRow(phrase string) string {
	return " " + strings.Join(text.Terms(phrase), " ") + " "
}

// inRows returns the inRow of each sentence of a passage.
func inRows(passage string) string {
	var rows strings.Builder
	for sentence := range strings.SplitSeq(passage, ". ") {
		rows.WriteString(inRow(sentence))
	}
	return rows.String()
}
