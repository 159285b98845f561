// Package sentence finds where the sentences of a plain text end, in any script.
package sentence

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	words "github.com/rss-ingest/rss-ingest/internal/content/text"
)

const (
	closers = `"')]”’»」』）】`
	openers = `"'([“‘«`
)

// Cut returns the whole leading sentences of text that fit in maxChars
// characters. When not even the first fits, it is cut short with "…".
func Cut(text string, maxChars int) string {
	if maxChars <= 0 {
		return ""
	}
	end, chars := 0, 0
	for sentence := range Split(text) {
		if chars+utf8.RuneCountInString(strings.TrimRightFunc(sentence, unicode.IsSpace)) > maxChars {
			break
		}
		end += len(sentence)
		chars += utf8.RuneCountInString(sentence)
	}
	if end == 0 {
		return prose.Truncate(text, maxChars)
	}
	return strings.TrimRightFunc(text[:end], unicode.IsSpace)
}

// Split yields pieces that add up to text: Unicode's sentences,
// rejoined where the break is a false one.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for pieces := sentences.FromString(text); pieces.Next(); {
			end := pieces.End()
			if end < len(text) && continues(text[start:end], text[end:]) {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// continues reports whether the sentence in before goes on in after.
func continues(before, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	before, spaced := strings.CutSuffix(before, " ")
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case !spaced && last < utf8.RuneSelf && next < utf8.RuneSelf:
		return true // inside a URL or a name: "/watch?v=1", "file_1.TXT"
	case unicode.IsLower(next) && last != '.':
		return true // “Really?” she asked.
	case last == '」' && (next == 'と' || next == 'っ'):
		return true // the same in Japanese
	case last != '.':
		return false
	}
	before = before[max(0, len(before)-32) : len(before)-1]
	word := before[strings.LastIndexAny(before, " -/(")+1:]
	if len(word) <= 2 && strings.TrimFunc(word, unicode.IsDigit) == "" {
		return word == before || isOrdinal(strings.TrimSuffix(before, " "+word), after) // "1. Install it."
	}
	return isAbbreviation(strings.TrimLeft(word, openers), after)
}

// isOrdinal knows the German "am 3. Oktober" and "der 2. Versuch" by the words around the number.
func isOrdinal(before, after string) bool {
	switch strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:]) {
	case "am", "im", "vom", "zum", "zur", "beim", "der", "die", "das", "des", "dem", "den":
		return !opensSentence(after)
	}
	next, _, _ := strings.Cut(after, " ")
	switch strings.TrimRight(next, ".,") {
	case "Januar", "Februar", "März", "April", "Mai", "Juni",
		"Juli", "August", "September", "Oktober", "November", "Dezember":
		return true
	}
	return false
}

// isAbbreviation reports whether the full stop after word leaves the sentence open.
func isAbbreviation(word, after string) bool {
	switch word {
	case "Dr", "Mr", "Mrs", "Ms", "Prof", "Rev", "Sen", "Rep", "Gov", "Gen", "Lt", "Col", "Capt", "Sgt", "Hon", "Mt",
		"Ft", "Mme", "Dra", "Sra", "vs", "cf", "e.g", "E.g", "i.e", "I.e", "feat", "ft", "z.B", "bzw", "ca", "им", "ул",
		"vgl", "ggf", "evtl", "inkl", "sog", "np", "tzw", "św", "prof", "Avda":
		return true
	case "No", "no", "Nr", "Fig", "fig", "Vol", "vol", "Ep", "Ch", "Sec", "Art", "pp", "approx", "ver", "Ver",
		"Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec":
		return after[0] >= '0' && after[0] <= '9'
	case "St", "Jr", "Sr", "Inc", "Ltd", "Co", "Corp", "Bros", "Dept", "Ave", "al", "Ph.D", "ul", "pl", "dr", "Av":
		return !opensSentence(after)
	}
	return isInitials(word) && !opensSentence(after)
}

// isInitials matches "J", "U.S" and "p.m".
func isInitials(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		letter, size := utf8.DecodeRuneInString(part)
		if size != len(part) || !unicode.IsLetter(letter) || words.IsCJK(letter) {
			return false
		}
	}
	return true
}

// opensSentence tells "the U.S. The next" from "the U.S. Senate".
func opensSentence(text string) bool {
	word := text[:min(len(text), 10)]
	if end := strings.IndexAny(word, " ,'’"); end >= 0 {
		word = word[:end]
	}
	switch word {
	case "The", "A", "An", "It", "Its", "I", "We", "He", "She", "They", "You", "This", "That", "These", "Those",
		"There", "Here", "His", "Her", "Their", "Our", "My", "But", "And", "So", "Yet", "However", "Then", "Now",
		"In", "On", "At", "For", "If", "As", "When", "While", "After", "What", "Why", "How", "Some", "Many", "Most":
		return true
	}
	return false
}

// IsClosed reports whether text closes with a full stop or its like, in any script.
func IsClosed(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, closers))
	return last == '…' || unicode.Is(unicode.Sentence_Terminal, last)
}

// Join makes one line of sentences or headlines, and closes each that lacks a full stop.
func Join(sentences ...string) string {
	line := ""
	for _, sentence := range sentences {
		if sentence != "" {
			line = Append(line, sentence)
		}
	}
	return strings.TrimSpace(Append(line, ""))
}

// Append adds sentence to text, closing the one before it if need be.
func Append(text, sentence string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	switch {
	case text == "":
		return sentence
	case unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return text + "。" + sentence
	case strings.ContainsRune("。！？」』）：，、", last):
		return text + sentence
	case IsClosed(text), strings.ContainsRune(":;,", last),
		!unicode.In(last, unicode.Letter, unicode.Digit, unicode.Punct):
		return text + " " + sentence
	}
	return text + ". " + sentence
}
