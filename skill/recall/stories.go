package recall

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

// These bound what one question reads, so that its cost does not grow with the archive.
const (
	maxMatches        = 600 // items, shared among the subjects
	leastMatches      = 12  // for each subject all the same
	maxCited          = 400 // the latest cited items, whose stories may go on
	followedPerPage   = 3   // of those
	maxReportsOfStory = 20
)

const (
	// openingLength is how many characters count as an item's opening. A subject that comes up only later is an aside.
	openingLength = 200
	// retellingTime is for how long after a cited report the others are taken to say the same.
	retellingTime = 24 * time.Hour
)

// event is a story, divided by what the notes cover.
type event struct {
	triage.Group
	cited []*state.Item
	// uncovered are the reports of the period that no note stands for. The first leads.
	uncovered []*state.Item
}

func (e *event) lead() *state.Item { return e.uncovered[0] }

// hit is an event that is about a subject.
type hit struct {
	*event
	// closeness says where the subject is named.
	closeness int
}

// The values of closeness.
const (
	inPassing = iota
	inOpening
	inHeadline
)

// survey is the stories of the items that were found for some subjects.
type survey struct {
	events []*event
	hits   map[*subject][]hit
	// isCapped is set for a subject that has more items than were read.
	isCapped map[*subject]bool
}

// survey groups the latest items on each subject, and some others, into stories. It does so
// in one go, so that a story is the same one under every subject that it belongs to.
func (l *librarian) survey(subjects []*subject, others []int64) (*survey, error) {
	result := &survey{hits: map[*subject][]hit{}, isCapped: map[*subject]bool{}}
	followed, err := l.followUps(subjects)
	if err != nil {
		return nil, err
	}
	numbers := slices.Clone(others)
	foundFor := map[int64][]*subject{}
	limit := max(leastMatches, maxMatches/max(len(subjects), 1))
	periods := map[time.Time]state.Among{}
	for _, s := range subjects {
		if _, isKnown := periods[s.since]; !isKnown {
			periods[s.since], err = l.db.Index.Period(s.since)
			if err != nil {
				return nil, err
			}
		}
		matches, isCapped, err := l.matchesOf(s, periods[s.since], limit)
		if err != nil {
			return nil, err
		}
		result.isCapped[s] = isCapped
		for _, number := range slices.Concat(matches, followed[s]) {
			numbers = append(numbers, number)
			foundFor[number] = append(foundFor[number], s)
		}
	}

	items, err := l.db.Items.ByNumber(numbers)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	groups, err := l.ranker.Group(items, l.interests)
	if err != nil {
		return nil, err
	}
	for _, story := range groups {
		e := l.newEvent(story)
		result.events = append(result.events, e)
		closest := map[*subject]int{}
		for i, item := range story.Items {
			for _, s := range foundFor[item.Number] {
				closeness := s.closenessOf(item.Title, story.Openings[i])
				if slices.Contains(followed[s], item.Number) {
					closeness = max(closeness, inOpening)
				}
				closest[s] = max(closest[s], closeness)
			}
		}
		for s, closeness := range closest {
			result.hits[s] = append(result.hits[s], hit{event: e, closeness: closeness})
		}
	}
	return result, nil
}

func (s *subject) closenessOf(title, opening string) int {
	switch {
	case s.isIn(title):
		return inHeadline
	case s.isIn(title + "\n" + prose.Truncate(opening, openingLength)):
		return inOpening
	}
	return inPassing
}

// matchesOf returns up to limit of the latest items that name a subject. Headlines are
// searched first, so that mentions in passing cannot crowd them out.
func (l *librarian) matchesOf(s *subject, period state.Among, limit int) (numbers []int64, isCapped bool, err error) {
	for _, columns := range []text.Columns{text.TitleOnly, text.TitleAndBody} {
		var latest []int64
		for _, query := range s.queries {
			matches, err := l.db.Index.NewestMatching(query, columns, period, limit)
			if err != nil {
				return nil, false, err
			}
			latest = append(latest, matches...)
		}
		slices.Sort(latest)
		for _, number := range slices.Backward(latest) {
			numbers = sets.AppendNew(numbers, number)
		}
		if len(numbers) >= limit {
			return numbers[:limit], true, nil
		}
	}
	return numbers, false, nil
}

// followUps returns the reports of the stories that each subject's page cites last, whatever words they use.
func (l *librarian) followUps(subjects []*subject) (map[*subject][]int64, error) {
	cited, err := l.db.Items.Cited(maxCited)
	if err != nil {
		return nil, err
	}
	stories, err := l.db.Stories.Of(cited)
	if err != nil {
		return nil, err
	}
	storiesByPage := map[string][]string{}
	for _, item := range cited {
		story := stories[item.Number]
		for _, page := range l.pages.Citing(skill.CitedAs(item)) {
			known := storiesByPage[page]
			if story != "" && len(known) < followedPerPage && !slices.Contains(known, story) {
				storiesByPage[page] = append(known, story)
			}
		}
	}

	followed := map[*subject][]int64{}
	for _, s := range subjects {
		if s.page == nil {
			continue
		}
		followed[s], err = l.reportsOf(storiesByPage[s.page.Name])
		if err != nil {
			return nil, err
		}
	}
	return followed, nil
}

// reportsOf returns the latest items of stories that a triage has formed.
func (l *librarian) reportsOf(stories []string) ([]int64, error) {
	var numbers []int64
	for _, story := range stories {
		reports, err := l.db.Stories.Members(story, maxReportsOfStory)
		if err != nil {
			return nil, err
		}
		for _, report := range reports {
			numbers = append(numbers, report.Number)
		}
	}
	return numbers, nil
}

// newEvent finds what the notes leave out of a story: all of it, what came well after
// the last cited report, or the reports that contradict the cited ones.
func (l *librarian) newEvent(story triage.Group) *event {
	e := &event{Group: story}
	coveredUntil := map[bool]time.Time{} // by whether a report dissents
	for _, item := range story.Items {
		if !l.pages.Cites(skill.CitedAs(item)) {
			continue
		}
		e.cited = append(e.cited, item)
		side := slices.Contains(story.Dissenters, item)
		if until := item.When().Add(retellingTime); until.After(coveredUntil[side]) {
			coveredUntil[side] = until
		}
	}
	for _, item := range story.Items {
		side := slices.Contains(story.Dissenters, item)
		if item.When().After(coveredUntil[side]) && !item.When().Before(l.since) {
			e.uncovered = append(e.uncovered, item)
		}
	}
	return e
}

// outlets counts those that tell what the lead does. A lone dissent must not look like a big story.
func (e *event) outlets() int {
	if slices.Contains(e.Dissenters, e.lead()) {
		return min(e.Outlets, len(e.Dissenters))
	}
	return max(1, e.Outlets-len(e.Dissenters))
}

// unrecordedOn returns the stories on a subject that no note covers, the most telling first.
func (v *survey) unrecordedOn(s *subject, leastCloseness int) []*event {
	hits := slices.DeleteFunc(slices.Clone(v.hits[s]), func(h hit) bool {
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
func (l *librarian) present(events []*event, limit int) ([]Unrecorded, error) {
	events = slices.Clone(events[:min(len(events), limit)])
	slices.SortStableFunc(events, func(a, b *event) int { return b.lead().When().Compare(a.lead().When()) })
	skipped, err := l.skippedAmong(events)
	stories := []Unrecorded{}
	for _, e := range events {
		story := Unrecorded{
			ShownItem: l.feeds.NewItem(e.lead()),
			Date:      dayOf(e.lead().When()),
			Outlets:   e.outlets(),
			Skipped:   skipped[e],
		}
		story.Opening = e.Openings[slices.Index(e.Items, e.lead())]
		stories = append(stories, story)
	}
	return stories, err
}

// skippedAmong says which events the agent has judged. As no note covers them, it passed them over.
func (l *librarian) skippedAmong(events []*event) (map[*event]bool, error) {
	leads := make([]*state.Item, len(events))
	for i, e := range events {
		leads[i] = e.lead()
	}
	outcomes, err := l.db.History.Outcomes(leads)
	skipped := map[*event]bool{}
	for _, e := range events {
		mayBeNoted := l.pages.Catalog.Absent && e.lead().Cited
		skipped[e] = outcomes[e.lead().Number] == state.OutcomeAcked && !mayBeNoted
	}
	return skipped, err
}
