package alert

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// maxGrouped is how many of the waiting alerts, and of the told ones, are compared at a time.
	maxGrouped = 1000
	// openingLength is how many characters of an item are read to compare it.
	openingLength = 320
)

// untoldStory is the waiting alerts for one event.
type untoldStory struct {
	alerts   []state.Alert
	headline digest.Headline
}

// untoldStories groups the oldest waiting alerts together with the told ones, as a triage would.
// Those that join a story which has been told are marked as told in the log.
func (l *Lookout) untoldStories(log *state.AlertLog) ([]untoldStory, error) {
	oldest := min(len(log.Waiting), maxGrouped)
	all, err := l.read(slices.Concat(log.Told[max(0, len(log.Told)-maxGrouped):], log.Waiting[:oldest]))
	if err != nil {
		return nil, err
	}
	// An item that has left the archive can no longer be told.
	log.Waiting = slices.Concat(slices.DeleteFunc(slices.Clone(all.alerts), state.Alert.IsTold), log.Waiting[oldest:])

	var stories []untoldStory
	for _, placing := range rank.Stories(all.candidates, rank.Owner{}) {
		var alerts []state.Alert
		for _, member := range placing.Members {
			alerts = append(alerts, all.alerts[member])
		}
		if told := slices.IndexFunc(alerts, state.Alert.IsTold); told >= 0 {
			// They take the time of that message, so that a story which runs on is told again after a week.
			sent := alerts[told].Sent
			log.MarkTold(slices.DeleteFunc(alerts, state.Alert.IsTold), sent)
			continue
		}
		lead := placing.Members[0]
		headline := l.headline(all.items[lead], all.openings[lead], alerts[0].Topic, placing.Outlets)
		stories = append(stories, untoldStory{alerts: alerts, headline: headline})
	}
	return stories, nil
}

// alertedItems is some alerts with their items, all in the same order.
type alertedItems struct {
	alerts     []state.Alert
	items      []*state.Item
	candidates []rank.Candidate
	openings   []string
}

func (l *Lookout) read(alerts []state.Alert) (found alertedItems, err error) {
	for _, alert := range alerts {
		item, err := l.DB.Items.ByID(alert.Item)
		if err != nil {
			return found, err
		}
		if item != nil {
			found.alerts = append(found.alerts, alert)
			found.items = append(found.items, item)
		}
	}
	found.candidates, found.openings, err = l.Feeds.Describe(found.items, openingLength)
	return found, err
}

func (l *Lookout) headline(item *state.Item, opening, topic string, outlets int) digest.Headline {
	source := l.Feeds.NameOf(item)
	if outlets > 1 {
		source += ", and " + prose.Count(outlets-1, "more outlet")
	}
	return digest.Headline{
		Title:  cmp.Or(item.Title, opening, "(untitled)"),
		Link:   link.WithoutTracking(item.Link),
		Detail: source + " (" + topic + ")",
	}
}
