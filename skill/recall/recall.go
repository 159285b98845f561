// Package recall answers the owner's questions from the vault and the archive. It needs no model and no network.
package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Request is a question. With neither a subject nor a period it asks for the overview.
type Request struct {
	Subject string // a page, an interest or a search query
	Since   string // a duration, or "all"
	From    int    // the first topic or page of a long answer
}

// Answer is what is known of a subject or a period, or else the overview.
type Answer struct {
	Request Request
	Since   string // the first day of the period, or ""
	Topics  []Topic
	// IsOverview says that Pages is the answer.
	IsOverview bool
	Pages      []PageState
}

// Topic is one part of an answer: what the notes say of a subject, and what they leave out.
// One with no Name is the stories that belong to no other.
type Topic struct {
	Name    string `json:"name,omitempty"`
	Page    string `json:"page,omitempty"` // "" if the subject has none
	Now     string `json:"now,omitempty"`  // Markdown
	NowDate string `json:"now_date,omitempty"`
	// NowInDoubt says that Now may rest on a note that was taken back, or on an item that has changed.
	NowInDoubt bool `json:"now_in_doubt,omitempty"`

	Notes   []vault.Note `json:"notes"`   // the newest first
	Stories []Unrecorded `json:"stories"` // likewise
	// InPassing says that no story is about the subject, and these only mention it.
	InPassing bool `json:"in_passing,omitempty"`

	// These count what was left out to keep the answer short.
	MoreNotes   int `json:"more_notes,omitempty"`
	MoreStories int `json:"more_stories,omitempty"`
}

func (t Topic) isEmpty() bool { return t.Now == "" && len(t.Notes)+len(t.Stories) == 0 }

// Unrecorded is a story that no note covers, as its leading report tells it.
type Unrecorded struct {
	skill.ShownItem
	Date    string `json:"date"`
	Outlets int    `json:"outlets"`
	Skipped bool   `json:"skipped,omitempty"` // the agent read of it, and recorded nothing
}

// librarian looks things up for one question.
type librarian struct {
	db        *state.DB
	feeds     *skill.Feeds
	grouper   grouping.Grouper
	vault     vault.Vault
	pages     skill.KnownPages
	interests []lists.Interest
	warn      skill.Warner
	// since is when the period begins. It is zero for any time.
	since time.Time
}

// newLibrarian returns one even with an error, which says what it must do without: the pages, the interests or both.
func newLibrarian(w *skill.Workspace) (*librarian, error) {
	interests, err := w.Core.Interests()
	l := &librarian{
		db: w.DB, feeds: w.Feeds, grouper: w.Grouper, vault: w.Vault, pages: w.Pages(),
		interests: interests, warn: w.Warn,
	}
	return l, errors.Join(l.pages.Err, err)
}

// Run answers a question from what is stored. It polls no feed and acknowledges nothing.
func Run(ctx context.Context, s *skill.Skill, request Request) (Answer, error) {
	request.Subject = prose.Clean(request.Subject)
	return skill.Operate(ctx, s, request, answer)
}

func answer(ctx context.Context, w *skill.Workspace, request Request) (Answer, error) {
	window, err := skill.TypedWindow{Since: request.Since}.At(w.Now())
	if err != nil {
		return Answer{}, err
	}
	l, err := readyToSearch(ctx, w, window.Start)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Request: request, Since: l.firstDay()}
	switch {
	case request.Subject != "":
		answer.Topics, err = l.tellOf(request.Subject)
	case request.Since != "":
		answer.Topics, err = l.tellOfPeriod(max(request.From, 0))
	default:
		answer.IsOverview = true
		answer.Pages, err = l.overview(request.From, PagesAtOnce)
		if err == nil && request.From == 0 {
			KeepIndex(ctx, w)
		}
	}
	l.markDoubts(answer.Topics)
	return answer, err
}

// readyToSearch returns a librarian for the period since a time, whose items it has made searchable.
func readyToSearch(ctx context.Context, w *skill.Workspace, since time.Time) (*librarian, error) {
	if err := search.CatchUpIndex(ctx, w, state.Among{Since: since}); err != nil {
		return nil, err
	}
	l, err := newLibrarian(w)
	if err != nil {
		return nil, err
	}
	l.since = since
	isGone, err := l.pages.AreMissing(w.DB)
	if isGone {
		w.Warn.Printf("the vault %s is not there, so this answer has none of its notes", w.Vault.Dir)
	}
	return l, err
}

// doubted says, by the names of some pages, whether each one's Now is in doubt. The answer can do without that.
func (l *librarian) doubted(pages []string) map[string]bool {
	if len(pages) == 0 {
		return nil
	}
	changed, archiveErr := l.db.History.ChangedCited()
	inDoubt, vaultErr := l.vault.NowsInDoubt(l.pages.Catalog, pages, changed)
	if err := cmp.Or(archiveErr, vaultErr); err != nil {
		l.warn.Printf("cannot tell whether a Now is in doubt: %v", err)
	}
	return inDoubt
}

func (l *librarian) markDoubts(topics []Topic) {
	var pages []string
	for _, topic := range topics {
		if topic.Now != "" {
			pages = append(pages, topic.Page)
		}
	}
	inDoubt := l.doubted(pages)
	for i, topic := range topics {
		topics[i].NowInDoubt = topic.Now != "" && inDoubt[topic.Page]
	}
}

// firstDay returns the first day of the period. With no period it is "", which sorts before every date.
func (l *librarian) firstDay() string {
	if l.since.IsZero() {
		return ""
	}
	return dayOf(l.since)
}

// dayOf gives a day as notes are dated.
func dayOf(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }

// notedPages returns our pages whose last note is of the period, the latest first.
func (l *librarian) notedPages() []vault.PageInfo {
	firstDay := l.firstDay()
	var pages []vault.PageInfo
	for _, page := range l.pages.All {
		if page.Writable && page.LastNoted >= firstDay {
			pages = append(pages, page)
		}
	}
	slices.SortStableFunc(pages, func(a, b vault.PageInfo) int { return strings.Compare(b.LastNoted, a.LastNoted) })
	return pages
}
