package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

// Language says by whose rules the words in Latin letters are stemmed. One word cannot show that:
// German rules make "bid" of "Biden". A word in any other script is stemmed by its script alone.
type Language uint8

const (
	// English is also the language of a text that shows none.
	English Language = iota
	// German gives every noun a capital.
	German
)

// languages is indexed by Language. A text shows its language by common words, and by letters that English lacks.
// Words that English headlines use too, such as "die" and "van", are left out. Of two that tie, the earlier counts.
var languages = [...]struct {
	code           string
	stem           func(*snowballstem.Env) bool
	letters, words string
}{
	{"en", english.Stem, "", "the and of to with for from that this is are on at by it has its after new how"},
	{"de", german.Stem, "äöüß", "der das und ist nicht mit von für auf ein eine einen im zu dem des sich werden wird " +
		"sind bei nach auch aus über zum zur wie mehr neue"},
	{"fr", french.Stem, "éèêàçœù", "de le la les des du et est un une en dans pour sur que qui au aux pas avec sont"},
	{"es", stemSpanish, "ñáéíóú", "de el la los las del y es un una en que por para con se al más sus"},
	{"it", italian.Stem, "àèìòù", "di il la le gli del della delle dei e è un una che per con non sono nel alla"},
	{"pt", portuguese.Stem, "ãõçáéêíó", "de o os da das dos e é um uma em que para com não na ao são"},
	{"nl", dutch.Stem, "", "de het een en van voor niet zijn op te dat bij naar ook worden wordt aan nieuwe"},
	{"sv", swedish.Stem, "åäö", "och att det som är på för med av till inte ett en har om från nya"},
	{"da", danish.Stem, "æøå", "og det som er på med af til ikke et en har om fra efter bliver nye"},
	{"no", norwegian.Stem, "æøå", "og det som er på med av til ikke et en har om fra etter blir nye å"},
	{"fi", finnish.Stem, "äö", "ja ei että oli ovat myös mutta kun se sen joka mukaan uusi nyt"},
	{"hu", hungarian.Stem, "őűáéöü", "az és hogy nem egy meg már csak volt szerint új"},
	{"ro", romanian.Stem, "ășțâî", "de și în la cu pe din că un o pentru este care nu au"},
	{"tr", turkish.Stem, "ğışçöü", "ve bir bu için ile da de olarak daha çok yeni sonra"},
}

// stemSpanish gives the commonest ending its accent back, since the rules know it only so.
func stemSpanish(env *snowballstem.Env) bool {
	if root, found := strings.CutSuffix(env.Current(), "cion"); found {
		env.SetCurrent(root + "ción")
	}
	return spanish.Stem(env)
}

// languagesWith has, for each common word, the languages that use it.
var languagesWith = sync.OnceValue(func() map[string][]Language {
	byWord := map[string][]Language{}
	for i, language := range languages {
		for word := range strings.FieldsSeq(language.words) {
			byWord[word] = append(byWord[word], Language(i))
		}
	}
	return byWord
})

// LanguageOf tells the language of a document from its title and its first words. A wrong answer
// costs little: each word still matches itself, and only some of its other forms are missed.
func LanguageOf(title, body string) Language {
	const sampleBytes = 300
	return LanguageOfWords(Words(title), Words(body[:min(len(body), sampleBytes)]))
}

// LanguageOfWords is LanguageOf for a caller that has the Words already.
func LanguageOfWords(title, opening []string) Language {
	const mostWords, longestCommonWord = 50, 7
	var signs [len(languages)]int
	byWord := languagesWith()
	for _, words := range [][]string{title, opening[:min(len(opening), mostWords)]} {
		for _, word := range words {
			if len(word) <= longestCommonWord {
				for _, language := range byWord[word] {
					signs[language]++
				}
			}
			countLetters(word, &signs)
		}
	}
	return Language(slices.Index(signs[:], slices.Max(signs[:])))
}

// countLetters adds a sign for each language that has one of the word's letters beyond English's.
func countLetters(word string, signs *[len(languages)]int) {
	isMarkedLatin := func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r) }
	if !strings.ContainsFunc(word, isMarkedLatin) {
		return
	}
	for i := range languages {
		if strings.ContainsAny(word, languages[i].letters) {
			signs[i]++
		}
	}
}
