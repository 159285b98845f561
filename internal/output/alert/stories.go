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

// untoldStories groups the oldest waiting alerts together with the told ones, as a triage would, and returns
// the headline and the alerts of each story. Those that join a story which has been told are marked as told in the log.
func (l *Lookout) untoldStories(log *state.AlertLog) (headlines []digest.Headline, alerts [][]state.Alert, err error) {
	oldest := min(len(log.Waiting), maxGrouped)
	var stored []state.Alert
	var items []*state.Item
	for _, alert := range slices.Concat(log.Told[max(0, len(log.Told)-maxGrouped):], log.Waiting[:oldest]) {
		item, err := l.DB.Items.ByID(alert.Item)
		if err != nil {
			return nil, nil, err
		}
		if item != nil { // one that has left the archive can no longer be told
			stored = append(stored, alert)
			items = append(items, item)
		}
	}
	candidates, openings, err := l.Feeds.Describe(items, openingLength)
	if err != nil {
		return nil, nil, err
	}
	log.Waiting = slices.Concat(slices.DeleteFunc(slices.Clone(stored), state.Alert.IsTold), log.Waiting[oldest:])

	for _, placing := range rank.Stories(candidates, rank.Owner{}) {
		var members []state.Alert
		for _, member := range placing.Members {
			members = append(members, stored[member])
		}
		if told := slices.IndexFunc(members, state.Alert.IsTold); told >= 0 {
			// They take the time of that message, so that a story which runs on is told again after a week.
			sent := members[told].Sent
			log.MarkTold(slices.DeleteFunc(members, state.Alert.IsTold), sent)
			continue
		}
		lead := placing.Members[0]
		headlines = append(headlines, l.headline(items[lead], openings[lead], members[0].Topic, placing.Outlets))
		alerts = append(alerts, members)
	}
	return headlines, alerts, nil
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
