package summary

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
)

// Abridge returns the opening and the ending of a plain text, in about limit characters, and how many characters it
// left out between them. A report opens with its news, and its corrections and disclosures stand last.
func Abridge(text string, limit int) (opening, ending string, omitted int) {
	characters := []rune(text)
	if len(characters) <= limit {
		return text, "", 0
	}
	// The tail's first sentence is cut off, and half a sentence can say the opposite of the whole.
	tail := string(characters[len(characters)-limit/4:])
	ending = strings.Join(slices.Collect(sentence.Split(tail))[1:], "")
	if ending == "" {
		ending = "…" + tail[strings.IndexByte(tail, ' ')+1:]
	}
	opening = sentence.Cut(text, limit-utf8.RuneCountInString(ending))
	return opening, ending, len(characters) - utf8.RuneCountInString(opening+ending)
}
