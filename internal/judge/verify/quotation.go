package verify

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const (
	// Fewer words than this between quotation marks are usually a name or a term.
	shortestQuotation = 3
	shownRunes        = 80
)

var (
	// A straight quote opens only before a word and not after one, so 27" is a size.
	quotationPattern = lazy.Regexp(`\B"([^"\s][^"\n]*)"|“([^“”]+)”|„([^“”]+)[“”]|` +
		`«([^«»]+)»|「([^「」]+)」|‘([^‘]+?)’\B|\B'(\pL[^\n]*?)'\B`)
	// An ellipsis or brackets mark where the writer left out or changed words.
	omissionPattern = lazy.Regexp(`…|\.\.\.|\[[^\]]*\]`)
)

func missingQuotations(note string, sources []CitedText) []Miss {
	var misses []Miss
	var sourceWords [][]string
	for _, match := range quotationPattern().FindAllStringSubmatch(note, -1) {
		quotation := strings.Join(match[1:], "")
		if len(text.Words(quotation)) < shortestQuotation {
			continue
		}
		for _, source := range sources[len(sourceWords):] {
			sourceWords = append(sourceWords, text.Words(source.Text))
		}
		if slices.ContainsFunc(sourceWords, func(words []string) bool { return holdsQuotation(words, quotation) }) {
			continue
		}
		miss := Miss{Claim: quote(quotation)}
		mostShared := len(text.Words(quotation)) / 2
		for i, words := range sourceWords {
			passage, shared := closestPassage(words, text.Words(quotation))
			if shared > mostShared && !sources[i].IsEarlier {
				mostShared = shared
				miss.Nearest = quote(joinWords(passage))
				miss.Source = sources[i].ID
			}
		}
		misses = append(misses, miss)
	}
	return misses
}

func quote(words string) string {
	return `"` + prose.Truncate(prose.Clean(words), shownRunes) + `"`
}

// holdsQuotation compares words alone, so case, punctuation and emphasis make no difference.
func holdsQuotation(words []string, quotation string) bool {
	rest := " " + strings.Join(words, " ") + " "
	for _, part := range omissionPattern().Split(quotation, -1) {
		wanted := strings.Join(text.Words(part), " ")
		at := strings.Index(rest, " "+wanted+" ")
		if wanted == "" {
			continue
		}
		if at < 0 {
			return false
		}
		rest = rest[at+len(" "+wanted):]
	}
	return true
}

// closestPassage returns the stretch of words, as long as the quotation, that shares most with it.
func closestPassage(words, quotation []string) (passage []string, mostShared int) {
	weight := map[string]int{}
	for _, word := range quotation {
		weight[word] = 1
	}
	shared := 0
	for end, word := range words {
		shared += weight[word]
		if end >= len(quotation) {
			shared -= weight[words[end-len(quotation)]]
		}
		if shared > mostShared {
			mostShared = shared
			passage = words[max(0, end+1-len(quotation)) : end+1]
		}
	}
	return passage, mostShared
}

// joinWords makes words readable again. CJK words are pairs of characters that overlap.
func joinWords(words []string) string {
	var joined []rune
	for _, word := range words {
		letters := []rune(word)
		if len(joined) > 0 && text.IsCJK(letters[0]) && joined[len(joined)-1] == letters[0] {
			joined = append(joined, letters[1:]...)
		} else {
			joined = append(append(joined, ' '), letters...)
		}
	}
	return strings.TrimSpace(string(joined))
}
