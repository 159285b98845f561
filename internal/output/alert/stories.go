package alert

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
)

// maxGrouped is how many of the waiting alerts, and of the told ones, are compared at a time.
const maxGrouped = 1000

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
	groups, err := l.Grouper.Group(items, nil)
	if err != nil {
		return nil, nil, err
	}
	log.Waiting = slices.Concat(slices.DeleteFunc(slices.Clone(stored), state.Alert.IsTold), log.Waiting[oldest:])

	for _, group := range groups {
		var members []state.Alert
		for _, member := range group.Members {
			members = append(members, stored[member])
		}
		if told := slices.IndexFunc(members, state.Alert.IsTold); told >= 0 {
			// They take the time of that message, so that a story which runs on is told again after a week.
			sent := members[told].Sent
			log.MarkTold(slices.DeleteFunc(members, state.Alert.IsTold), sent)
			continue
		}
		headlines = append(headlines, l.headline(group, members[0].Topic))
		alerts = append(alerts, members)
	}
	return headlines, alerts, nil
}

func (l *Lookout) headline(group grouping.Group, topic string) digest.Headline {
	item := group.Items[0]
	source := l.Grouper.NameOf(item)
	if group.Outlets > 1 {
		source += ", and " + prose.Count(group.Outlets-1, "more outlet")
	}
	return digest.Headline{
		Title:  cmp.Or(item.Title, group.Openings[0], "(untitled)"),
		Link:   link.WithoutTracking(item.Link),
		Detail: source + " (" + topic + ")",
	}
}
