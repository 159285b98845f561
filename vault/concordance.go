package vault

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// word is a word as it was written, or one CJK character. Unlike prose.Tokens
// it keeps case and punctuation, which are what tell Go from go.
type word struct {
	gap, text, folded string // gap is what stands between this word and the one before
}

func wordsOf(text string) []word {
	var words []word
	text = norm.NFKC.String(text)
	for {
		start := strings.IndexFunc(text, func(r rune) bool { return prose.IsWordRune(r) || prose.IsCJK(r) })
		if start < 0 {
			return words
		}
		end := start + wordLength(text[start:])
		words = append(words, word{text[:start], text[start:end], strings.ToLower(text[start:end])})
		text = text[end:]
	}
}

func wordLength(text string) int {
	if first, size := utf8.DecodeRuneInString(text); prose.IsCJK(first) {
		return size
	}
	rest := strings.TrimLeftFunc(text, prose.IsWordRune)
	if strings.HasPrefix(rest, "++") || strings.HasPrefix(rest, "#") { // C++ and C# are not C
		rest = strings.TrimLeft(rest, "+#")
	}
	return len(text) - len(rest)
}

func (w word) first() rune {
	r, _ := utf8.DecodeRuneInString(w.text)
	return r
}

// passage is the title or the text of an item.
type passage struct {
	item      int
	words     []word
	isTitle   bool
	titleCase bool // most words have a capital, so a capital proves nothing
}

// place is where a word stands.
type place struct {
	*passage
	at int
}

// concordance maps each folded word of the items to its places. The items are
// few and the pages many, so pages are looked up in items and not the reverse.
type concordance map[string][]place

func newConcordance(items []Mention) concordance {
	c := concordance{}
	for i, item := range items {
		for part, text := range []string{item.Title, item.Text} {
			p := &passage{item: i, words: wordsOf(text), isTitle: part == 0}
			p.titleCase = p.isTitle && isTitleCase(p.words)
			for at, w := range p.words {
				c[w.folded] = append(c[w.folded], place{p, at})
			}
		}
	}
	return c
}

func isTitleCase(words []word) bool {
	capitals, lower := 0, 0
	for _, w := range words[min(1, len(words)):] {
		if unicode.IsUpper(w.first()) {
			capitals++
		} else if unicode.IsLower(w.first()) && len(w.text) > 4 {
			lower++
		}
	}
	return capitals > 1 && lower*5 < capitals
}

// mentions returns the items that mention a page by its file name, title or alias.
func (c concordance) mentions(page string, content parts) []relation {
	m := readMeta(content.fields(nameKeys...))
	var found []relation
	for _, name := range slices.Concat([]string{stem(page)}, texts(&m.Title), m.aliases()) {
		for item, weight := range c.weigh(wordsOf(name)) {
			found = append(found, relation{item, page, weight})
		}
	}
	return found
}

// weigh returns how strongly each item that surely mentions name does so.
func (c concordance) weigh(name []word) map[int]int {
	if len(name) == 0 || slices.ContainsFunc(name, func(w word) bool { return c[w.folded] == nil }) || !isTopic(name) {
		return nil
	}
	weights, evidence := map[int]int{}, map[int]int{}
	for _, p := range c[name[0].folded] {
		if p.spells(name) {
			evidence[p.item] += p.evidence(name)
			weights[p.item] += len(name)
			if p.isTitle {
				weights[p.item] += 10
			}
		}
	}
	for item := range weights {
		if evidence[item] < sure {
			delete(weights, item)
		}
	}
	return weights
}

// spells reports whether the words from here on are those of name, with nothing but a space or hyphen of their own between.
func (p place) spells(name []word) bool {
	here := p.words[p.at:]
	if len(here) < len(name) || name[0].gap == "." && !strings.HasSuffix(" "+here[0].gap, " .") {
		return false
	}
	for i := 1; i < len(name); i++ {
		if here[i].folded != name[i].folded || here[i].gap != name[i].gap && strings.Trim(here[i].gap, " -‐/:'’") != "" {
			return false
		}
	}
	return true
}
