// Package alert tells the owner at once of the stories that match an interest's query: each story once,
// several in one message, and only a few messages an hour. What it has yet to tell is kept in the database.
package alert

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/story"
	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Lookout looks through the new items, and sends the alerts.
type Lookout struct {
	Rules   []Rule
	DB      *state.DB
	Feeds   *lists.FeedList
	Grouper grouping.Grouper
	Courier *courier.Courier
	Now     func() time.Time
	Warn    func(string)
}

// Look notes the matching items that were queued since it last looked. The first look only sets the starting point.
// It must be called before a poll as well as after it, so that it knows which feeds that poll reads for the first time.
func (l *Lookout) Look(ctx context.Context) error {
	log, err := state.AlertMemo.Read(l.DB)
	if err != nil {
		return err
	}
	if len(l.Rules) == 0 {
		if !log.Started {
			return nil
		}
		// The log is emptied, so that an alert which is added later does not go through all that came before it.
		return l.save(ctx, &state.AlertLog{})
	}
	known, last, err := l.present()
	if err != nil {
		return err
	}
	if log.Started && last == log.Position && slices.Equal(known, log.Known) {
		return nil
	}
	return l.underLock(ctx, func(log *state.AlertLog) error { return l.catchUp(ctx, log) })
}

// present returns the subscriptions that have been read, and the position of the latest news. The feeds are asked
// for first, so that the history of one that another run is storing just now cannot pass for news.
func (l *Lookout) present() (known []string, last int64, err error) {
	records, err := l.DB.Seen.Records()
	if err != nil {
		return nil, 0, err
	}
	for _, id := range slices.Sorted(maps.Keys(records)) {
		if records[id].Revision > 0 && l.Feeds.Has(id) {
			known = append(known, id)
		}
	}
	last, err = l.DB.History.LastPosition()
	return known, last, err
}

func (l *Lookout) catchUp(ctx context.Context, log *state.AlertLog) error {
	known, last, err := l.present()
	if err != nil {
		return err
	}
	if log.Started {
		found, err := l.matching(log, last)
		if err != nil {
			return err
		}
		log.Waiting = append(log.Waiting, found...)
	}
	log.Started = true
	log.Position = last
	log.Known = known
	log.Told = slices.DeleteFunc(log.Told, func(told state.Alert) bool { return l.isOld(told.Sent) })
	return l.save(ctx, log)
}

// matching leaves out the first items of a new subscription, and what the owner saved or starred, and so has seen.
func (l *Lookout) matching(log *state.AlertLog, last int64) ([]state.Alert, error) {
	news, err := l.DB.History.NewBetween(log.Position, last)
	if err != nil {
		return nil, err
	}
	var items []*state.Item
	for _, next := range news {
		_, isKnown := slices.BinarySearch(log.Known, next.Item.Feed)
		if isKnown && !next.Item.Wanted && !l.isOld(next.Queued) {
			items = append(items, next.Item)
		}
	}
	topics, err := Match(l.DB, l.Rules, items)
	var found []state.Alert
	for i, topic := range topics {
		if topic != "" {
			found = append(found, state.Alert{Item: items[i].ID, Topic: topic})
		}
	}
	return found, err
}

func (l *Lookout) isOld(moment time.Time) bool {
	return l.Now().Sub(moment) > story.Memory
}

// underLock keeps two runs from sending one alert.
func (l *Lookout) underLock(ctx context.Context, work func(*state.AlertLog) error) error {
	unlock, err := l.DB.LockAlerts(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	log, err := state.AlertMemo.Read(l.DB)
	if err != nil {
		return err
	}
	return work(&log)
}

// save goes on past the deadline, since the log must say what was sent.
func (l *Lookout) save(ctx context.Context, log *state.AlertLog) error {
	return l.DB.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return state.AlertMemo.Save(tx, *log) })
}
