package skill

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

const excerptLength = 500

// card is one item as the agent gets it. Its strings are plain text, escaped only by markdown.
type card struct {
	ID          string     `json:"id"`
	Feed        string     `json:"feed"`
	FeedID      string     `json:"feed_id"`
	Title       string     `json:"title"`
	Link        string     `json:"link"`
	Published   *time.Time `json:"published"`
	Excerpt     string     `json:"excerpt"`
	Enclosure   string     `json:"enclosure,omitempty"`
	Comments    string     `json:"comments,omitempty"`
	AlsoIn      []copyOf   `json:"also_in,omitzero"`
	DuplicateOf *copyOf    `json:"duplicate_of,omitempty"`
	Pages       []string   `json:"pages,omitzero"`
	RecordedIn  []string   `json:"recorded_in,omitzero"`

	story *story
	text  string // the excerpt, kept for vault hints when it is not printed
}

type copyOf = state.Pointer

func newCard(in scope, item *state.Item) *card {
	return &card{
		ID: item.ID, Feed: in.feedName(item), FeedID: item.Feed, Title: item.Title, Link: item.Link,
		Published: optionalTime(item.Published), Enclosure: item.Enclosure, Comments: item.Comments,
	}
}

func optionalTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second))
}

// loadItem stands in for an item whose archive file was deleted, so that it cannot block the queue.
func loadItem(archive *state.Archive, ref state.Ref) (*state.Item, error) {
	item, err := archive.Item(ref)
	if errors.Is(err, state.ErrMissing) {
		return &state.Item{ID: ref.ID, FeedName: "Missing from the archive", Title: "(its archive file was deleted or damaged; --since finds it while its feed lists it)"}, nil
	}
	return item, err
}

func loadCard(in scope, archive *state.Archive, next *story, brief bool) (c *card, html string, err error) {
	item, err := loadItem(archive, next.ref)
	if err != nil {
		return nil, "", err
	}
	c = newCard(in, item)
	c.story, c.AlsoIn, c.Pages, c.RecordedIn = next, []copyOf{}, []string{}, []string{}
	for _, ref := range next.copies {
		other, err := loadItem(archive, ref)
		if err != nil {
			return nil, "", err
		}
		c.AlsoIn = append(c.AlsoIn, copyOf{ID: other.ID, Feed: in.feedName(other), Link: other.Link})
	}
	if next.repeat {
		if c.DuplicateOf = item.First; item.First == nil || item.First.ID != next.ref.Story {
			c.DuplicateOf = &copyOf{ID: next.ref.Story}
		}
	}
	content, err := archive.Content(item)
	c.text = prose.Excerpt(content, excerptLength)
	if !brief {
		c.Excerpt = c.text
	}
	return c, content, err
}

// title gives an untitled post, as on Mastodon, its opening words when its excerpt is not shown.
func (c *card) title() string {
	if c.Title == "" && c.Excerpt == "" && c.text != "" {
		return prose.Escape(prose.Truncate(c.text, 80))
	}
	return prose.Escape(cmp.Or(c.Title, "(untitled)"))
}

func (c *card) dateAndLink() string {
	line := "(no date)"
	if c.Published != nil {
		line = c.Published.Format(time.DateOnly)
	}
	if target := prose.URL(c.Link); target != "" {
		line += " — " + target
	}
	return line
}

// line is the item in a list, such as search results.
func (c *card) line() string {
	return "- " + c.ID + " " + c.title() + " — " + prose.Escape(c.Feed) + ", " + c.dateAndLink() + "\n"
}

func (c *card) markdown() string {
	if first := c.DuplicateOf; first != nil {
		return "- same story as " + strings.TrimSpace(first.ID+" "+prose.NameAndURL(first.Feed, first.Link)) +
			": " + c.title() + ", " + c.dateAndLink() + " (id " + c.ID + ")\n\n"
	}
	var out strings.Builder
	field := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + value + "\n")
		}
	}
	out.WriteString("### " + c.title() + "\n")
	field("", c.dateAndLink())
	field("id: ", c.ID)
	field("enclosure: ", prose.URL(c.Enclosure))
	if c.Comments != c.Link {
		field("comments: ", prose.URL(c.Comments))
	}
	for _, other := range c.AlsoIn {
		field("also in: ", prose.NameAndURL(other.Feed, other.Link))
	}
	field("pages: ", wikiLinks(c.Pages))
	field("recorded in: ", wikiLinks(c.RecordedIn))
	if c.Excerpt != "" {
		out.WriteString("\n> " + prose.Escape(c.Excerpt) + "\n")
	}
	return out.String() + "\n"
}

// shrink makes a card that alone exceeds the budget smaller, and reports false when it cannot. show has the rest.
func (c *card) shrink() bool {
	switch {
	case c.Excerpt != "":
		c.Excerpt = ""
	case len(c.Title) > 200 || len(c.Pages)+len(c.RecordedIn)+len(c.Enclosure)+len(c.Comments) > 0:
		c.Title, c.Pages, c.RecordedIn, c.Enclosure, c.Comments = prose.Truncate(c.Title, 50), []string{}, []string{}, "", ""
	case len(c.AlsoIn) > 0: // the copies stay queued
		c.AlsoIn = []copyOf{}
	case c.Link != "":
		c.Link = ""
	default:
		return false
	}
	return true
}

func wikiLinks(pages []string) string {
	if len(pages) == 0 {
		return ""
	}
	return "[[" + strings.Join(pages, "]], [[") + "]]"
}
