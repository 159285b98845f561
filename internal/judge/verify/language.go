package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts/dictionary"
)

// languages is what the languages of a note and its sources mean for its names.
type languages struct {
	isNoteEnglish    bool
	isNoteGerman     bool // which gives every noun a capital
	isTranslated     bool // a source is in another language than the note
	isTransliterated bool // and in another script
}

func languagesOf(note string, sources []CitedText) languages {
	l := languages{isNoteEnglish: isEnglish(note)}
	language := text.LanguageOf(note, "")
	l.isNoteGerman = !l.isNoteEnglish && language == text.German
	for _, source := range sources {
		if source.IsEarlier {
			continue
		}
		isOtherScript := isInLatinLetters(note) != isInLatinLetters(source.Text)
		isOtherLanguage := !l.isNoteEnglish && language != text.LanguageOf("", source.Text)
		l.isTransliterated = l.isTransliterated || isOtherScript
		l.isTranslated = l.isTranslated || isOtherLanguage || l.isNoteEnglish != isEnglish(source.Text)
	}
	return l
}

// canLookUp reports whether the sources must have a word of a name, if the note is true to them.
func (l languages) canLookUp(word string, name facts.Name) bool {
	switch {
	case l.isNoteGerman, l.isTransliterated:
		return false
	case l.isTranslated:
		// English has its own "Munich" and "NATO". A name that it does not list is the same in any language.
		return l.isNoteEnglish && isUnlisted(word) && !facts.IsAcronym(strings.TrimSuffix(word, "s"))
	}
	return !owesCapitalToPlace(word, name) || mayBeName(word)
}

// isEnglish goes by the first words that have no capital, as names belong to no language.
func isEnglish(plain string) bool {
	const sample = 100
	all, english := 0, 0
	for word := range strings.FieldsFuncSeq(plain, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) == 1 || word != strings.ToLower(word) {
			continue
		}
		all++
		if dictionary.HasWord(word) {
			english++
		}
		if all == sample {
			break
		}
	}
	// Jargon and code are in no dictionary, so less will do where nothing points to another language.
	return 3*english >= 2*all || (2*english >= all && text.LanguageOf("", plain) == text.English)
}

func isInLatinLetters(plain string) bool {
	letters := slices.DeleteFunc([]rune(plain), func(r rune) bool { return !unicode.IsLetter(r) })
	all := len(letters)
	others := slices.DeleteFunc(letters, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
	return 10*len(others) <= all
}
