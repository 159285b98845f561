package skill

import (
	"context"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
)

// workspace is a skill with its files open, for the length of one operation.
type workspace struct {
	*Skill
	perFeed
	db      *state.DB
	list    *state.FeedList
	cursors *state.Cursors
	// cursorsCorrupt is set until a poll has set a corrupt state.json aside.
	cursorsCorrupt bool
	sources        map[string]*poll.Source // by feed id, made when first needed
}

// inWorkspace opens the files, runs an operation and closes them.
// If the database proves damaged, the operation runs again on a new one.
func inWorkspace[Result any](
	ctx context.Context, s *Skill, operation func(*workspace) (Result, error),
) (result Result, err error) {
	err = s.store().Use(ctx, func(db *state.DB) error {
		w := &workspace{Skill: s, db: db}
		if err := w.continueMigration(ctx); err != nil {
			return err
		}
		if err := w.load(); err != nil {
			return err
		}
		result, err = operation(w)
		if w.cursorsCorrupt {
			s.Warn("state.json is corrupt; the next fetch sets it aside")
		}
		return err
	})
	return result, err
}

// continueMigration keeps to the deadline also in an operation that has none of its own.
func (w *workspace) continueMigration(ctx context.Context) error {
	ctx, cancel := withDeadline(ctx, w.Settings.Deadline)
	defer cancel()
	return w.db.ContinueMigration(ctx)
}

// load reads feeds.txt, the stored headers and state.json.
func (w *workspace) load() error {
	list, err := w.store().FeedList()
	if err != nil {
		return err
	}
	w.list = list
	w.perFeed = w.loadPerFeed()
	w.cursors, w.cursorsCorrupt, err = w.db.Cursors()
	return err
}

// editCursors changes state.json, and makes the workspace see the change.
func (w *workspace) editCursors(ctx context.Context, edit func(*state.Cursors)) error {
	cursors, err := w.db.EditCursors(ctx, edit)
	if err != nil {
		return err
	}
	w.cursors = cursors
	w.cursorsCorrupt = false
	w.sources = nil
	return nil
}

// warnOfFeedList tells of the lines of feeds.txt that cannot be used.
func (w *workspace) warnOfFeedList() { w.warnOfSome(w.list.Problems, "more line") }

// errNoFeeds is the error for an operation that has no feed to poll.
func (w *workspace) errNoFeeds() error {
	if len(w.list.Feeds) > 0 {
		return fmt.Errorf("%w in %s", ErrAllDisabled, w.store().FeedListPath())
	}
	return fmt.Errorf("%w in %s", ErrNoFeeds, w.store().FeedListPath())
}
