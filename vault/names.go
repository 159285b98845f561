package vault

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/text"
)

// nameIndex finds pages by their aliases, and by other spellings of their names.
type nameIndex struct {
	byAlias    map[string][]string    // by nameKey
	bySqueezed map[string][]namedPage // by squeeze
}

type namedPage struct{ name, page string }

func (ix *index) nameIndex() *nameIndex {
	if ix.names != nil {
		return ix.names
	}
	ix.names = &nameIndex{byAlias: map[string][]string{}, bySqueezed: make(map[string][]namedPage, len(ix.pages))}
	for page, d := range ix.describeAll() {
		if isUnder(page, ix.vault.digestFolder()) {
			continue
		}
		ix.names.add(page, d.Aliases...)
	}
	return ix.names
}

func (n *nameIndex) add(page string, aliases ...string) {
	n.addSpelling(stem(page), page)
	for _, alias := range aliases {
		if alias != "" {
			key := nameKey(alias)
			n.byAlias[key] = append(n.byAlias[key], page)
			n.addSpelling(alias, page)
		}
	}
}

func (n *nameIndex) addSpelling(name, page string) {
	key := squeeze(name)
	n.bySqueezed[key] = append(n.bySqueezed[key], namedPage{name, page})
}

// squeeze returns a folded name without the spaces and hyphens between its words.
// Those between numbers stay, as "3-1" is not "31", and so do those of "C--".
func squeeze(name string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || r == '_' || unicode.Is(unicode.Pd, r) }
	name = text.Fold(name)
	var squeezed strings.Builder
	squeezed.Grow(len(name))
	var last rune
	afterGap := false
	for _, r := range name {
		if isGap(r) {
			afterGap = true
			continue
		}
		if afterGap && unicode.IsDigit(last) && unicode.IsDigit(r) {
			squeezed.WriteByte('-')
		}
		squeezed.WriteRune(r)
		last = r
		afterGap = false
	}
	return squeezed.String() + name[len(strings.TrimRight(name, "-")):]
}

// variants returns the pages whose name differs from this one only in hyphens and spacing or, failing that, in number.
func (n *nameIndex) variants(name string) []string {
	key := squeeze(name)
	var pages []string
	for _, other := range n.bySqueezed[key] {
		pages = append(pages, other.page)
	}
	if len(pages) > 0 {
		return pages
	}
	for _, plural := range pluralsOf(key) {
		for _, other := range n.bySqueezed[plural] {
			if canBePlural(other.name) {
				pages = append(pages, other.page)
			}
		}
	}
	for _, singular := range []string{cutEnd(key, "s", ""), cutEnd(key, "es", ""), cutEnd(key, "ies", "y")} {
		if canBePlural(name) && slices.Contains(pluralsOf(singular), key) {
			for _, other := range n.bySqueezed[singular] {
				pages = append(pages, other.page)
			}
		}
	}
	return pages
}

func cutEnd(word, end, replacement string) string {
	if start, found := strings.CutSuffix(word, end); found {
		return start + replacement
	}
	return ""
}

// pluralsOf returns the regular English plurals of a word. One of two letters has none: "Go" is not "Goes".
func pluralsOf(word string) []string {
	hasEnd := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(word, end) })
	}
	switch {
	case utf8.RuneCountInString(word) < 3:
		return nil
	case hasEnd("s", "x", "z", "sh"):
		return []string{word + "es"}
	case hasEnd("ch", "o"):
		return []string{word + "es", word + "s"}
	case hasEnd("y"):
		return []string{word + "s", cutEnd(word, "y", "ies")}
	}
	return []string{word + "s"}
}

// canBePlural rules out acronyms, as "HTTPS" is not several "HTTP", and names that only look like plurals.
func canBePlural(name string) bool {
	words := text.Words(name)
	lookAlikes := []string{"news", "windows", "https", "rails", "pandas", "teams"}
	isLookAlike := len(words) > 0 && slices.Contains(lookAlikes, words[len(words)-1])
	return strings.HasSuffix(name, "s") && !isLookAlike
}
