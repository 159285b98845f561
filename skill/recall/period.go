package recall

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// These keep the answer on a period short.
const (
	notesOnEach    = 3
	storiesOnEach  = 2
	biggestStories = 8
	// storiesOnUnnoted is for an interest that has no notes to speak for it.
	storiesOnUnnoted = 4
)

// TopicsAtOnce is how many topics one answer gives.
const TopicsAtOnce = 100

// These bound what it reads.
const (
	maxSurveyed = 40  // subjects whose other stories are looked for
	maxBiggest  = 25  // of the stories that a triage has formed
	maxLatest   = 400 // items, which no triage may have seen
)

// tellOfPeriod answers "what did I miss?": the interests, the other pages with notes, and the biggest other stories.
// A long period may have many pages, so it reads only those of the TopicsAtOnce topics that begin at the place from.
func (l *librarian) tellOfPeriod(from int) ([]Topic, error) {
	subjects, morePages := l.subjectsOfPeriod()
	others, err := l.likelyBig()
	if err != nil {
		return nil, err
	}
	all, err := l.survey(subjects[:min(len(subjects), maxSurveyed)], others)
	if err != nil {
		return nil, err
	}

	var topics []Topic
	isTold := map[*event]bool{}
	isLeftOut := func(e *event) bool { return isTold[e] || e.Sunk || len(e.uncovered) == 0 }
	for _, s := range subjects {
		topic, err := l.topicOfPeriod(s)
		if err != nil {
			return nil, err
		}
		limit := storiesOnEach
		if len(topic.Notes) == 0 {
			limit = storiesOnUnnoted
		}
		events := slices.DeleteFunc(s.unrecorded(inOpening), isLeftOut)
		l.addStories(&topic, events, limit)
		for _, e := range events[:len(topic.Stories)] {
			isTold[e] = true
		}
		if len(topic.Notes)+len(topic.Stories) > 0 {
			topics = append(topics, topic)
		}
	}
	for _, page := range morePages {
		topic := Topic{Name: page.Name, Page: page.Name}
		if place := len(topics) - from; place >= 0 && place < TopicsAtOnce {
			topic, err = l.topicOfPeriod(&subject{page: &page})
			if err != nil {
				return nil, err
			}
		}
		topics = append(topics, topic)
	}

	if biggest := l.biggestOf(slices.DeleteFunc(all, isLeftOut)); len(biggest) > 0 {
		topics = append(topics, Topic{Notes: []vault.Note{}, Stories: biggest})
	}
	return topics, nil
}

// subjectsOfPeriod returns the interests in the owner's order, and then the other pages that have notes of the period.
// Once there are maxSurveyed subjects, further pages go to morePages, whose stories are not looked for.
func (l *librarian) subjectsOfPeriod() (subjects []*subject, morePages []vault.PageInfo) {
	isListed := map[string]bool{}
	for _, interest := range l.interests {
		s := l.interestSubject(interest)
		if interest.Not || (s.page != nil && isListed[s.page.Path]) {
			continue
		}
		subjects = append(subjects, s)
		if s.page != nil {
			isListed[s.page.Path] = true
		}
	}
	for _, page := range l.notedPages() {
		switch {
		case page.LastNoted == "" || isListed[page.Path]:
		case len(subjects) < maxSurveyed:
			subjects = append(subjects, l.pageSubject(page))
		default:
			morePages = append(morePages, page)
		}
	}
	return subjects, morePages
}

func (l *librarian) topicOfPeriod(s *subject) (Topic, error) {
	if s.page == nil {
		return Topic{Name: s.name, Notes: []vault.Note{}}, nil
	}
	topic, err := l.readTopic(*s.page)
	topic.KeepNotes(notesOnEach)
	return topic, err
}

// likelyBig returns the items among which the period's biggest stories are.
func (l *librarian) likelyBig() ([]int64, error) {
	stories, err := l.db.Stories.Biggest(l.since, maxBiggest)
	if err != nil {
		return nil, err
	}
	triaged, err := l.reportsOf(stories)
	if err != nil {
		return nil, err
	}
	latest, err := l.db.Items.Latest(state.Among{Since: l.since}, maxLatest)
	return append(triaged, latest...), err
}

// biggestOf returns the events that most outlets told.
// It leaves out one that a single outlet told, if that is an advert or the agent skipped it.
func (l *librarian) biggestOf(events []*event) []Unrecorded {
	events = slices.DeleteFunc(events, func(e *event) bool {
		return e.outlets() < 2 && (e.skipped || digest.IsAdvert(e.lead().Title, e.lead().Categories))
	})
	slices.SortStableFunc(events, biggestFirst)
	stories := l.present(events, biggestStories)
	slices.SortStableFunc(stories, func(a, b Unrecorded) int { return b.Outlets - a.Outlets })
	return stories
}
