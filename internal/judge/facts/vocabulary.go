package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Vocabulary is the words of some texts, in which the words of a name can be looked up.
type Vocabulary struct {
	forms    map[string]bool
	initials string // of its words, in order
}

// ReadVocabulary reads a plain text.
func ReadVocabulary(plain string) Vocabulary {
	v := Vocabulary{forms: map[string]bool{}}
	words := text.Words(withoutInitialDots(normalize(plain)))
	var initials strings.Builder
	previous := ""
	seen := map[string]bool{}
	for _, word := range words {
		word = strings.TrimPrefix(word, ".") // ".NET"
		if !seen[word] {
			seen[word] = true
			for _, form := range formsOf(word) {
				v.forms[form] = true
			}
		}
		v.forms[previous+word] = true // "Open AI", and "O'Neill"
		previous = word
		if !text.IsStopWord(word) {
			initials.WriteRune(firstRune(word))
		}
	}
	v.initials = initials.String()
	for _, spellings := range sameNames {
		if slices.ContainsFunc(spellings, func(spelling string) bool { return v.hasSpelling(spelling, plain) }) {
			for _, word := range text.Words(strings.Join(spellings, " ")) {
				v.forms[word] = true
			}
		}
	}
	return v
}

// hasSpelling heeds case only to tell "US" from "us".
func (v Vocabulary) hasSpelling(spelling, plain string) bool {
	if spelling == "US" {
		return text.CountWord(plain, "US") > 0 || strings.Contains(plain, "U.S")
	}
	return v.forms[strings.ToLower(strings.ReplaceAll(spelling, " ", ""))]
}

// Has reports whether the texts have a word of a name, in any case or form, or the words that it abbreviates.
func (v Vocabulary) Has(word string) bool {
	folded := strings.ReplaceAll(text.Fold(word), "'", "")
	if slices.ContainsFunc(formsOf(folded), func(form string) bool { return v.forms[form] }) {
		return true
	}
	letters := strings.TrimSuffix(word, "s")
	return IsAcronym(letters) && strings.Contains(v.initials, strings.ToLower(letters))
}

// IsAcronym reports whether a word is all in capitals.
func IsAcronym(word string) bool {
	return len(word) > 1 && word == strings.ToUpper(word)
}

// formsOf returns what a folded word shares with the other forms of a name: "ital" for "Italy" and "Italians".
func formsOf(word string) []string {
	const shortestRoot = 4
	singular := word
	if len(word) > len("ios") {
		singular = strings.TrimSuffix(word, "s")
	}
	forms := []string{word, singular, text.Stem(word)}
	for _, ending := range []string{"ian", "ean", "an", "n", "ese", "ish", "ic", "i", "a", "e", "o", "y", "ey", "on"} {
		root, found := strings.CutSuffix(singular, ending)
		if found && len(root) >= shortestRoot {
			forms = append(forms, root)
		}
	}
	return forms
}

// sameNames are the common names whose forms no rule relates.
var sameNames = [][]string{
	{"US", "USA", "United States", "American", "Washington"}, {"UK", "United Kingdom", "Britain", "British"},
	{"EU", "European Union"}, {"UN", "United Nations"}, {"GOP", "Republican"}, {"Covid", "coronavirus", "pandemic"},
	{"Pentagon", "Defense", "DoD"}, {"Russia", "Moscow", "Kremlin"}, {"China", "Beijing"},
	{"New York", "NYC"},
	{"France", "French"}, {"Spain", "Spanish"}, {"Netherlands", "Dutch"}, {"Switzerland", "Swiss"},
	{"Denmark", "Danish"}, {"Poland", "Polish"}, {"Finland", "Finnish"}, {"Norway", "Norwegian"},
	{"Sweden", "Swedish"}, {"Greece", "Greek"}, {"Ireland", "Irish"}, {"Scotland", "Scottish"}, {"Wales", "Welsh"},
	{"Portugal", "Portuguese"}, {"Belgium", "Belgian"}, {"Thailand", "Thai"}, {"Philippines", "Filipino"},
}
