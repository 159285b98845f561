package triage

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
)

// The ranker learns from a bounded history, so that its cost does not grow with the archive.
// Each kept item teaches much, while a few hundred skipped ones teach as much as thousands.
const (
	maxHandled = 500  // the latest items that the agent was given
	maxCounted = 1500 // those before them, which only count in their feeds' records
	maxKept    = 400  // the latest that a page cites, and as many that the owner saved or starred
	// searchedForCitations is among how many of the latest items we look for those that were cited by hand.
	searchedForCitations = 2000
	// enoughTexts is how many items it takes to show which words go together.
	enoughTexts = 1500
)

// history is the earlier items that a ranking learns from, with what became of each, in the same order.
type history struct {
	items   []*state.Item
	choices []rank.Choice
	stories map[int64]string // by item number
	// unmarked are cited, but the archive does not know yet.
	unmarked []*state.Item
	isFull   bool           // there are as many handled items as are read
	unused   map[string]int // by feed, the handled items before those
	// outcomes is by item number. It also has the items that are cited while they are being ranked.
	outcomes map[int64]rank.Outcome
}

// readHistory leaves out the items that are being ranked.
func (r *Ranker) readHistory(ranked []*state.Item) (*history, error) {
	handled, err := r.db.History.Handled(maxHandled)
	if err != nil {
		return nil, err
	}
	marked, unmarked, err := r.pages().CitedItems(r.db, maxKept, searchedForCitations)
	if err != nil {
		return nil, err
	}
	wanted, err := r.db.Items.Wanted(maxKept)
	if err != nil {
		return nil, err
	}
	h := &history{unmarked: unmarked, isFull: len(handled) == maxHandled, outcomes: map[int64]rank.Outcome{}}
	if h.isFull {
		h.unused, err = r.countUnused(handled[len(handled)-1].Position)
		if err != nil {
			return nil, err
		}
	}
	var judged []*state.Item
	for _, news := range handled {
		judged = append(judged, news.Item)
		if news.Outcome == state.OutcomeAcked {
			h.outcomes[news.Item.Number] = rank.Skipped
		}
	}
	for _, item := range slices.Concat(marked, unmarked[:min(len(unmarked), maxKept)], wanted) {
		judged = append(judged, item)
		h.outcomes[item.Number] = rank.Kept
	}
	h.items = otherThan(ranked, judged)
	h.stories, err = r.db.Stories.Of(slices.Concat(h.items, ranked))
	if err != nil {
		return nil, err
	}
	h.excuseSkipped(r.pages())

	described, _, err := r.grouper.Describe(h.items, grouping.LeadLength)
	if err != nil {
		return nil, err
	}
	for i, item := range h.items {
		h.choices = append(h.choices,
			rank.Choice{Candidate: described[i], Outcome: h.outcomes[item.Number], Age: r.now().Sub(item.Arrived)})
	}
	return h, nil
}

func (r *Ranker) countUnused(before int64) (map[string]int, error) {
	counts, err := r.db.History.CountUnused(before, maxCounted)
	unused := map[string]int{}
	for _, count := range counts {
		unused[count.Feed] = count.Items
	}
	return unused, err
}

// otherThan returns those of the items that are not known, each once.
func otherThan(known, items []*state.Item) []*state.Item {
	known = state.Distinct(known)
	return state.Distinct(slices.Concat(known, items))[len(known):]
}

// readUnseen makes up for a short history with the feeds' older items, which were archived and never queued.
// On the first day they are all that can show which words go together.
func (r *Ranker) readUnseen(ranked []*state.Item, history *history) ([]rank.Candidate, error) {
	known := slices.Concat(ranked, history.items)
	if len(known) >= enoughTexts || history.isFull {
		return nil, nil
	}
	items, err := r.db.Items.Backlog(enoughTexts - len(known))
	if err != nil {
		return nil, err
	}
	described, _, err := r.grouper.Describe(otherThan(known, items), grouping.LeadLength)
	return described, err
}

// excuseSkipped withdraws the verdict on items that were not unwanted after all: the other reports of a story
// that was kept, cited items past the limit on those, and every item if the vault cannot say what it cites.
func (h *history) excuseSkipped(pages skill.KnownPages) {
	keptStories := map[string]bool{}
	for number, story := range h.stories {
		if h.outcomes[number] == rank.Kept {
			keptStories[story] = true
		}
	}
	for _, item := range h.items {
		if h.outcomes[item.Number] != rank.Skipped {
			continue
		}
		if !pages.AreThere() || keptStories[h.stories[item.Number]] || pages.Cites(skill.CitedAs(item)) {
			h.outcomes[item.Number] = rank.Unjudged
		}
	}
}
