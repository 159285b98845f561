package skill

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/state"
)

// backfill prints every item of a window, seen or not, and leaves state.json as it is.
// Later pages read the archive as it stood for the first, so that none skips or repeats an item.
func (s *Skill) backfill(ctx context.Context, request FetchRequest, out Output) error {
	if request.Keep {
		return Usagef("--keep has no meaning for a backfill, which dequeues nothing")
	}
	moment, lastID, err := s.parseAfter(request)
	if err != nil {
		return err
	}
	window, err := request.Window.at(moment)
	if err != nil {
		return err
	}
	in, err := s.scope(s.store().Load, request.Feeds)
	if err != nil {
		return err
	}
	r, asOf := &round{}, moment
	if lastID == "" {
		if r, err = s.archiveLive(ctx, in, window, request); err != nil {
			return err
		}
		asOf = s.Now()
	}
	page := &sheet{Items: []*card{}, Errors: s.report(r), empty: "(no items in this window)"}
	plan, err := s.planWindow(in, func(item *state.Item) bool { return window.holds(item.Published) && !item.Arrived.After(asOf) })
	switch {
	case err != nil:
		return err
	case len(plan) == 0 && len(in.list.Feeds) == 0:
		return s.errNoFeeds(in.list)
	case len(plan) == 0 && len(r.targets) > 0 && !r.reachedAny():
		return errors.Join(errUnreachable, out.writeIfJSON(page))
	case lastID != "":
		last := slices.IndexFunc(plan, func(next *story) bool { return next.ref.ID == lastID })
		if last < 0 {
			return Usagef("--after does not belong to this backfill; run it again without")
		}
		plan = plan[last+1:]
	}
	again := Call{}.With("feed", in.chosen).With("brief", request.Brief).With("end", request.Window.End)
	if window.start.IsZero() {
		again = again.With("since", request.Window.Since)
	} else { // a duration would start later on each page
		again = again.With("start", window.start.UTC().Format(time.RFC3339Nano))
	}
	return s.printWindow(in, plan, page, request.Brief, out, func(lastID string) string {
		return s.Spell(again.With("after", lastID+"."+strconv.FormatInt(asOf.UnixMilli(), 36)))
	})
}

func (s *Skill) parseAfter(request FetchRequest) (moment time.Time, lastID string, err error) {
	if request.After == "" {
		return s.Now().Truncate(time.Second), "", nil
	}
	lastID, stamp, _ := strings.Cut(request.After, ".")
	milliseconds, err := strconv.ParseInt(stamp, 36, 64)
	if err != nil || lastID == "" || request.Window == (Window{}) {
		return moment, "", Usagef("--after continues a backfill; use the whole command from its last line")
	}
	return time.UnixMilli(milliseconds), lastID, nil
}

func (s *Skill) printWindow(in scope, plan []*story, page *sheet, brief bool, out Output, next func(lastID string) string) error {
	total := countItems(plan)
	page.Waiting, page.Next = total, next(state.KeyText(0))
	shown, err := s.fill(page, in, plan, brief, out)
	if err != nil {
		return err
	}
	if shown > 0 && len(page.printedIDs()) < countItems(plan[:shown]) {
		return errBudgetTooSmall(out) // a backfill has no queue to leave a story's copies in
	}
	if page.Waiting, page.Next = countItems(plan[shown:]), ""; page.Waiting > 0 {
		page.Next = next(plan[shown-1].ref.ID)
	}
	return out.write(page.render(out.JSON))
}

// planWindow finds the archived items that wanted accepts, and groups the copies among them.
func (s *Skill) planWindow(in scope, wanted func(*state.Item) bool) ([]*story, error) {
	archive := s.store().Archive()
	defer archive.Close()
	items, err := archive.All(func(item *state.Item) bool { return in.includes(item.Feed) && wanted(item) })
	if err == nil {
		err = s.group(archive, items, 0)
	}
	return planStories(in.list, refsByFeed(items), nil), err
}

// archiveLive adds the window's items that the live feeds list and the archive lacks, so that their ids resolve later.
func (s *Skill) archiveLive(ctx context.Context, in scope, window span, request FetchRequest) (*round, error) {
	if request.NoFetch || len(in.pollable()) == 0 {
		return &round{}, nil
	}
	r := s.newRound(in.pollable(), in.known, request.Force)
	archive := s.store().Archive()
	defer archive.Close()
	archived, err := archive.Keys()
	if err != nil {
		return nil, err
	}
	intake := s.store().Intake(r.now)
	defer intake.Close()
	network, cancel := networkTime(ctx, s.Settings.Deadline)
	defer cancel()
	err = s.download(network, r, s.webOptions(), func(t *target, document *feed.Feed) error {
		s.decide(r, t, document)
		return t.prepare(intake, document, func(i int) state.Status {
			if archived[state.KeyText(t.decision.Keys[i])] || !window.holds(document.Items[i].Published) {
				return ""
			}
			return state.Backfilled
		})
	})
	var items []*state.Item
	for _, t := range r.targets {
		items = append(items, t.keyedItems()...)
	}
	if err != nil || len(items) == 0 {
		return r, err
	}
	return r, intake.CommitAlone(ctx, items, s.Now)
}
