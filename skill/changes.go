package skill

import (
	"context"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// changeLength is in characters.
const changeLength = 160

// Change is an item that the agent has had, and that now says something else. Its Excerpt is what it now says.
type Change struct {
	Item
	// Was is what it no longer says. It is given only for an item that a page cites.
	Was string `json:"was,omitempty"`
}

// readChanges returns the updates that wait and the edits of cited items, the cited first.
// The edits join q, so that a batch can hold them. Those of items that no page cites are dropped.
func (w *workspace) readChanges(
	ctx context.Context, q *queue, selection feedSelection, pages knownPages,
) ([]Change, error) {
	changed := slices.DeleteFunc(slices.Clone(q.items), func(item *state.Item) bool { return !q.isUpdate(item.ID) })
	edits, err := w.db.Waiting(state.KindEdit)
	if err != nil || len(changed)+len(edits) == 0 {
		return nil, err
	}
	if pages.catalog == nil {
		pages = w.readPages()
	}

	var unimportant []int64
	for _, edit := range edits {
		item := edit.Item
		isListed := len(q.news[item.ID]) > 0
		switch {
		case isListed:
			q.news[item.ID] = append(q.news[item.ID], edit)
		case !selection.includes(item.Feed) || pages.catalog == nil:
			// It waits for a run that can judge it.
		case pages.cites(citedAs(item)):
			changed = append(changed, item)
			q.news[item.ID] = []state.News{edit}
		default:
			unimportant = append(unimportant, edit.Position)
		}
	}

	var cited, others []Change
	for _, item := range changed {
		change, err := w.changeOf(item, pages)
		if err != nil {
			return nil, err
		}
		if len(change.RecordedIn) > 0 {
			cited = append(cited, change)
		} else {
			others = append(others, change)
		}
	}
	if len(unimportant) > 0 {
		err = w.db.Write(ctx, func(tx *state.Tx) error {
			_, err := tx.Dequeue(unimportant, state.OutcomeCleared, w.Now())
			return err
		})
	}
	return slices.Concat(cited, others), err
}

func (w *workspace) changeOf(item *state.Item, pages knownPages) (Change, error) {
	change := Change{Item: w.newItem(item)}
	change.Updated = true
	change.RecordedIn = pages.citing(citedAs(item))
	html, err := w.db.HTML(item)
	if err != nil {
		return change, err
	}
	if len(change.RecordedIn) == 0 {
		change.Excerpt, err = w.changeIn(item, html)
		return change, err
	}
	previous, err := w.db.PreviousHTML(item)
	change.Was, change.Excerpt = differingPassages(previous, html)
	return change, err
}

// differingPassages returns the sentences that only the earlier of two HTML texts has, and those that only
// the later has. A page rests on them, so it goes on past the first difference, and passes over mended typos.
func differingPassages(beforeHTML, afterHTML string) (was, now string) {
	const most = 3 // sentences of each
	before, after := sentencesOf(beforeHTML), sentencesOf(afterHTML)
	dropped, added := without(before, after), without(after, before)

	var wasParts, nowParts []string
	for len(wasParts) < most && len(dropped) > 0 && len(added) > 0 {
		if state.ChangedMaterially(dropped[0], added[0]) {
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

// changeIn returns an item's text from about where it differs from what it said before.
func (w *workspace) changeIn(item *state.Item, html string) (string, error) {
	previous, err := w.db.PreviousHTML(item)
	return fromDifference(prose.Text(html), prose.Text(previous)), err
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
