package skill

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

// claimArrivals gives today's digest what has arrived since the one before. A later
// run that day adds newer items only if its readers will see them; else they wait for tomorrow.
func (s *Skill) claimArrivals(in scope, log *state.DigestLog, request DigestRequest) (*state.DigestDay, []*story, error) {
	entry := log.Find(s.today())
	if entry == nil {
		entry = &state.DigestDay{Day: s.today(), NotBefore: s.Now().Add(-day).UTC()}
		if previous := log.Latest(); previous != nil {
			entry.From, entry.NotBefore = previous.To, time.Time{}
		}
		log.Days = append(log.Days, entry)
	}
	archive := s.store().Archive()
	defer archive.Close()
	sent := slices.Contains(entry.Delivered, webhookTarget) || awaitsDelivery(entry) && request.Out != ""
	if entry == log.Latest() && !sent {
		extended := *entry
		var err error
		if extended.To, err = archive.Position(); err != nil {
			return nil, nil, err
		}
		plan, err := planDigest(in, archive, log, &extended)
		// A digest that is yet to be delivered on schedule takes everything, as a first one does.
		if err != nil || len(entry.Shown) == 0 || len(plan) <= s.Settings.Digest.MaxItems || request.Deliver && !entry.Due {
			*entry = extended
			return entry, plan, err
		}
	}
	plan, err := planDigest(in, archive, log, entry)
	return entry, plan, err
}

// planDigest gathers the copies of a story that began on an earlier day. It is a repeat only if a digest showed it then.
func planDigest(in scope, archive *state.Archive, log *state.DigestLog, entry *state.DigestDay) ([]*story, error) {
	items, err := archive.Arrivals(entry)
	heads, earlier := map[string]*state.Item{}, map[string]string{}
	for _, item := range items {
		if item.First == nil {
			heads[item.ID] = item
		} else if head := heads[item.First.ID]; head != nil {
			item.First = &state.Pointer{ID: head.ID}
		} else {
			heads[item.First.ID], earlier[item.ID], item.First = item, item.First.ID, nil
		}
	}
	plan := planStories(in.list, refsByFeed(items), nil)
	for _, next := range plan {
		next.origin = earlier[next.ref.ID]
		toldThen := func(other *state.DigestDay) bool {
			return other.Day != entry.Day && (slices.Contains(other.Shown, next.origin) || slices.Contains(other.Told, next.origin))
		}
		if next.origin != "" && slices.ContainsFunc(log.Days, toldThen) {
			next.repeat, next.ref.Story = true, next.origin
		}
	}
	// Copies past those that a story lists would each be numbered again.
	return slices.DeleteFunc(plan, func(next *story) bool { return next.repeat && next.origin == "" }), err
}

// choose takes what the day's digest already showed, then the stories that most
// feeds carry, then the newest of each feed in turn.
func (s *Skill) choose(plan []*story, shown []string) []*story {
	lengths, wasShown := map[int]int{}, map[string]int{}
	for _, next := range plan {
		lengths[next.feed]++
	}
	for _, id := range shown {
		wasShown[id] = 1
	}
	weight := func(next *story) int {
		switch {
		case next.repeat:
			return 0
		case len(next.copies) == 0:
			return 1
		}
		return countFeeds(next)
	}
	merit := func(a, b *story) int {
		return cmp.Or(weight(b)-weight(a), (lengths[a.feed]-a.turn)-(lengths[b.feed]-b.turn), cmp.Compare(b.ref.Published, a.ref.Published), a.feed-b.feed)
	}
	chosen := slices.SortedFunc(slices.Values(plan), func(a, b *story) int { return cmp.Or(wasShown[b.ref.ID]-wasShown[a.ref.ID], merit(a, b)) })
	chosen = chosen[:min(len(chosen), s.Settings.Digest.MaxItems)]
	slices.SortFunc(chosen, merit)
	return chosen
}
