// Package dictionary tells the ordinary words of English from its names. Capitals cannot: any word has one
// at the start of a sentence. The words are those of SCOWL; see make.sh and LICENSE.
package dictionary

import (
	"bytes"
	"compress/gzip"
	_ "embed" // for the words
	"io"
	"slices"
	"strings"
	"sync"
)

//go:embed english.txt.gz
var compressed []byte

// words are sorted. A name has its capital.
var words = sync.OnceValue(func() []string {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		panic(err)
	}
	lines, err := io.ReadAll(reader)
	if err != nil {
		panic(err)
	}
	return strings.Fields(string(lines))
})

// HasWord reports whether a word, in any case, is an ordinary one.
func HasWord(word string) bool {
	_, found := slices.BinarySearch(words(), strings.ToLower(word))
	return found
}

// HasName reports whether a word is a well-known name, as "Munich" is. "Price" is both a word and a name.
func HasName(word string) bool {
	_, found := slices.BinarySearch(words(), word)
	return found && word != strings.ToLower(word)
}

// MayBeWord is also true of what looks ordinary and is no known name: "Ep", "Preprint", "Bugfix", "Repos".
func MayBeWord(word string) bool {
	if HasWord(word) {
		return true
	}
	if HasName(word) {
		return false
	}
	const shortestPart = 3
	if len(word) < shortestPart || (strings.HasPrefix(word, "Pre") && HasWord(word[len("Pre"):])) {
		return true
	}
	for i := shortestPart; i <= len(word)-shortestPart; i++ {
		if HasWord(word[:i]) && HasWord(word[i:]) {
			return true
		}
	}
	endings := []string{"s", "ed", "ing", "ly", "tion", "ment"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
