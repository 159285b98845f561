package recall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// passageLength is in characters.
const passageLength = 360

// Evidence is a note, and what it rests on.
type Evidence struct {
	vault.Note
	Page    string    `json:"page"`
	Sources []Support `json:"sources"`
	// Outlets names those who told the same at the time, cited or not.
	Outlets []string `json:"outlets"`
}

// Support is one source of a note. One that is not in the archive has no ID and no passage.
type Support struct {
	ID      string `json:"id,omitempty"`
	Outlet  string `json:"outlet"`
	Title   string `json:"title,omitempty"`
	Link    string `json:"link,omitempty"`
	Passage string `json:"passage,omitempty"` // the stretch of its text that has most of the note's words
}

// IsNote reports whether an id is that of a note, and not of an item, which is longer.
func IsNote(id string) bool { return len(vault.BareID(id)) == vault.NoteIDLength }

// ShowNotes answers "how do we know?" for each of some notes.
func ShowNotes(ctx context.Context, s *skill.Skill, ids []string) ([]Evidence, error) {
	if slices.ContainsFunc(ids, func(id string) bool { return !IsNote(id) }) {
		return nil, skill.Usagef("show notes and items in separate commands; a note's id has 6 characters")
	}
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]Evidence, error) {
		var all []Evidence
		for _, id := range ids {
			note, err := w.Vault.FindNote(id)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", prose.Clean(id), err)
			}
			evidence, err := evidenceFor(w, note)
			if err != nil {
				return nil, err
			}
			all = append(all, evidence)
		}
		return all, nil
	})
}

func evidenceFor(w *skill.Workspace, note vault.FoundNote) (Evidence, error) {
	evidence := Evidence{Note: note.Note, Page: note.Page, Sources: []Support{}, Outlets: []string{}}
	items, unstored, err := sourcesOf(w, note)
	if err != nil {
		return evidence, err
	}
	// Only the words are asked for. A note's quotes and dashes are no query syntax.
	query := text.ParseQuery(strings.Join(text.Words(vault.PlainText(note.Text)), " "))
	for _, item := range items {
		body, err := w.DB.Texts.Searched(item)
		if err != nil {
			return evidence, err
		}
		outlet := w.Feeds.NameOf(item)
		evidence.Sources = append(evidence.Sources, Support{
			ID: item.ID, Outlet: outlet, Title: item.Title, Link: link.WithoutTracking(item.Link),
			Passage: query.Snippet(body, passageLength),
		})
		evidence.Outlets = sets.AppendNew(evidence.Outlets, outlet)
		others, err := w.Grouper.SameStory(item)
		if err != nil {
			return evidence, err
		}
		for _, other := range agreeingWith(item, others) {
			evidence.Outlets = sets.AppendNew(evidence.Outlets, w.Feeds.NameOf(other))
		}
	}
	for _, citation := range unstored {
		evidence.Sources = append(evidence.Sources, Support{Outlet: citation.Label, Link: citation.URL})
	}
	return evidence, nil
}

// agreeingWith returns the reports that bear an item out. A story can run for days, and its reports can disagree.
func agreeingWith(item *state.Item, others []*state.Item) []*state.Item {
	reports := []*state.Item{item}
	for _, other := range others {
		if other.When().Sub(item.When()).Abs() <= retellingTime {
			reports = append(reports, other)
		}
	}
	majority, minority := grouping.SplitSides(reports)
	if slices.Contains(minority, item) {
		return minority
	}
	return majority
}

// sourcesOf returns the archived items that a note cites, and its citations that have none.
func sourcesOf(w *skill.Workspace, note vault.FoundNote) (items []*state.Item, unstored []vault.Citation, err error) {
	for _, id := range note.Items {
		item, err := w.DB.Items.ByID(id)
		if err != nil {
			return nil, nil, err
		}
		if item != nil {
			items = append(items, item)
		}
	}
	for _, citation := range note.Citations {
		isCited := func(item *state.Item) bool { return link.Canonical(item.Link) == link.Canonical(citation.URL) }
		if slices.ContainsFunc(items, isCited) {
			continue
		}
		// The log may be lost, or be another workspace's.
		var item *state.Item
		if citation.URL != "" {
			item, err = w.OnlyItemAt(citation.URL)
			if err != nil {
				return nil, nil, err
			}
		}
		if item != nil {
			items = append(items, item)
		} else {
			unstored = append(unstored, citation)
		}
	}
	return items, unstored, nil
}
