package catalog

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// nameIndex finds pages by their aliases, and by other spellings of their names. Its keys are squeezed names.
type nameIndex map[string][]namedPage

// namedPage is a page with one of its names.
type namedPage struct {
	name, page string
	isAlias    bool
}

// named returns the page with its file's name, which has the number 0, or with an alias.
func (d *Description) named(number int) namedPage {
	if number == 0 {
		return namedPage{Stem(d.Path), d.Path, false}
	}
	return namedPage{d.Aliases[number-1], d.Path, true}
}

func (ix *Index) nameIndex() nameIndex {
	if ix.names != nil {
		return ix.names
	}
	ix.names = make(nameIndex, len(ix.Pages)*3/2)
	for _, d := range ix.Describe() {
		for i, key := range d.Squeezed {
			if !d.isDigest && (i == 0 || d.MovedTo == "") { // the aliases of a stub have moved too
				ix.names.add(key, d.named(i))
			}
		}
	}
	return ix.names
}

func (n nameIndex) add(key string, page namedPage) { n[key] = append(n[key], page) }

// withAlias returns the pages that have this very alias.
func (n nameIndex) withAlias(name string) []string {
	name = NameKey(name)
	var pages []string
	for _, other := range n[squeeze(name)] {
		if other.isAlias && NameKey(other.name) == name {
			pages = append(pages, other.page)
		}
	}
	return pages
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
func (n nameIndex) variants(name string) []string {
	key := squeeze(name)
	var pages []string
	for _, other := range n[key] {
		pages = append(pages, other.page)
	}
	if len(pages) > 0 {
		return pages
	}
	for _, plural := range pluralsOf(key) {
		for _, other := range n[plural] {
			if canBePlural(other.name) {
				pages = append(pages, other.page)
			}
		}
	}
	for _, singular := range []string{cutEnd(key, "s", ""), cutEnd(key, "es", ""), cutEnd(key, "ies", "y")} {
		if canBePlural(name) && slices.Contains(pluralsOf(singular), key) {
			for _, other := range n[singular] {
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

// IsAlias reports whether any page has this alias.
func (ix *Index) IsAlias(name string) bool { return ix.nameIndex().withAlias(name) != nil }
