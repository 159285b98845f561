package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// sheet is the output of one fetch or backfill.
type sheet struct {
	Items   []*card   `json:"items"`
	Waiting int       `json:"waiting"`
	Errors  []Problem `json:"errors"`
	state.Counts
	Notes []string `json:"notes,omitempty"`
	Batch string   `json:"batch,omitempty"`
	Next  string   `json:"next,omitempty"` // the command to run now

	empty string // what is printed for no items
}

func waitingPhrase(count int) string {
	if count == 1 {
		return "1 more item waits."
	}
	return fmt.Sprintf("%d more items wait.", count)
}

func (p *sheet) render(asJSON bool) string {
	if asJSON {
		return jsonLine(p)
	}
	var out strings.Builder
	for i, c := range p.Items {
		if i == 0 || c.FeedID != p.Items[i-1].FeedID {
			out.WriteString(heading(c))
		}
		out.WriteString(c.markdown())
	}
	if len(p.Items) == 0 {
		out.WriteString(p.empty + "\n")
	}
	for _, note := range p.Notes {
		out.WriteString(note + "\n")
	}
	if p.Waiting > 0 {
		out.WriteString(waitingPhrase(p.Waiting) + " ")
	}
	if p.Batch != "" {
		out.WriteString("When these are handled, run: " + p.Next)
	} else if p.Next != "" {
		out.WriteString("Next: " + p.Next)
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}

func heading(c *card) string { return "## " + prose.Escape(c.Feed) + "\n\n" }

// budget adds up the size of cards as they will be printed.
type budget struct {
	out    Output
	left   int
	headed map[string]bool
}

func (b *budget) take(c *card) bool {
	if b.out.MaxBytes == 0 {
		return true
	}
	size := len(c.markdown())
	if b.out.JSON {
		size = len(jsonLine(c))
	} else if !b.headed[c.FeedID] {
		size += len(heading(c))
	}
	if size > b.left {
		return false
	}
	b.left, b.headed[c.FeedID] = b.left-size, true
	return true
}

// fit returns how many of the leading cards fit. The first is shrunk if need be, so that every run makes progress.
func (b budget) fit(count int, load func(i int) (*card, error)) ([]*card, error) {
	b.headed = map[string]bool{}
	cards := []*card{}
	for i := range count {
		c, err := load(i)
		if err != nil {
			return nil, err
		}
		for !b.take(c) {
			if i > 0 {
				return cards, nil
			}
			if !c.shrink() {
				return nil, errBudgetTooSmall(b.out)
			}
		}
		cards = append(cards, c)
	}
	return cards, nil
}

// fill puts the longest beginning of plan that fits on the sheet, and returns its length.
// The sheet comes in with a closing line at least as long as the real one will be.
func (s *Skill) fill(p *sheet, in scope, plan []*story, brief bool, out Output) (int, error) {
	for out.JSON && out.MaxBytes > 0 && len(jsonLine(p.Errors)) > out.MaxBytes/4 && len(p.Errors) > 0 {
		p.Errors = p.Errors[:len(p.Errors)/2] // the warnings count them all
	}
	archive := s.store().Archive()
	defer archive.Close()
	room := budget{out: out, left: out.MaxBytes - len(p.render(out.JSON))}
	cards, err := room.fit(len(plan), func(i int) (*card, error) {
		c, _, err := loadCard(in, archive, plan[i], brief)
		return c, err
	})
	if err == nil && s.addHints(cards) {
		cards, err = room.fit(len(cards), func(i int) (*card, error) { return cards[i], nil })
	}
	// One-line repeats lead their feed; under an item they would read as part of it.
	rank := func(c *card) int {
		if c.story.repeat {
			return -1
		}
		return c.story.turn
	}
	slices.SortStableFunc(cards, func(a, b *card) int { return cmp.Or(a.story.feed-b.story.feed, rank(a)-rank(b)) })
	p.Items = cards
	return len(cards), err
}

// addHints relates cards to the vault, and reports whether any has grown.
func (s *Skill) addHints(cards []*card) bool {
	if len(cards) == 0 {
		return false
	}
	var mentions []vault.Mention
	var owners []*card
	for _, c := range cards {
		mentions, owners = append(mentions, vault.Mention{Title: c.Title, Text: c.text, URL: c.Link}), append(owners, c)
		for _, other := range c.AlsoIn {
			mentions, owners = append(mentions, vault.Mention{URL: other.Link}), append(owners, c)
		}
	}
	grown := false
	for i, hint := range s.vault().Hints(mentions) {
		c := owners[i]
		c.Pages = append(c.Pages, hint.Pages...)
		if len(c.RecordedIn) == 0 {
			c.RecordedIn = append(c.RecordedIn, hint.RecordedIn...)
		}
		grown = grown || len(hint.Pages)+len(hint.RecordedIn) > 0
	}
	return grown
}

// printedIDs lists the items on the sheet, copies included.
func (p *sheet) printedIDs() []string {
	var ids []string
	for _, c := range p.Items {
		ids = append(ids, c.ID)
		for _, other := range c.AlsoIn {
			ids = append(ids, other.ID)
		}
	}
	return ids
}
