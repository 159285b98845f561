package summary

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Greetings, credits and pleas are known by their shape and their place, since their words are without number.

const (
	maxChatter           = 6 // sentences that may be passed over before the substance begins
	maxInterjectionWords = 3
	// maxTrailerBytes is the stretch at the end of a passage where a publishing tool's trailer can start.
	maxTrailerBytes = 400
)

// withoutChatter drops what a text opens with before it comes to its subject. It passes over
// asides only if the sentence after them names something from the title, and interjections in any case.
func withoutChatter(sentences []string, title string) []string {
	titleTerms := subjectTerms(title)
	isInTitle := func(term string) bool { return slices.Contains(titleTerms, term) }
	for i, sentence := range sentences {
		if slices.ContainsFunc(subjectTerms(sentence), isInTitle) {
			return sentences[i:]
		}
		if i == maxChatter || !isAside(sentence) {
			break
		}
	}
	for i, sentence := range sentences {
		if countWords(sentence) >= minProseWords && !isInterjection(sentence) {
			return sentences[i:]
		}
		if i == maxChatter || !isInterjection(sentence) {
			break
		}
	}
	return sentences
}

// isInterjection reports whether a sentence is a few words, an exclamation or a call to subscribe.
func isInterjection(sentence string) bool {
	return countWords(sentence) <= maxInterjectionWords ||
		strings.HasSuffix(sentence, "!") || strings.HasSuffix(sentence, "！") ||
		slices.Contains(text.Words(sentence), "subscribe")
}

// isAside reports whether a sentence is short, gives an address or speaks to the reader.
func isAside(sentence string) bool {
	words := text.Words(sentence)
	return isInterjection(sentence) || countWords(sentence) < minProseWords ||
		slices.ContainsFunc(strings.Fields(sentence), isURL) ||
		slices.Contains(words, "you") || slices.Contains(words, "your")
}

// subjectTerms returns the stems of a text's words, without the stop words.
func subjectTerms(line string) []string {
	var terms []string
	for _, word := range text.Words(line) {
		if !text.IsStopWord(word) {
			terms = append(terms, text.Stem(word))
		}
	}
	return terms
}

// trailer matches, as its group, what WordPress and Reddit append to every item.
var trailer = lazy.Regexp(`(?:^|[.!?…\]。”] ?)(` +
	`The post .* (?:appeared first|first appeared) on .*|^[^.!?。]* appeared first on .*|` +
	`(?:Continue reading|Read [Mm]ore)(?:\PL*|.*[→»])|submitted by .*|\[link\] \[.*)$`)

// withoutToolText returns a passage without what a publishing tool has put around it.
func withoutToolText(passage string) string {
	if _, abstract, found := strings.Cut(passage, " Abstract: "); found && strings.HasPrefix(passage, "arXiv:") {
		passage = abstract
	}
	// Starting at a space keeps every character whole.
	from := strings.LastIndexByte(passage[:max(0, len(passage)-maxTrailerBytes)], ' ') + 1
	if match := trailer().FindStringSubmatchIndex(passage[from:]); match != nil {
		passage = strings.TrimSpace(passage[:from+match[2]])
	}
	return withPlainEllipsis(passage)
}

// withPlainEllipsis replaces the bracketed mark that ends a teaser.
func withPlainEllipsis(passage string) string {
	for _, mark := range []string{"[…]", "[...]", "(…)", "(...)"} {
		kept, found := strings.CutSuffix(passage, mark)
		if !found {
			continue
		}
		passage = strings.TrimSpace(kept)
		if passage != "" && !sentence.IsClosed(passage) {
			passage += "…"
		}
	}
	return passage
}

// isPointer reports whether a short line is only there for the address at one of its ends.
func isPointer(line string) bool {
	const maxLabelBytes = 200
	if first, label, _ := strings.Cut(line, " "); isURL(first) {
		return len(label) <= maxLabelBytes && !strings.HasSuffix(label, ".")
	}
	line = strings.TrimSuffix(line, " .")
	at := strings.LastIndexByte(line, ' ')
	if at <= 0 || !isURL(line[at+1:]) || sentence.IsClosed(line) || line[at-1] == '.' {
		return false
	}
	isListOfLinks := strings.Count(line, "://") > 2 && !strings.Contains(line, ". ")
	return at <= maxLabelBytes || isListOfLinks
}

func isURL(word string) bool {
	hasScheme := strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
	return (hasScheme || strings.HasPrefix(word, "www.")) && !strings.Contains(word, " ")
}

// isCutOff reports whether a feed's teaser stops in the middle of this sentence.
func isCutOff(sentence string) bool {
	return strings.HasSuffix(sentence, "…") || strings.HasSuffix(sentence, "...")
}

// countWords measures how much a line says, up to minProseWords. Two CJK
// characters make a word; numbers and URLs make none.
func countWords(line string) int {
	halves := 0
	for field := range strings.FieldsSeq(line) {
		cjk := 0
		for _, r := range field {
			if text.IsCJK(r) {
				cjk++
			}
		}
		halves += cjk
		if cjk == 0 && strings.ContainsFunc(field, unicode.IsLetter) && !strings.Contains(field, "://") {
			halves += 2
		}
		if halves >= 2*minProseWords {
			return minProseWords
		}
	}
	return (halves + 1) / 2
}

// WithoutRepeats returns those sentences of a summary that say more than another text does.
func WithoutRepeats(summary, other string) string {
	// A sentence is a repeat when the other text has this share of its words.
	const repeatShare = 0.75
	known := subjectTerms(other)
	kept := ""
	for next := range sentence.Split(summary) {
		terms := subjectTerms(next)
		repeated := len(terms) - len(sets.Without(terms, known))
		if float64(repeated) < repeatShare*float64(len(terms)) {
			kept += next
		}
	}
	return strings.TrimSpace(kept)
}
