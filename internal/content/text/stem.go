package text

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// maxStemmedBytes is longer than any real word. What is longer is an id or a hash.
const maxStemmedBytes = 64

type stemmedWord struct{ word, stem string }

// recentStems remembers one word for each hash value. A few thousand words make up
// most of any text, and looking one up is many times faster than stemming it.
var recentStems [1 << 16]atomic.Pointer[stemmedWord]

// Stem returns the part that a folded word shares with its other forms: "databases"
// and "database" give the same. It applies Snowball's English rules to Latin letters,
// which also lose their accents, and its Russian rules to Cyrillic.
func Stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	if len(word) < 2 || len(word) > maxStemmedBytes || IsCJK(first) {
		return word
	}
	slot := &recentStems[xxhash.Sum64String(word)%uint64(len(recentStems))]
	known := slot.Load()
	if known != nil && known.word == word {
		return known.stem
	}
	word = strings.Clone(word) // or the table would keep the whole text in memory
	stem := computeStem(word, first)
	slot.Store(&stemmedWord{word, stem})
	return stem
}

func computeStem(word string, first rune) string {
	isVersion := first == 'v' && isDigit(word[1]) && strings.Contains(word, ".")
	switch {
	case isVersion:
		return word[1:]
	case unicode.Is(unicode.Latin, first):
		env := snowballstem.NewEnv(withoutAccents(word))
		english.Stem(env)
		return env.Current()
	case unicode.Is(unicode.Cyrillic, first):
		env := snowballstem.NewEnv(strings.ReplaceAll(word, "ё", "е"))
		russian.Stem(env)
		return env.Current()
	}
	return word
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
