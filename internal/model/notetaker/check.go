package notetaker

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
)

// Limits on what a model may write, in characters.
const (
	maxNoteLength    = 800
	maxNowLength     = 800
	maxSummaryLength = 200
)

// statement is a text of the model's after its check.
type statement struct {
	text  string
	ids   []string // of the reports that it rests on
	fault string   // "" if it passed
}

func (s statement) isGood() bool { return s.text != "" && s.fault == "" }

// rule is how one kind of text is checked.
type rule struct {
	lookUp func(string, []verify.CitedText) []verify.Miss
	page   verify.CitedText
	limit  int
}

// noteRule lets a note compare its news with what the page's notes knew.
func noteRule(page Page) rule {
	earlier := verify.CitedText{Text: notesText(page), IsEarlier: true}
	return rule{lookUp: verify.Check, page: earlier, limit: maxNoteLength}
}

// standingRule is for a Now or a summary, which may repeat anything that the page says.
func standingRule(page Page, limit int) rule {
	whole := verify.CitedText{ID: "the page"}
	whole.Text = strings.Join([]string{notesText(page), page.Summary, page.Now}, ".\n")
	return rule{lookUp: verify.CheckSummary, page: whole, limit: limit}
}

func notesText(page Page) string {
	known := page.Name
	for _, note := range page.Notes {
		known += ".\n" + note.Date + ": " + note.Text
	}
	return known
}

// check looks a text up in the page and the reports that it cites. A related report that
// has what those lack is cited too: the model has read it, and only forgot its id.
func (r rule) check(written string, cited, related []Report) statement {
	plain := plainText(written, sourcesOf(slices.Concat(cited, related)))
	missesIn := func(reports []Report) []verify.Miss {
		return r.lookUp(prose.Escape(plain), append(sourcesOf(reports), r.page))
	}
	misses := missesIn(cited)
	for _, report := range related {
		if len(misses) == 0 {
			break
		}
		more := append(slices.Clone(cited), report)
		if fewer := missesIn(more); len(fewer) < len(misses) {
			cited, misses = more, fewer
		}
	}

	var faults []string
	for _, miss := range misses {
		faults = append(faults, miss.Message())
	}
	if utf8.RuneCountInString(plain) > r.limit {
		faults = append(faults, fmt.Sprintf("it is longer than %d characters", r.limit))
	}
	return statement{text: plain, ids: idsOf(cited), fault: strings.Join(faults, "; ")}
}
