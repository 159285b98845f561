package skill

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/output/alert"
	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
)

// Poller brings the archive and the queue up to date.
type Poller struct {
	core     *Skill
	db       *state.DB
	feeds    *Feeds
	articles *Articles
	grouper  grouping.Grouper
	courier  *courier.Courier
}

// Polling says how an operation polls before it reads the archive.
type Polling struct {
	NoFetch bool // use no network
	Force   bool // also read the feeds that would be left alone
}

// Poll reads feeds, stores and queues what is new, and does the upkeep that goes with that.
// With no sources it uses no network, and only brings the queue up to date. It keeps to the setting's deadline.
func (p *Poller) Poll(ctx context.Context, sources []*poll.FeedSource, force bool) ([]*poll.Outcome, error) {
	ctx, stop := WithDeadline(ctx, p.core.Settings.Deadline)
	defer stop()
	network, cancel := NetworkTime(ctx)
	defer cancel()
	if err := p.db.Create(ctx); err != nil {
		return nil, err
	}
	stored, err := p.db.Seen.Records()
	if err != nil {
		return nil, err
	}
	if err := p.rewindRestored(ctx, sources, stored); err != nil {
		return nil, err
	}
	p.tendAlerts(ctx, (*alert.Lookout).Look)

	round := p.NewRound(sources, force)
	round.Stored = stored
	intake := p.newIntake(round.Now)
	outcomes, err := round.Run(network, func(documents []poll.Document) error { return intake.Store(ctx, documents) })
	if err != nil {
		return nil, err
	}

	today, err := p.db.TrustedDay(ctx, round.Now)
	if err != nil {
		return nil, err
	}
	err = p.feeds.EditCursors(ctx, func(cursors *state.Cursors) {
		intake.Record(cursors, outcomes)
		cursors.Tidy(p.feeds.List, round.Now, today)
	})
	if err != nil {
		return nil, err
	}
	p.warnOfUnusedSettings()

	if err := p.filterQueue(ctx); err != nil {
		return nil, err
	}
	if err := p.linkCopies(ctx); err != nil {
		return nil, err
	}
	p.SendAlerts(ctx)
	if err := p.articles.Collect(ctx, sources, heartbeatEffort); err != nil {
		return nil, err
	}
	if err := p.noteVault(ctx); err != nil {
		return nil, err
	}
	if err := p.expire(ctx, today); err != nil {
		return nil, err
	}
	return outcomes, p.db.Index.AddIfBehind(network)
}

// rewindRestored takes the cursors back to what the database has, if that is an older copy.
func (p *Poller) rewindRestored(
	ctx context.Context, sources []*poll.FeedSource, stored map[string]state.FeedRecord,
) error {
	restored, err := p.db.Seen.Restored(p.feeds.Cursors, stored)
	if len(restored) == 0 {
		return err
	}
	err = p.feeds.EditCursors(ctx, func(cursors *state.Cursors) {
		for _, id := range restored {
			cursors.Edit(id).Rewind(stored[id])
		}
	})
	for _, source := range sources {
		if slices.Contains(restored, source.ID) {
			source.Cursor.Rewind(stored[source.ID])
		}
	}
	return err
}

// NewRound returns a round that leaves rate-limited domains alone, unless it is forced.
func (p *Poller) NewRound(sources []*poll.FeedSource, force bool) *poll.Round {
	round := p.core.NewRound(sources)
	round.Holds = p.feeds.Cursors.Holds
	round.Force = force
	round.ListedMarks = p.db.Seen.ListedKeys
	return round
}

// NewRound is for feeds that the workspace does not know. The round has no memory of rate limits,
// and reads every document.
func (s *Skill) NewRound(sources []*poll.FeedSource) *poll.Round {
	return &poll.Round{
		Sources:  sources,
		Now:      s.Now().UTC().Truncate(time.Millisecond),
		Web:      s.WebOptions(),
		Progress: func(done, total int) { s.ShowProgress("polling feeds", done, total) },
	}
}

func (p *Poller) newIntake(now time.Time) *poll.Intake {
	orphans := map[string]state.Cursor{}
	for id, cursor := range p.feeds.Cursors.Feeds {
		if !p.feeds.List.Has(id) {
			orphans[id] = *cursor
		}
	}
	return &poll.Intake{
		DB:         p.db,
		Now:        now,
		FirstSight: time.Duration(p.core.Settings.FirstSight),
		Rules:      p.core.filterRules(),
		Orphans:    orphans,
	}
}

// warnOfUnusedSettings names the entries of config.yaml that are for no subscribed feed.
// That is no error, or removing a feed would stop every heartbeat.
func (p *Poller) warnOfUnusedSettings() {
	for i, rule := range p.core.Settings.Filters {
		if rule.Feed != "" && len(p.feeds.where(newFeedName(rule.Feed).covers)) == 0 {
			_, err := p.feeds.Find(rule.Feed)
			p.core.Warn.Printf("config.yaml: filter %d is not used: feed %v", i+1, err)
		}
	}
	p.feeds.warnOfUnusedEntries()
}

// ArchiveWindow adds the window's items that the live feeds list and the archive lacks, and sets its LastNumber.
func (p *Poller) ArchiveWindow(
	ctx context.Context, selection Selection, window *state.Window, how Polling,
) (outcomes []*poll.Outcome, err error) {
	if !how.NoFetch {
		ctx, stop := WithDeadline(ctx, p.core.Settings.Deadline)
		defer stop()
		network, cancel := NetworkTime(ctx)
		defer cancel()
		round := p.NewRound(p.feeds.Pollable(selection), how.Force)
		round.Stored, err = p.db.Seen.RecordsHolding(*window)
		if err != nil {
			return nil, err
		}
		intake := p.newIntake(round.Now)
		outcomes, err = round.Run(network, func(documents []poll.Document) error {
			return intake.Backfill(ctx, documents, *window)
		})
		if err != nil {
			return nil, err
		}
	}
	window.LastNumber, err = p.db.Items.LastNumber()
	return outcomes, err
}
