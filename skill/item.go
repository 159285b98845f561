package skill

import (
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// ExcerptLength is in characters.
const ExcerptLength = 500

// Item is an item as the agent gets it. Its strings are plain text, and are escaped where they are printed.
type Item struct {
	ID          string       `json:"id"`
	Feed        string       `json:"feed"`
	FeedID      string       `json:"feed_id"`
	Title       string       `json:"title"`
	Link        string       `json:"link"`
	Published   *time.Time   `json:"published"`
	Excerpt     string       `json:"excerpt"`
	Enclosure   string       `json:"enclosure,omitempty"`
	Comments    string       `json:"comments,omitempty"`
	AlsoIn      []state.Copy `json:"also_in,omitzero"`
	DuplicateOf *state.Copy  `json:"duplicate_of,omitempty"` // a copy that was printed before
	Pages       []string     `json:"pages,omitzero"`
	RecordedIn  []string     `json:"recorded_in,omitzero"`

	// Opening is how the text begins. It is there also when no excerpt is to be printed.
	Opening string `json:"-"`
	// Updated says that the item was seen before and has changed. Its excerpt then begins at the change.
	Updated bool `json:"-"`

	CitedAs string `json:"-"` // the address by which a page would cite it
}

// NewItem returns the fields of an item that need no reading of its text or of the vault.
func (f *Feeds) NewItem(item *state.Item) Item {
	return Item{
		ID:        item.ID,
		Feed:      f.NameOf(item),
		FeedID:    item.Feed,
		Title:     item.Title,
		Link:      item.Link,
		Published: OptionalTime(item.Published),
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

// FindItems returns archived items in the order of their ids.
func (w *Workspace) FindItems(ids []string) ([]*state.Item, error) {
	items := make([]*state.Item, len(ids))
	var unknown []string
	for i, id := range ids {
		item, err := w.DB.Item(id)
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
