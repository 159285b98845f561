package skill

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/state"
)

// digestPlan is the entries that a digest may show.
type digestPlan struct {
	entries []*entry
	// origins gives, by the id of an entry, its first copy if that arrived on an earlier day.
	origins map[string]string
}

// claimArrivals gives today's digest what has arrived since the one before. A later
// run that day adds newer items only if its readers will see them; else they wait for tomorrow.
func (w *workspace) claimArrivals(log *state.DigestLog, request DigestRequest) (*state.DigestDay, digestPlan, error) {
	today := log.Find(w.today())
	if today == nil {
		today = &state.DigestDay{Day: w.today(), NotBefore: w.Now().Add(-config.Day).UTC()}
		if previous := log.Latest(); previous != nil {
			today.From = previous.To
			today.NotBefore = time.Time{}
		}
		log.Days = append(log.Days, today)
	}

	sent := today.Posting != "" || slices.Contains(today.Delivered, webhookTarget) || today.AwaitsDelivery() && request.Out != ""
	if today == log.Latest() && !sent {
		extended := *today
		var err error
		extended.To, err = w.db.LastPosition()
		if err != nil {
			return nil, digestPlan{}, err
		}
		plan, err := w.planDigest(log, &extended)
		allFit := len(plan.entries) <= w.Settings.Digest.MaxItems
		// A digest that is yet to be delivered on schedule takes everything, as a first one does.
		if err != nil || len(today.Shown) == 0 || allFit || request.Deliver && !today.Due {
			*today = extended
			return today, plan, err
		}
	}
	plan, err := w.planDigest(log, today)
	return today, plan, err
}

// planDigest gathers the copies of a story that began on an earlier day. It is a repeat only if a digest showed it then.
func (w *workspace) planDigest(log *state.DigestLog, today *state.DigestDay) (digestPlan, error) {
	items, err := w.db.DigestItems(today)
	if err != nil {
		return digestPlan{}, err
	}
	order := w.feedOrder()
	slices.SortStableFunc(items, func(a, b *state.Item) int {
		return cmp.Or(a.Arrived.Compare(b.Arrived), order(a.Feed, b.Feed))
	})
	heads := map[string]*state.Item{}
	for _, item := range items {
		if item.First == nil {
			heads[item.ID] = item
		}
	}
	earlier := map[string]*state.Copy{}
	for _, item := range items {
		if item.First == nil {
			continue
		}
		if head := heads[item.First.ID]; head != nil {
			item.First = &state.Copy{ID: head.ID}
			continue
		}
		heads[item.First.ID] = item
		earlier[item.ID] = item.First
		item.First = nil
	}

	// Copies past those that an entry lists would each be numbered again.
	entries := slices.DeleteFunc(w.plan(items, nil), func(next *entry) bool { return next.repeatOf != nil })
	plan := digestPlan{entries: entries, origins: map[string]string{}}
	for _, next := range entries {
		origin := earlier[next.item.ID]
		if origin == nil {
			continue
		}
		plan.origins[next.item.ID] = origin.ID
		toldThen := func(other *state.DigestDay) bool {
			return other.Day != today.Day && slices.Contains(slices.Concat(other.Shown, other.Told), origin.ID)
		}
		if slices.ContainsFunc(log.Days, toldThen) {
			next.repeatOf = origin
		}
	}
	return plan, nil
}

// choose takes what the day's digest already showed, then the stories that most
// feeds carry, then the newest of each feed in turn.
func (s *Skill) choose(plan []*entry, shown []string) []*entry {
	lengths := map[int]int{}
	for _, next := range plan {
		lengths[next.feed]++
	}
	wasShown := map[string]int{}
	for _, id := range shown {
		wasShown[id] = 1
	}
	weight := func(next *entry) int {
		switch {
		case next.repeatOf != nil:
			return 0
		case len(next.copies) == 0:
			return 1
		}
		return countFeeds(next)
	}
	merit := func(a, b *entry) int {
		return cmp.Or(
			weight(b)-weight(a),
			(lengths[a.feed]-a.turn)-(lengths[b.feed]-b.turn),
			b.item.Published.Compare(a.item.Published),
			a.feed-b.feed)
	}
	chosen := slices.SortedFunc(slices.Values(plan), func(a, b *entry) int {
		return cmp.Or(wasShown[b.item.ID]-wasShown[a.item.ID], merit(a, b))
	})
	chosen = chosen[:min(len(chosen), s.Settings.Digest.MaxItems)]
	slices.SortFunc(chosen, merit)
	return chosen
}
