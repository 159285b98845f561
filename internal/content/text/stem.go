package text

import (
	"cmp"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// maxStemmedBytes is longer than any real word. What is longer is an id or a hash.
const maxStemmedBytes = 64

type stemmedWord struct {
	language   Language
	word, stem string
}

// recentStems remembers one word for each hash value. A few thousand words make up
// most of any text, and looking one up is many times faster than stemming it.
var recentStems [1 << 16]atomic.Pointer[stemmedWord]

// Stem is English.Stem.
func Stem(word string) string { return English.Stem(word) }

// Stem returns the part that a folded word shares with its other forms: "databases" and "database" give the same.
// It applies Snowball's rules: the language's to Latin letters, which lose their accents first so
// that a word may be typed without them, and otherwise those of Russian, Arabic or Tamil.
func (l Language) Stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	if len(word) < 2 || len(word) > maxStemmedBytes || IsCJK(first) {
		return word
	}
	slot := &recentStems[(xxhash.Sum64String(word)+uint64(l))%uint64(len(recentStems))]
	known := slot.Load()
	if known != nil && known.word == word && known.language == l {
		return known.stem
	}
	word = strings.Clone(word) // or the table would keep the whole text in memory
	stem := cmp.Or(l.computeStem(word, first), word)
	slot.Store(&stemmedWord{l, word, stem})
	return stem
}

func (l Language) computeStem(word string, first rune) string {
	isVersion := first == 'v' && isDigit(word[1]) && strings.Contains(word, ".")
	switch {
	case isVersion:
		return word[1:]
	case unicode.Is(unicode.Latin, first):
		return withoutAccents(applyRules(languages[l].stem, withoutAccents(word)))
	case unicode.Is(unicode.Cyrillic, first):
		return applyRules(russian.Stem, strings.ReplaceAll(word, "ё", "е"))
	case unicode.Is(unicode.Arabic, first):
		return applyRules(arabic.Stem, withArticle(word))
	case unicode.Is(unicode.Tamil, first):
		return applyRules(tamil.Stem, word)
	}
	return word
}

func applyRules(stem func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stem(env)
	return env.Current()
}

// withArticle gives an Arabic word the article, in place of any that it has with a conjunction or preposition.
// The rules then treat it as a noun. Without it they may take it for a verb, and cut it otherwise.
func withArticle(word string) string {
	const article, shortestRoot = "ال", 2
	word = withoutAccents(word)
	for _, prefix := range []string{article, "وال", "فال", "بال", "كال", "لل", "ولل", "وبال"} {
		root, found := strings.CutPrefix(word, prefix)
		if found && utf8.RuneCountInString(root) >= shortestRoot {
			return article + root
		}
	}
	return article + word
}

func withoutAccents(word string) string {
	dropMark := func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}
	return strings.Map(dropMark, norm.NFD.String(word))
}
