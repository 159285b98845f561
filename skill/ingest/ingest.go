// Package ingest does a whole heartbeat with no agent: it polls, records what matters and acknowledges.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/vault"
)

// callTimeout allows for a local model that reads ten articles.
const callTimeout = 3 * time.Minute

// ErrNothingJudged is the failure of a run that had items, and judged none of them.
var ErrNothingJudged = errors.New("no item could be judged")

// Request asks for a whole heartbeat.
type Request struct {
	Fetch  queue.Request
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
	// Headlines counts the notes that gave way to a headline, for saying what their sources do not.
	Headlines int `json:"headlines"`
	// Deferred counts the stories that wait for a later run to start their pages.
	Deferred int `json:"deferred"`
	// SkippedAfterReading has an id for each story that the model picked, and then found nothing in.
	SkippedAfterReading []string `json:"skipped_after_reading,omitempty"`
	// Remarks tell, in plain text, of all else that the model wrote and that is on no page.
	Remarks []string `json:"remarks,omitempty"`
	// FollowsNothing says that there is neither a model nor an interest with a page.
	FollowsNothing bool `json:"-"`

	Model    string          `json:"model,omitempty"`
	Usage    llm.Usage       `json:"usage"`
	Change   string          `json:"change,omitempty"` // what to undo to take the run back
	Problems []skill.Problem `json:"errors"`
	// Failure is set when the run could do nothing of what there was to do, or had to stop.
	Failure error `json:"-"`

	setbacks []string // each left some items queued, and the run went on
}

// Run polls, records what matters on vault pages, and acknowledges what it has judged. With a model that
// the owner has named, the model judges. With none, each interest that has a page gets its stories' headlines.
//
// Nothing is kept between runs but the queue and the pages. What a run does not finish stays queued.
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

	client, err := w.Core.ModelClient(llm.Use{Vault: true, Private: true}, callTimeout)
	if err != nil {
		w.Warn.Printf("%v; ingesting without it", err)
	}
	result := &Result{DryRun: request.DryRun}
	if client == nil {
		err = runWithoutModel(ctx, w, request, result)
	} else {
		err = runWithModel(ctx, w, client, request, result)
	}
	if err != nil && result.Change == "" {
		return Result{}, err
	}

	// Once a page has changed, even a run that broke off must say how to take that back.
	result.Failure = cmp.Or(err, result.Failure)
	result.Waiting = max(0, result.Waiting-result.Recorded-result.Skipped)
	if len(result.setbacks) > 0 && result.Waiting > 0 && result.Recorded+result.Skipped == 0 {
		result.Failure = cmp.Or(result.Failure, ErrNothingJudged)
	}
	w.Warn.Some(result.setbacks, "more failure")
	return *result, nil
}

func runWithoutModel(ctx context.Context, w *skill.Workspace, request Request, result *Result) error {
	follower := &follower{choose: triage.ChooseLatest}
	isNarrowed := len(request.Fetch.Feeds) > 0 || cmp.Or(request.Fetch.MaxPerFeed, w.Settings.MaxPerFeed) > 0
	if !isNarrowed {
		if err := follower.resume(w.DB); err != nil {
			return err
		}
	}
	triaged, recorder, err := begin(ctx, w, request, follower.choose, result)
	if err != nil {
		return err
	}
	result.FollowsNothing = !slices.ContainsFunc(triaged.Interests, hasPage)
	if len(triaged.Stories) == 0 {
		return nil
	}
	return follower.follow(ctx, recorder, triaged.Stories)
}

// runWithModel leaves only agent/ writable. That bounds both what the model is shown and what it changes.
func runWithModel(ctx context.Context, w *skill.Workspace, client *llm.Client, request Request, result *Result) error {
	agentOnly := w.Vault
	agentOnly.Writable = nil
	w.UseVault(agentOnly)
	result.Model = client.Endpoint().Model
	defer func() { result.Usage = client.Usage() }()

	model := notetaker.Notetaker{Client: client}
	if !request.DryRun {
		if err := addWords(ctx, model, w.Store, w.DB); err != nil {
			result.addSetback("finding words for the interests", err)
		}
	}
	triaged, recorder, err := begin(ctx, w, request, triage.ChooseLatest, result)
	if err != nil {
		return err
	}
	if triaged.Total == 0 {
		return nil
	}

	model.Owner = describeOwner(triaged.Interests, recorder.pages.All, w.Settings)
	editor := &editor{
		model:     model,
		recorder:  recorder,
		reader:    reader{db: w.DB, articles: w.Articles, sourceOf: w.SourceOf, deadline: w.Settings.Deadline},
		interests: triaged.Interests,
		progress:  w.Core.ShowProgress,
		warn:      w.Warn,
	}
	return editor.edit(ctx, triaged)
}

// begin polls and ranks the queue. If anything waits, it also reads the vault for the recorder.
func begin(
	ctx context.Context, w *skill.Workspace, request Request, choose triage.Chooser, result *Result,
) (*triage.Result, *recorder, error) {
	ctx, cancel := skill.WithDeadline(ctx, w.Settings.Deadline)
	defer cancel()
	triaged, err := triage.RunIn(ctx, w, request.Fetch, choose)
	if err != nil {
		return nil, nil, err
	}
	result.Problems = triaged.Problems
	result.Remarks = append(result.Remarks, remarksOnChanges(triaged.Changes)...)
	result.Waiting = triaged.Total
	if triaged.Unreachable {
		result.Failure = skill.ErrUnreachable
	}

	recorder := &recorder{
		db: w.DB, vault: w.Vault, sourceOf: w.SourceOf, now: w.Now, queue: triaged.Queue, result: result,
	}
	recorder.vault.Run = vault.NewRun("ingest")
	if triaged.Total == 0 {
		return triaged, recorder, nil
	}
	return triaged, recorder, recorder.readPages()
}

// addSetback notes a failure after which the run goes on. A cause is told once, however many steps it stops.
func (r *Result) addSetback(step string, err error) {
	ending := ": " + err.Error() + "; what was not judged stays queued"
	if !slices.ContainsFunc(r.setbacks, func(told string) bool { return strings.HasSuffix(told, ending) }) {
		r.setbacks = append(r.setbacks, step+ending)
	}
}

// addPage keeps one result for each page, however often the run wrote to it.
func (r *Result) addPage(written vault.Result) {
	if written.Action == vault.Unchanged && written.Remark == "" {
		return
	}
	r.Change = cmp.Or(r.Change, written.Change)
	at := slices.IndexFunc(r.Pages, func(other vault.Result) bool { return other.Path == written.Path })
	if at < 0 {
		r.Pages = append(r.Pages, written)
		return
	}
	page := &r.Pages[at]
	page.Added += written.Added
	page.Notes = append(page.Notes, written.Notes...)
	page.Marked = append(page.Marked, written.Marked...)
	page.Unverified = append(page.Unverified, written.Unverified...)
	if !strings.Contains(page.Remark, written.Remark) {
		page.Remark = strings.TrimPrefix(page.Remark+"; "+written.Remark, "; ")
	}
	page.Diff += written.Diff
}

// remarksOnChanges tells of each cited item that has changed, whatever the run then makes of it.
func remarksOnChanges(changes []skill.ShownItem) []string {
	var remarks []string
	for _, change := range changes {
		if len(change.RecordedIn) > 0 {
			remarks = append(remarks, fmt.Sprintf("Item %s, cited on %s, has changed from “%s” to “%s”.",
				change.ID, strings.Join(change.RecordedIn, ", "), change.Was, change.Excerpt))
		}
	}
	return remarks
}
