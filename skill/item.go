package skill

import (
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// excerptLength is in characters.
const excerptLength = 500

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

	citedAs string // the address by which a page would cite it
}

// newItem returns the fields of an item that need no reading of its text or of the vault.
func (w *workspace) newItem(item *state.Item) Item {
	return Item{
		ID:        item.ID,
		Feed:      w.feedNameOf(item),
		FeedID:    item.Feed,
		Title:     item.Title,
		Link:      item.Link,
		Published: optionalTime(item.Published),
		Enclosure: item.Enclosure,
		Comments:  item.Comments,
		citedAs:   citedAs(item),
	}
}

func optionalTime(moment time.Time) *time.Time {
	if moment.IsZero() {
		return nil
	}
	return new(moment.Truncate(time.Second))
}

// findItems returns archived items in the order of their ids.
func (w *workspace) findItems(ids []string) ([]*state.Item, error) {
	items := make([]*state.Item, len(ids))
	var unknown []string
	for i, id := range ids {
		item, err := w.db.Item(id)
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
