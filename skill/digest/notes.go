package digest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/vault"
)

const (
	maxNoteChars = 400
	maxCitations = 3
)

// period says which notes a digest has.
type period struct {
	recordedSince time.Time
	// A review also has the notes that are dated firstDay or later, whoever wrote them and whenever.
	isReview bool
	firstDay string // "" for a review of all time
}

func (p period) hasDay(day string) bool { return p.isReview && day != "" && day >= p.firstDay }

// notedPages returns the pages that gained something in the period: those of the owner's interests first,
// then the busiest. The log says what was recorded when, and the pages say how it reads today.
func (e *editor) notedPages(plan *plan) ([]document.NotedPage, error) {
	changes, err := e.vault.ChangedSince(plan.period.recordedSince)
	if err != nil {
		return nil, err
	}
	if len(changes) == 0 && !plan.period.isReview {
		return nil, nil
	}
	catalog := e.pages().Catalog
	if catalog == nil {
		return nil, e.pages().Err
	}
	changeOf := map[string]vault.PageChange{}
	for _, change := range changes {
		changeOf[change.Path] = change
	}

	var pages []document.NotedPage
	for _, info := range catalog.Pages {
		change, hasChanged := changeOf[info.Path]
		if !hasChanged && !plan.period.hasDay(info.LastNoted) {
			continue
		}
		if plan.isNarrowed && !plan.hasStoryOn(info.Name) {
			continue
		}
		notes, err := catalog.Notes(info)
		if err != nil {
			e.warn.Printf("the digest leaves out a page: %v", err)
			continue
		}
		page := plan.period.gainOf(notes, change)
		if len(page.Notes) > 0 || (change.Now != "" && page.Now != "") {
			pages = append(pages, page)
		}
	}

	isInterest := map[string]bool{}
	for _, interest := range plan.interests {
		if page, found := catalog.Find(interest.Page); found {
			isInterest[cmp.Or(page.Companion, page.Name)] = true
		}
	}
	slices.SortStableFunc(pages, func(a, b document.NotedPage) int {
		if isInterest[a.Page] == isInterest[b.Page] {
			return cmp.Or(len(b.Notes)-len(a.Notes), cmp.Compare(newestDay(b), newestDay(a)))
		}
		if isInterest[a.Page] {
			return -1
		}
		return 1
	})
	return pages, nil
}

// gainOf returns a page's notes of the period that still stand, and its Now unless that is from before.
func (p period) gainOf(page vault.PageNotes, change vault.PageChange) document.NotedPage {
	gain := document.NotedPage{Page: page.Page, Created: change.Created, Notes: []document.PageNote{}}
	if change.Now != "" || p.hasDay(page.NowDate) {
		gain.Now = shortened(page.Now)
	}
	wasRecorded := map[string]bool{}
	for _, note := range change.Notes {
		// What was added under another heading than the Timeline has no id, and only the log knows it.
		if note.ID == "" {
			gain.Notes = append(gain.Notes, pageNote(note))
			continue
		}
		wasRecorded[note.ID] = true
	}
	for _, note := range page.Notes {
		isInPeriod := wasRecorded[note.ID] || p.hasDay(note.Date)
		if isInPeriod && note.Status == "" {
			gain.Notes = append(gain.Notes, pageNote(note))
		}
	}
	return gain
}

func pageNote(note vault.Note) document.PageNote {
	sources := []document.SourceLink{}
	for _, citation := range note.Citations[:min(len(note.Citations), maxCitations)] {
		sources = append(sources, document.SourceLink{Feed: citation.Label, Link: citation.URL})
	}
	return document.PageNote{ID: note.ID, Date: note.Date, Text: shortened(note.Text), Sources: sources}
}

// shortened keeps a remark in brackets at the end, since that is where a note says that it is unverified.
func shortened(markdown string) string {
	text := vault.PlainText(markdown)
	remark := strings.LastIndex(text, " (")
	if remark < 0 || !strings.HasSuffix(text, ")") {
		return prose.Truncate(text, maxNoteChars)
	}
	return prose.Truncate(text[:remark], maxNoteChars) + " " + prose.Truncate(text[remark+1:], maxNoteChars)
}

func newestDay(page document.NotedPage) string {
	if len(page.Notes) == 0 {
		return ""
	}
	return page.Notes[0].Date
}
