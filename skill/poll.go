package skill

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/filter"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// poll downloads feeds with no lock held, then archives and queues what is new.
// It returns the saved state, still locked; the caller closes it.
func (s *Skill) poll(ctx context.Context, in scope, feeds []state.Subscription, force bool) (*round, *state.Tx, error) {
	r := s.newRound(feeds, in.known, force)
	r.conditional = true
	rulesFor := s.filterRules(in)
	intake := s.store().Intake(r.now)
	defer intake.Close()
	network, cancel := networkTime(ctx, s.Settings.Deadline)
	defer cancel()
	if end, limited := network.Deadline(); limited { // bounds the wait for the lock
		ctx, cancel = context.WithDeadline(ctx, end.Add(closingTime))
		defer cancel()
	}
	err := s.download(network, r, s.webOptions(), func(t *target, document *feed.Feed) error {
		s.decide(r, t, document)
		rules := rulesFor(t)
		return t.prepare(intake, document, func(i int) state.Status {
			switch fate := t.decision.Fates[i]; {
			case fate == state.Known:
				return ""
			case fate != state.New:
				return state.Skipped
			case !filter.Keeps(rules, &document.Items[i]):
				return state.Filtered
			}
			return state.Queued
		})
	})
	if err != nil {
		return nil, nil, err
	}
	tx, err := s.store().Begin(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := s.commit(tx, in.list, r, intake); err != nil {
		tx.Close()
		return nil, nil, err
	}
	return r, tx, nil
}

// filterRules returns the rules that apply to a feed. A rule may name a feed by a title that we learn only in this poll.
func (s *Skill) filterRules(in scope) func(*target) []filter.Rule {
	feedIDs := make([]string, len(s.Settings.Filters))
	titlesPending := slices.ContainsFunc(in.pollable(), func(entry state.Subscription) bool {
		cursor := in.known.Feeds[entry.ID]
		return entry.Name == "" && (cursor == nil || cursor.Changed.IsZero() && cursor.Failure == nil)
	})
	for i, rule := range s.Settings.Filters {
		if rule.Feed == "" {
			continue
		}
		entry, err := findFeed(in.list, in.known, rule.Feed)
		// Not an error, or removing a feed would stop every heartbeat.
		if feedIDs[i] = entry.ID; errors.Is(err, ErrNotFound) && !titlesPending {
			s.warnf("config.yaml: filter %d is not used: feed %v", i+1, err)
		}
	}
	return func(t *target) (rules []filter.Rule) {
		for i, rule := range s.Settings.Filters {
			if rule.Feed == "" || feedIDs[i] == t.ID || prose.Fold(rule.Feed) == prose.Fold(t.name()) {
				rules = append(rules, rule)
			}
		}
		return rules
	}
}

func (s *Skill) decide(r *round, t *target, document *feed.Feed) {
	t.entries = append([]feed.Item{}, document.Items...)
	t.decision = state.Decide(t.cursor, state.UnpackMarks(t.cursor.Seen), s.sighting(r, t))
}

func (s *Skill) sighting(r *round, t *target) state.Sighting {
	return state.Sighting{FeedID: t.ID, Items: t.entries, Remembered: true, Cut: t.cut, Now: r.now, FirstSight: time.Duration(s.Settings.FirstSight)}
}

// bodyBatch is how many bytes of bodies are gathered for one write.
const bodyBatch = 256 << 10

var bodyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// prepare writes the bodies of the items that statusOf gives a status, and keeps their lines for the commit.
func (t *target) prepare(intake *state.Intake, document *feed.Feed, statusOf func(index int) state.Status) error {
	buffer := bodyBuffers.Get().(*[]byte)
	defer bodyBuffers.Put(buffer)
	bodies, name := (*buffer)[:0], t.name()
	t.items = make([]*state.Item, len(document.Items))
	var unwritten []*state.Item
	for i, fate := range t.decision.Fates {
		source, status := &document.Items[i], statusOf(i)
		if fate == state.Repeat || status == "" {
			continue
		}
		start := len(bodies)
		bodies = source.Body.AppendHTML(bodies)
		t.items[i] = &state.Item{
			Status: status, Feed: t.ID, FeedName: name,
			Title: source.Title, Link: source.Link, Published: source.Published,
			Author: source.Author, Enclosure: source.Enclosure, Comments: source.Comments,
			Content: state.Span{int64(start), int64(len(bodies) - start)},
			TextSum: textSum(bodies[start:], status),
		}
		if unwritten = append(unwritten, t.items[i]); len(bodies) > bodyBatch {
			if err := intake.WriteContent(bodies, unwritten); err != nil {
				return err
			}
			bodies, unwritten = bodies[:0], nil
		}
	}
	*buffer = bodies
	return intake.WriteContent(bodies, unwritten)
}

// textSum lets copies of a story be recognised. Backlog is most of a first poll
// and is rarely compared, so it is not worth converting: its markup must match too.
func textSum(html []byte, status state.Status) uint64 {
	if status == state.Skipped {
		return feed.SumBytes(html)
	}
	return feed.Sum(prose.Text(string(html)))
}
