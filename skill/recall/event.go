package recall

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
)

// event is a story, divided by what the notes cover.
type event struct {
	grouping.Group
	dissenters []*state.Item // the reports that contradict the rest
	cited      []*state.Item
	// uncovered are the reports of the period that no note stands for. The first leads.
	uncovered []*state.Item
	// skipped says that the agent has judged that lead. As no note covers it, it was passed over.
	skipped bool
}

func (e *event) lead() *state.Item { return e.uncovered[0] }

// newEvent finds what the notes leave out of a story: all of it, what came well after
// the last cited report, or the reports that contradict the cited ones.
func (l *librarian) newEvent(story grouping.Group) *event {
	e := &event{Group: story}
	_, e.dissenters = grouping.SplitSides(story.Items)
	coveredUntil := map[bool]time.Time{} // by whether a report dissents
	for _, item := range story.Items {
		if !l.pages.Cites(skill.CitedAs(item)) {
			continue
		}
		e.cited = append(e.cited, item)
		side := slices.Contains(e.dissenters, item)
		if until := item.When().Add(retellingTime); until.After(coveredUntil[side]) {
			coveredUntil[side] = until
		}
	}
	for _, item := range story.Items {
		side := slices.Contains(e.dissenters, item)
		if item.When().After(coveredUntil[side]) && !item.When().Before(l.since) {
			e.uncovered = append(e.uncovered, item)
		}
	}
	return e
}

// outlets counts those that tell what the lead does. A lone dissent must not look like a big story.
func (e *event) outlets() int {
	if slices.Contains(e.dissenters, e.lead()) {
		return min(e.Outlets, len(e.dissenters))
	}
	return max(1, e.Outlets-len(e.dissenters))
}

// unrecorded returns the stories on a subject that no note covers, the most telling first.
func (s *subject) unrecorded(leastCloseness int) []*event {
	hits := slices.DeleteFunc(slices.Clone(s.hits), func(h hit) bool {
		return h.closeness < leastCloseness || len(h.uncovered) == 0
	})
	slices.SortStableFunc(hits, func(a, b hit) int {
		return cmp.Or(b.closeness-a.closeness, biggestFirst(a.event, b.event))
	})
	events := make([]*event, len(hits))
	for i, h := range hits {
		events[i] = h.event
	}
	return events
}

func biggestFirst(a, b *event) int {
	return cmp.Or(b.outlets()-a.outlets(), b.lead().When().Compare(a.lead().When()))
}

// present returns the first limit events as an answer has them, the newest first.
func (l *librarian) present(events []*event, limit int) []Unrecorded {
	events = slices.Clone(events[:min(len(events), limit)])
	slices.SortStableFunc(events, func(a, b *event) int { return b.lead().When().Compare(a.lead().When()) })
	stories := []Unrecorded{}
	for _, e := range events {
		story := Unrecorded{
			ShownItem: l.feeds.NewItem(e.lead()),
			Date:      dayOf(e.lead().When()),
			Outlets:   e.outlets(),
			Skipped:   e.skipped,
		}
		story.Opening = e.Openings[slices.Index(e.Items, e.lead())]
		stories = append(stories, story)
	}
	return stories
}
