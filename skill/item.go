package skill

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
	"github.com/rss-ingest/rss-ingest/vault"
)

// ExcerptLength is in characters.
const ExcerptLength = 500

// ShownItem is an item as the agent gets it. Its strings are plain text, and are escaped where they are printed.
type ShownItem struct {
	ID          string       `json:"id"`
	Feed        string       `json:"feed"`
	FeedID      string       `json:"feed_id"`
	Title       string       `json:"title"`
	Link        string       `json:"link"`
	Published   *time.Time   `json:"published"`
	Excerpt     string       `json:"excerpt"`
	Wanted      bool         `json:"wanted,omitempty"` // the owner saved or starred it
	Enclosure   string       `json:"enclosure,omitempty"`
	Comments    string       `json:"comments,omitempty"`
	AlsoIn      []state.Copy `json:"also_in,omitzero"`
	DuplicateOf *state.Copy  `json:"duplicate_of,omitempty"` // a copy that was printed before
	Pages       []string     `json:"pages,omitzero"`
	RecordedIn  []string     `json:"recorded_in,omitzero"`
	Was         string       `json:"was,omitempty"` // what a changed item no longer says
	// NowInDoubt says that it has changed, and a page that cites it has a Now.
	NowInDoubt bool `json:"now_in_doubt,omitempty"`

	// Opening is how the text begins. It is there also when no excerpt is to be printed.
	Opening string `json:"-"`
	// Updated says that the item was seen before and has changed. Its excerpt then begins at the change.
	Updated bool `json:"-"`

	CitedAs string `json:"-"` // the address by which a page would cite it
}

// NewItem returns the fields of an item that need no reading of its text or of the vault.
func (f *Feeds) NewItem(item *state.Item) ShownItem {
	return ShownItem{
		ID:        item.ID,
		Feed:      f.NameOf(item),
		FeedID:    item.Feed,
		Title:     item.Title,
		Link:      item.Link,
		Published: OptionalTime(item.Published),
		Wanted:    item.Wanted,
		Enclosure: item.Enclosure,
		Comments:  item.Comments,
		CitedAs:   CitedAs(item),
	}
}

// OptionalTime returns nil for the zero time, and otherwise the time to the second.
func OptionalTime(moment time.Time) *time.Time {
	if moment.IsZero() {
		return nil
	}
	return new(moment.Truncate(time.Second))
}

// FindItems returns archived items in the order of their ids. The address of an item does for its id.
func (w *Workspace) FindItems(ids []string) ([]*state.Item, error) {
	items := make([]*state.Item, len(ids))
	var unknown []string
	for i, id := range ids {
		item, err := w.FindItem(id)
		if err != nil {
			return nil, err
		}
		if item == nil {
			unknown = append(unknown, prose.Truncate(prose.Clean(id), 40))
		}
		items[i] = item
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%w %s", ErrNoSuchItem, prose.Some(unknown, 10))
	}
	return items, nil
}

// FindItem returns nil for an unknown id. An address that leads to no item, or to several, is an error.
func (w *Workspace) FindItem(id string) (*state.Item, error) {
	address := discover.WithScheme(id)
	if !link.IsHTTP(address) {
		return w.DB.Items.ByID(id)
	}
	items, err := w.itemsAt(address)
	switch {
	case err != nil:
		return nil, err
	case len(items) == 0:
		return nil, NotStoredError{URL: w.Feeds.ShownAddress(address)}
	case len(items) > 1:
		var choices []string
		for _, item := range items {
			choices = append(choices, item.ID+" ("+prose.Escape(prose.Truncate(item.Title, 40))+")")
		}
		return nil, Usagef("several items have that address; use an id: %s", prose.Some(choices, 5))
	}
	return items[0], nil
}

// NotStoredError is the cause for an address that no item has. Saving it makes one.
type NotStoredError struct {
	URL string // without its secrets
}

func (e NotStoredError) Error() string { return "no item has the address " + e.URL }

// OnlyItemAt returns nil for an address that has no item, or that several share.
func (w *Workspace) OnlyItemAt(address string) (*state.Item, error) {
	items, err := w.itemsAt(address)
	if len(items) != 1 {
		return nil, err
	}
	return items[0], err
}

// itemsAt returns the item that an address stands for. It returns several where one feed gives different
// items the same link, as a podcast does whose episodes all lead to its home page.
func (w *Workspace) itemsAt(address string) ([]*state.Item, error) {
	// An entry of a changelog has a fragment of its own. Otherwise that is only a place in the page.
	page, _, _ := strings.Cut(address, "#")
	for _, address := range slices.Compact([]string{address, page}) {
		saved, err := w.DB.Items.ByKey(poll.SavedKey(address))
		if err != nil {
			return nil, err
		}
		if saved != nil {
			return []*state.Item{saved}, nil
		}
		for _, stored := range w.Feeds.StoredForms(address) {
			items, err := w.DB.Items.ByLink(stored)
			if err != nil {
				return nil, err
			}
			if isSharedLink(items) {
				return items, nil
			}
			if len(items) > 0 {
				return []*state.Item{poll.PreferredOf(items)}, nil
			}
		}
	}
	return nil, nil
}

func isSharedLink(items []*state.Item) bool {
	titles := map[string]string{} // by feed
	for _, item := range items {
		if title, found := titles[item.Feed]; found && title != item.Title {
			return true
		}
		titles[item.Feed] = item.Title
	}
	return false
}

// SourceOf returns an item as a source, with all the text that a note on it can draw on.
func (w *Workspace) SourceOf(item *state.Item) (vault.Source, error) {
	source := vault.Source{
		URL: item.Link, Title: citedTitle(item), Date: item.When().Format(time.DateOnly),
		Item: item.ID, Feed: item.Feed,
	}
	if name := w.Feeds.NameOf(item); !link.IsHTTP(name) {
		source.Outlet = name
	}
	body, article, err := w.DB.Texts.Both(item)
	if err != nil {
		return source, err
	}
	source.Text = strings.Join([]string{item.Title, prose.Text(body), prose.Text(article)}, ".\n")
	source.Credits = strings.Join([]string{w.Feeds.NameOf(item), item.Author}, "\n")
	if address, err := link.Parse(item.Link); err == nil {
		source.Credits += "\n" + address.Hostname()
	}
	if source.Title == "" {
		source.Title = prose.Excerpt(body, 80) // a post on Mastodon, say
	}
	previous, err := w.DB.Texts.Previous(item)
	if previous != (novelty.Version{}) {
		source.FormerText = previous.Title + ".\n" + prose.Text(previous.HTML)
	}
	return source, err
}
