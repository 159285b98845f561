package queue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// changeLength is in characters.
const changeLength = 160

// DescribeChange makes an item tell of its change: what it now says, and which pages rest on it.
// If a page cites it, it also tells what it no longer says, since a note may repeat that.
func DescribeChange(w *skill.Workspace, item *skill.ShownItem, archived *state.Item) error {
	before, after, err := versionsOf(w.DB, archived)
	if err != nil {
		return err
	}
	pages := w.Pages()
	item.Updated = true
	item.RecordedIn = pages.CitingEither(archived, before)
	item.NowInDoubt = slices.ContainsFunc(item.RecordedIn, func(name string) bool {
		page, _ := pages.Catalog.Find(name)
		return page.Now != ""
	})
	textBefore, textAfter := prose.Text(before.HTML), prose.Text(after.HTML)
	switch {
	case len(item.RecordedIn) > 0:
		item.Was, item.Excerpt = differingPassages(before, after)
	case facts.Compare(textBefore, textAfter).Any:
		item.Excerpt = fromDifference(textAfter, textBefore)
	default:
		item.Was = before.Title
	}
	return nil
}

// versionsOf returns what a changed item said, and what it says now.
func versionsOf(db *state.DB, item *state.Item) (before, after novelty.Version, err error) {
	before, err = db.Texts.Previous(item)
	if err != nil {
		return before, after, err
	}
	before.Title = cmp.Or(before.Title, item.Title) // format 2 kept no former title
	after.Title = item.Title
	after.HTML, err = db.Texts.HTML(item)
	return before, after, err
}

// differingPassages returns some of the sentences that only the earlier of two versions has, and of those that
// only the later has. A title counts as a sentence. Mended typos come last, so that they crowd out no fact.
func differingPassages(before, after novelty.Version) (was, now string) {
	const most = 3 // sentences of each
	type pair struct{ was, now string }
	sentencesBefore, sentencesAfter := sentencesOf(before.HTML), sentencesOf(after.HTML)
	dropped := append([]string{before.Title}, sets.Without(sentencesBefore, sentencesAfter)...)
	added := append([]string{after.Title}, sets.Without(sentencesAfter, sentencesBefore)...)

	var material, slight []pair
	for i := 0; i < max(len(dropped), len(added)) && len(material) < most; i++ {
		var p pair
		if i < len(dropped) {
			p.was = dropped[i]
		}
		if i < len(added) {
			p.now = added[i]
		}
		if change := facts.Compare(p.was, p.now); change.Material {
			material = append(material, p)
		} else if change.Any {
			slight = append(slight, p)
		}
	}
	pairs := slices.Concat(material, slight)
	for _, p := range pairs[:min(len(pairs), most)] {
		was = joinSentences(was, fromDifference(p.was, p.now))
		now = joinSentences(now, fromDifference(p.now, p.was))
	}
	return was, now
}

// joinSentences marks the break after a title, which has no full stop.
func joinSentences(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	if !sentence.IsClosed(first) {
		return first + "; " + second
	}
	return first + " " + second
}

func sentencesOf(html string) []string {
	var sentences []string
	for block := range prose.Blocks(html) {
		for next := range sentence.Split(block.Text) {
			sentences = append(sentences, strings.TrimSpace(next))
		}
	}
	return sentences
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
