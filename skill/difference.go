package skill

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/state"
)

// changeLength is in characters.
const changeLength = 160

// DifferingPassages returns the sentences that only the earlier of two HTML texts has, and those that only
// the later has. A page rests on them, so it goes on past the first difference, and passes over mended typos.
func DifferingPassages(beforeHTML, afterHTML string) (was, now string) {
	const most = 3 // sentences of each
	before, after := sentencesOf(beforeHTML), sentencesOf(afterHTML)
	dropped, added := without(before, after), without(after, before)

	var wasParts, nowParts []string
	for len(wasParts) < most && len(dropped) > 0 && len(added) > 0 {
		if facts.Compare(dropped[0], added[0]).Material {
			wasParts = append(wasParts, fromDifference(dropped[0], added[0]))
			nowParts = append(nowParts, fromDifference(added[0], dropped[0]))
		}
		dropped = dropped[1:]
		added = added[1:]
	}
	join := func(parts, unpaired []string) string {
		for _, sentence := range unpaired[:min(len(unpaired), most-len(parts))] {
			parts = append(parts, prose.Truncate(sentence, changeLength))
		}
		return strings.Join(parts, " ")
	}
	return join(wasParts, dropped), join(nowParts, added)
}

func sentencesOf(html string) []string {
	var sentences []string
	for block := range prose.Blocks(html) {
		for sentence := range strings.SplitAfterSeq(strings.ReplaceAll(block.Text, "。", "。. "), ". ") {
			sentences = append(sentences, strings.TrimSpace(strings.ReplaceAll(sentence, "。. ", "。")))
		}
	}
	return sentences
}

// without returns those of all that are not among others.
func without(all, others []string) []string {
	isOther := map[string]bool{"": true}
	for _, other := range others {
		isOther[other] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return isOther[one] })
}

// ChangeIn returns an item's text from about where it differs from what it said before.
func (w *Workspace) ChangeIn(item *state.Item, html string) (string, error) {
	previous, err := w.DB.Previous(item)
	return fromDifference(prose.Text(html), prose.Text(previous.HTML)), err
}

// fromDifference returns a short stretch of text that begins a few words before it differs from other.
func fromDifference(text, other string) string {
	const wordsOfContext = 6
	words, otherWords := strings.Fields(text), strings.Fields(other)
	same := 0
	for same < len(words) && same < len(otherWords) && words[same] == otherWords[same] {
		same++
	}
	if same <= wordsOfContext {
		return prose.Truncate(strings.Join(words, " "), changeLength)
	}
	return prose.Truncate("…"+strings.Join(words[same-wordsOfContext:], " "), changeLength)
}
