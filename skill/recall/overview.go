package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

const (
	// PagesAtOnce is how many pages one overview lists.
	PagesAtOnce = 30
	// countedInIndex is for how many pages the index page counts stories.
	countedInIndex = 200
	nowLength      = 160 // characters
)

// PageState is how one of our pages stands.
type PageState struct {
	Page       string `json:"page"`
	Now        string `json:"now"` // plain text; the page's summary if it has no Now
	NowInDoubt bool   `json:"now_in_doubt,omitempty"`
	LastNote   string `json:"last_note,omitempty"`
	// Stories counts those on its topic that came after its last note. With AtLeast, not all were counted.
	Stories int  `json:"stories_since"`
	AtLeast bool `json:"at_least,omitempty"`
}

// Line is the state as a line of Markdown.
func (p PageState) Line() string {
	line := "- [[" + p.Page + "]]"
	if p.Now != "" {
		line += ": " + prose.Escape(p.Now)
	}
	facts := "no notes"
	if p.LastNote != "" {
		facts = "noted " + p.LastNote
	}
	if p.NowInDoubt {
		facts += "; Now in doubt"
	}
	switch {
	case p.Stories == 0:
	case p.AtLeast:
		facts += fmt.Sprintf("; %d+ stories since", p.Stories)
	case p.Stories == 1:
		facts += "; 1 story since"
	default:
		facts += fmt.Sprintf("; %d stories since", p.Stories)
	}
	return line + " (" + facts + ")\n"
}

// overview returns all of our pages, the last noted first.
// Only the count pages that begin at the place from get their Now and their count of stories.
func (l *librarian) overview(from, count int) ([]PageState, error) {
	pages := l.notedPages()
	states := make([]PageState, len(pages))
	for i, page := range pages {
		states[i] = PageState{Page: page.Name, LastNote: page.LastNoted}
	}
	from = min(max(from, 0), len(pages))
	chosen := pages[from:min(from+count, len(pages))]

	subjects := make([]*subject, len(chosen))
	names := make([]string, len(chosen))
	for i, page := range chosen {
		names[i] = page.Name
		subjects[i] = l.pageSubject(page)
		subjects[i].since, _ = time.Parse(time.DateOnly, page.LastNoted) // with no note, any time counts
	}
	if _, err := l.survey(subjects, nil); err != nil {
		return nil, err
	}
	inDoubt := l.doubted(names)
	for i, s := range subjects {
		states[from+i].NowInDoubt = inDoubt[names[i]]
		states[from+i].Now = prose.Truncate(vault.PlainText(cmp.Or(chosen[i].Now, chosen[i].Summary)), nowLength)
		states[from+i].Stories = s.countSinceLastNote()
		states[from+i].AtLeast = s.isCapped
	}
	return states, nil
}

// countSinceLastNote counts the stories that no note covers and that came after the page's last note.
// A note has a day and no time, so the last report of that day which a page cites stands for its time.
func (s *subject) countSinceLastNote() int {
	lastCited := s.since
	for _, h := range s.hits {
		for _, item := range h.cited {
			if item.When().After(lastCited) && dayOf(item.When()) == s.page.LastNoted {
				lastCited = item.When()
			}
		}
	}
	count := 0
	for _, e := range s.unrecorded(inOpening) {
		isLater := func(item *state.Item) bool { return !item.When().Before(lastCited) }
		if slices.ContainsFunc(e.uncovered, isLater) {
			count++
		}
	}
	return count
}

// KeepIndex writes the overview to the vault's index page, if the owner has digests kept there.
// A failure is a warning, as it must not cost the digest or the answer that it goes with.
func KeepIndex(ctx context.Context, w *skill.Workspace) {
	if !w.Settings.Digest.Vault {
		return
	}
	if err := writeIndex(ctx, w); err != nil {
		w.Warn.Printf("the index page is not written: %v", err)
	}
}

func writeIndex(ctx context.Context, w *skill.Workspace) error {
	l, err := readyToSearch(ctx, w, time.Time{})
	if err != nil {
		return err
	}
	states, err := l.overview(0, countedInIndex)
	if len(states) == 0 {
		return err
	}
	var page strings.Builder
	page.WriteString("# Index\n\n")
	for _, state := range states {
		page.WriteString(state.Line())
	}
	_, err = w.Vault.WriteIndex(context.WithoutCancel(ctx), page.String())
	return err
}
