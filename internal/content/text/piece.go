package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// piece is what stands between spaces or between quotes in a query. Both kinds are
// searched as a phrase, since "real-time" and "数据库" are several words too.
type piece struct {
	text     string
	quoted   bool
	excluded bool
}

// quotes includes the curly ones that phones and word processors put in.
const quotes = `"“”„«»「」`

// splitQuery returns the pieces that hold a word.
func splitQuery(typed string) []piece {
	var pieces []piece
	rest := strings.TrimSpace(typed)
	for rest != "" {
		var next piece
		next, rest = cutPiece(rest)
		if len(Words(next.text)) > 0 {
			pieces = append(pieces, next)
		}
		rest = strings.TrimSpace(rest)
	}
	return pieces
}

func cutPiece(typed string) (next piece, rest string) {
	typed, hasMinus := strings.CutPrefix(typed, "-")
	// Two minus signs begin the name of an option, such as "--force".
	next.excluded = hasMinus && !strings.HasPrefix(typed, "-")

	first, size := utf8.DecodeRuneInString(typed)
	length := -1
	if strings.ContainsRune(quotes, first) {
		length = strings.IndexAny(typed[size:], quotes)
	}
	if length >= 0 {
		next.quoted = true
		next.text = typed[size : size+length]
		_, closing := utf8.DecodeRuneInString(typed[size+length:])
		return next, typed[size+length+closing:]
	}

	end := strings.IndexFunc(typed, endsPiece)
	if end < 0 {
		return piece{text: typed, excluded: next.excluded}, ""
	}
	_, separator := utf8.DecodeRuneInString(typed[end:])
	next.text = typed[:end]
	return next, typed[end+separator:]
}

// endsPiece counts the commas that Chinese and Japanese write with no space after them.
func endsPiece(r rune) bool {
	return unicode.IsSpace(r) || r == '，' || r == '、'
}

// phrase returns the words of p as the index has them. If p ends in a run of CJK,
// the run may go on in the text, so the character that would close it is left out.
func (p piece) phrase() phrase {
	folded := Fold(p.text)
	var words phrase
	var last span
	for word := range scan(folded) {
		words = append(words, folded[word.start:word.end])
		last = word
	}
	if last.closesRun {
		return words[:len(words)-1]
	}
	return words
}

// tellingWords returns the words of p but for stop words, or all if it has no others.
func (p piece) tellingWords() []string {
	telling := slices.DeleteFunc(Words(p.text), IsStopWord)
	if len(telling) == 0 {
		return Words(p.text)
	}
	return telling
}

// isFiller reports whether p can be left out of a query. Capitals make a name of a
// stop word, as in "WHO" and "US", unless the whole query is shouted.
func (p piece) isFiller(isShouted bool) bool {
	inCapitals := len(p.text) > 1 && p.text == strings.ToUpper(p.text)
	isName := inCapitals && !isShouted && p.text != "AND" && p.text != "OR"
	isTelling := func(word string) bool { return !IsStopWord(word) }
	return !p.quoted && !isName && !slices.ContainsFunc(Words(p.text), isTelling)
}
