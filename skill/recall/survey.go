package recall

import (
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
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

// survey groups the latest items on each subject, and some others, into stories, and gives each subject its hits.
// It does so in one go, so that a story is the same one under every subject that it belongs to.
func (l *librarian) survey(subjects []*subject, others []int64) ([]*event, error) {
	foundFor, err := l.findItems(subjects)
	if err != nil {
		return nil, err
	}
	items, err := l.db.Items.ByNumber(slices.AppendSeq(others, maps.Keys(foundFor)))
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	outcomes, err := l.db.History.Outcomes(items)
	if err != nil {
		return nil, err
	}
	groups, err := l.grouper.Group(items, l.interests)
	if err != nil {
		return nil, err
	}

	var events []*event
	for _, story := range groups {
		e := l.newEvent(story)
		e.skipped = len(e.uncovered) > 0 && l.statusOf(e.lead(), outcomes) == Skipped
		events = append(events, e)
		closest := map[*subject]int{}
		for i, item := range story.Items {
			for _, s := range foundFor[item.Number] {
				closest[s] = max(closest[s], s.closenessOf(item, story.Openings[i]))
			}
		}
		for s, closeness := range closest {
			s.hits = append(s.hits, hit{event: e, closeness: closeness})
		}
	}
	return events, nil
}

// findItems returns, by the number of each item that is on some of the subjects, those subjects.
func (l *librarian) findItems(subjects []*subject) (map[int64][]*subject, error) {
	citedStories, err := l.lastCitedStories()
	if err != nil {
		return nil, err
	}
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
		matches, err := l.matchesOf(s, periods[s.since], limit)
		if err != nil {
			return nil, err
		}
		s.isCapped = len(matches) == limit
		if s.page != nil {
			s.followed, err = l.reportsOf(citedStories[s.page.Name])
			if err != nil {
				return nil, err
			}
		}
		for _, number := range slices.Concat(matches, s.followed) {
			foundFor[number] = append(foundFor[number], s)
		}
	}
	return foundFor, nil
}

func (s *subject) closenessOf(item *state.Item, opening string) int {
	switch {
	case s.isIn(item.Title):
		return inHeadline
	case s.isIn(item.Title + "\n" + prose.Truncate(opening, openingLength)), slices.Contains(s.followed, item.Number):
		return inOpening
	}
	return inPassing
}

// matchesOf returns up to limit of the latest items that name a subject. Headlines are
// searched first, so that mentions in passing cannot crowd them out.
func (l *librarian) matchesOf(s *subject, period state.Among, limit int) (numbers []int64, err error) {
	for _, columns := range []text.Columns{text.TitleOnly, text.TitleAndBody} {
		var latest []int64
		for _, query := range s.queries {
			matches, err := l.db.Index.NewestMatching(query, columns, period, limit)
			if err != nil {
				return nil, err
			}
			latest = append(latest, matches...)
		}
		slices.Sort(latest)
		for _, number := range slices.Backward(latest) {
			numbers = sets.AppendNew(numbers, number)
		}
		if len(numbers) >= limit {
			return numbers[:limit], nil
		}
	}
	return numbers, nil
}

// lastCitedStories returns the stories that each page cites last, by the page's name.
func (l *librarian) lastCitedStories() (map[string][]string, error) {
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
	return storiesByPage, nil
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
