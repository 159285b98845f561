// Package ingest does a whole heartbeat with no agent: it polls, records what matters and acknowledges.
package ingest

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// callTimeout allows for a local model that reads eight articles.
const callTimeout = 3 * time.Minute

// ErrNothingJudged is the failure of a run that had items, and judged none of them.
var ErrNothingJudged = errors.New("no item could be judged")

// Request asks for a whole heartbeat.
type Request struct {
	Fetch  skill.FetchRequest
	DryRun bool // poll and ask the model, but write no page and acknowledge nothing
	// Deadline is for the whole run, or 0. The poll and the reading of articles keep to the setting too.
	Deadline config.Seconds
}

// Result is what a heartbeat did. Its counts are of items.
type Result struct {
	Pages    []vault.Result `json:"-"` // one for each page
	DryRun   bool           `json:"dry_run"`
	Recorded int            `json:"recorded"`
	Skipped  int            `json:"skipped"`
	Waiting  int            `json:"waiting"`
	// Headlines counts the notes that gave way to a headline, for a figure that their sources lack.
	Headlines int `json:"headlines"`
	// Deferred counts the stories that wait for a later run to start their pages.
	Deferred int `json:"deferred"`
	// FollowsNothing says that there is neither a model nor an interest with a page.
	FollowsNothing bool `json:"-"`

	Model    string          `json:"model,omitempty"`
	Usage    llm.Usage       `json:"usage"`
	Change   string          `json:"change,omitempty"` // what to undo to take the run back
	Problems []skill.Problem `json:"errors"`
	// Failure is set when the run could do nothing of what there was to do.
	Failure error `json:"-"`
}

// ingestion is one run.
type ingestion struct {
	*skill.Workspace
	Result
	model   *llm.Client // nil for a run with no model
	triaged *triage.Result
	pages   skill.KnownPages
	run     vault.Run

	picks         []*state.Pick   // those that are not yet recorded
	pickedEarlier map[string]bool // the ids of the items that earlier runs picked
	newPages      []string        // that the model has started in this run
	failures      []error
	compared      *state.Followed // nil unless this run moves it on
}

// Run polls, records what matters on vault pages, and acknowledges what it has judged. With a model that
// the owner has named, the model judges. With none, each interest that has a page gets its stories' headlines.
func Run(ctx context.Context, s *skill.Skill, request Request) (Result, error) {
	ctx, cancel := skill.WithDeadline(ctx, request.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (Result, error) { return RunIn(ctx, w, request) })
}

// RunIn is Run in a workspace that is open.
func RunIn(ctx context.Context, w *skill.Workspace, request Request) (Result, error) {
	unlock, err := w.Store.LockIngest(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	in := &ingestion{Workspace: w, run: vault.NewRun("ingest")}
	in.DryRun = request.DryRun
	in.model, err = w.Core.ModelClient(llm.Use{Vault: true, Private: true}, callTimeout)
	if err != nil {
		w.Warn.Printf("%v; ingesting without it", err)
	}
	if in.model != nil {
		// From here on "writable" means under agent/, both for what the model is shown and for what it changes.
		confined := *w.Core
		confined.Settings.VaultWritable = nil
		w.Core = &confined
		w.Vault.Writable = nil
	}
	if err := in.begin(ctx, request.Fetch); err != nil {
		return Result{}, err
	}

	// What an earlier run left is done first, and apart, so that its questions are the ones that the cache has.
	if err := in.recordPicks(ctx, in.selectedPicks()); err != nil {
		return Result{}, err
	}
	earlier := len(in.picks)
	if in.model == nil {
		err = in.followInterests(ctx)
	} else {
		err = in.pickWithModel(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if err := in.saveCompared(ctx); err != nil {
		return Result{}, err
	}
	if err := in.recordPicks(ctx, slices.Clone(in.picks[earlier:])); err != nil {
		return Result{}, err
	}
	return in.finish(), nil
}

func (in *ingestion) begin(ctx context.Context, request skill.FetchRequest) (err error) {
	polling, cancel := skill.WithDeadline(ctx, in.Settings.Deadline)
	defer cancel()
	choose, err := in.chooseUncompared(request)
	if err != nil {
		return err
	}
	in.triaged, err = triage.RunIn(polling, in.Workspace, request, choose)
	if err != nil {
		return err
	}
	if in.triaged.Total > 0 {
		// Without the pages, none of the owner's could be told from a new one.
		catalog, err := in.Vault.Catalog()
		if err != nil {
			return err
		}
		in.pages = skill.KnownPages{Catalog: catalog, All: catalog.Pages}
	}
	in.picks, err = in.DB.Picks()
	in.pickedEarlier = map[string]bool{}
	for _, pick := range in.picks {
		for _, id := range pick.IDs {
			in.pickedEarlier[id] = true
		}
	}
	return err
}

// selectedPicks returns the picks that have an item in the feeds that this run is for.
func (in *ingestion) selectedPicks() []*state.Pick {
	isSelected := func(id string) bool { return len(in.triaged.Queue.News[id]) > 0 }
	return slices.DeleteFunc(slices.Clone(in.picks), func(pick *state.Pick) bool {
		return !slices.ContainsFunc(pick.IDs, isSelected)
	})
}

func (in *ingestion) finish() Result {
	in.Problems = in.triaged.Problems
	in.Waiting = max(0, in.triaged.Total-in.Recorded-in.Skipped)
	if in.model != nil {
		in.Model = in.model.Endpoint().Model
		in.Usage = in.model.Usage()
	}

	var causes []string
	for _, failure := range in.failures {
		causes = append(causes, failure.Error()+"; what was not judged stays queued")
	}
	slices.Sort(causes)
	causes = slices.Compact(causes)
	switch {
	case in.triaged.Unreachable:
		in.Failure = skill.ErrUnreachable
	case len(causes) > 0 && in.Recorded+in.Skipped == 0:
		in.Failure = ErrNothingJudged
	}
	in.Warn.Some(causes, "more failure")
	return in.Result
}

// save stores the picks, and acknowledges the news that has been dealt with, in one step.
func (in *ingestion) save(ctx context.Context, done []int64) error {
	if in.DryRun {
		return nil
	}
	// What has been paid for or written is saved even past the deadline.
	return in.DB.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error {
		if _, err := tx.Dequeue(done, state.OutcomeAcked, in.Now()); err != nil {
			return err
		}
		return tx.SavePicks(in.picks)
	})
}

// isPicked reports whether an earlier run has picked any of these items.
func (in *ingestion) isPicked(items []skill.Item) bool {
	return slices.ContainsFunc(items, func(item skill.Item) bool { return in.pickedEarlier[item.ID] })
}

func (in *ingestion) newPick(page string, items []skill.Item) *state.Pick {
	pick := &state.Pick{Page: page, Positions: in.triaged.Batch(items).Positions}
	for _, item := range items {
		pick.IDs = append(pick.IDs, item.ID)
	}
	return pick
}

// companionSuffix ends the name of the page that takes the notes on a page of the owner's.
const companionSuffix = " news"

// pageFor returns the page that takes the notes on a topic. One that does not exist yet has no Path.
// Notes on a page of the owner's go to its companion, which is started if need be.
func (in *ingestion) pageFor(topic string) vault.PageInfo {
	for {
		if page := in.pages.Named(topic); page != nil {
			return *page
		}
		topic += companionSuffix
	}
}
