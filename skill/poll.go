package skill

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
)

// poll reads feeds, stores and queues what is new, and does the upkeep that goes with that.
// With no sources it uses no network, and only brings the queue up to date. It ends by ctx's deadline.
func (w *workspace) poll(ctx context.Context, sources []*poll.Source, force bool) ([]*poll.Outcome, error) {
	network, cancel := networkTime(ctx)
	defer cancel()
	if err := w.db.Create(ctx); err != nil {
		return nil, err
	}
	stored, err := w.db.FeedRecords()
	if err != nil {
		return nil, err
	}

	round := w.newRound(sources, force)
	round.Stored = stored
	round.Idle = func() bool {
		// Damage is left for the poll's own work, or for a search, to find.
		more, _ := w.db.IndexSome(network)
		return more
	}
	intake := w.newIntake(round.Now)
	outcomes, err := round.Run(network, func(documents []poll.Document) error { return intake.Store(ctx, documents) })
	if err != nil {
		return nil, err
	}

	today, err := w.db.TrustedDay(ctx, round.Now)
	if err != nil {
		return nil, err
	}
	err = w.editCursors(ctx, func(cursors *state.Cursors) {
		intake.Record(cursors, outcomes)
		cursors.Tidy(w.list, round.Now, today)
	})
	if err != nil {
		return nil, err
	}
	w.warnOfUnusedSettings()

	if err := w.filterQueue(ctx); err != nil {
		return nil, err
	}
	if err := w.linkCopies(ctx); err != nil {
		return nil, err
	}
	if err := w.collectArticles(ctx, sources, heartbeatEffort); err != nil {
		return nil, err
	}
	if err := w.expire(ctx, today); err != nil {
		return nil, err
	}
	indexing, stopIndexing := shareOfTime(ctx, 0.25)
	defer stopIndexing()
	return outcomes, w.db.LimitIndexLag(indexing)
}

func (w *workspace) newRound(sources []*poll.Source, force bool) *poll.Round {
	round := w.newRoundOf(sources)
	round.Holds = w.cursors.Holds
	round.Force = force
	return round
}

// newRoundOf returns a round that knows of no rate limit, and reads every document.
func (s *Skill) newRoundOf(sources []*poll.Source) *poll.Round {
	return &poll.Round{
		Sources:  sources,
		Now:      s.Now().UTC().Truncate(time.Second),
		Web:      s.webOptions(),
		Progress: func(done, total int) { s.showProgress("polling feeds", done, total) },
	}
}

func (w *workspace) newIntake(now time.Time) *poll.Intake {
	orphans := map[string]state.Cursor{}
	for id, cursor := range w.cursors.Feeds {
		if !w.list.Has(id) {
			orphans[id] = *cursor
		}
	}
	return &poll.Intake{
		DB:         w.db,
		Now:        now,
		FirstSight: time.Duration(w.Settings.FirstSight),
		Rules:      w.filterRules(),
		Orphans:    orphans,
	}
}

// warnOfUnusedSettings names the entries of config.yaml that are for no subscribed feed.
// That is no error, or removing a feed would stop every heartbeat.
func (w *workspace) warnOfUnusedSettings() {
	for i, rule := range w.Settings.Filters {
		if rule.Feed != "" && len(w.sourcesWhere(newFeedName(rule.Feed).covers)) == 0 {
			_, err := w.findFeed(rule.Feed)
			w.warnf("config.yaml: filter %d is not used: feed %v", i+1, err)
		}
	}
	w.warnOfUnusedEntries()
}
