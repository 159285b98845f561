package state

import (
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// Cursors is state.json: how far the polling of each feed has come.
type Cursors struct {
	Version int                  `json:"version"`
	Feeds   map[string]*Cursor   `json:"feeds"`           // by feed id
	Holds   map[string]time.Time `json:"holds,omitempty"` // domains that answered 429, and until when they rest
}

// Cursor is what we know of polling one feed.
type Cursor struct {
	URL   string `json:"url"`             // without its secrets
	Name  string `json:"name,omitempty"`  // the owner's, from feeds.txt
	Title string `json:"title,omitempty"` // the feed's own

	MovedTo   string        `json:"moved_to,omitempty"`  // by a permanent redirect, which we follow
	Announced string        `json:"announced,omitempty"` // a new address that the feed itself names
	Ended     bool          `json:"ended,omitempty"`     // the feed says that it will have no more items
	TTL       time.Duration `json:"ttl,omitempty"`

	// Validators stand for the document that was stored as this Revision of the feed's record.
	Validators web.Validators `json:"validators,omitzero"`
	Revision   int            `json:"revision,omitempty"`
	// Stuck is set while the server gives the same validators for different documents.
	Stuck bool `json:"stuck,omitempty"`

	FirstTried   time.Time `json:"first_tried,omitzero"`
	Changed      time.Time `json:"changed,omitzero"`  // when a whole document was last read
	Verified     time.Time `json:"verified,omitzero"` // when the feed was last asked for without its validators
	LastItem     time.Time `json:"last_item,omitzero"`
	Unsubscribed time.Time `json:"unsubscribed,omitzero"`

	Starred bool `json:"starred,omitempty"` // the validators stand for a document that was read as stars
	Private bool `json:"private,omitempty"` // the feed last answered from a private address

	Page *PageCursor `json:"page,omitempty"` // of a web page that has been asked for

	Failure *Failure `json:"failure,omitempty"`
	// Missed counts the polls in a row in which the feed did not get its turn. Higher goes first.
	Missed    int                `json:"missed,omitempty"`
	Inherited *novelty.Inherited `json:"inherited,omitempty"`
}

// Past returns what the rule for what is new needs to know of the cursor.
func (c *Cursor) Past() novelty.Past {
	return novelty.Past{FeedURL: c.URL, FirstTried: c.FirstTried, Changed: c.Changed, Inherited: c.Inherited}
}

// PageCursor is what we know of a web page beyond what we know of a feed.
type PageCursor struct {
	Asked    time.Time `json:"asked"`
	Selector string    `json:"selector,omitempty"` // that was in force then
	Layout   string    `json:"layout,omitempty"`   // stands for how its list was built when it last gave items
}

// Failure is an unbroken run of failed polls.
type Failure struct {
	Cause   string    `json:"cause"`
	Since   time.Time `json:"since"`
	Last    time.Time `json:"last"`
	Count   int       `json:"count"`
	Gone    bool      `json:"gone,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// NewCursors returns those of a workspace that has polled nothing.
func NewCursors() *Cursors {
	return &Cursors{Version: cursorVersion, Feeds: map[string]*Cursor{}, Holds: map[string]time.Time{}}
}

// Of returns a copy of a feed's cursor, which is empty for a feed that was never tried.
func (c *Cursors) Of(feedID string) Cursor {
	if cursor := c.Feeds[feedID]; cursor != nil {
		return *cursor
	}
	return Cursor{}
}

// Edit returns a feed's cursor, which it adds if need be.
func (c *Cursors) Edit(feedID string) *Cursor {
	if c.Feeds[feedID] == nil {
		c.Feeds[feedID] = &Cursor{}
	}
	return c.Feeds[feedID]
}

// Tidy forgets lapsed holds, and the cursors of feeds that were taken out of feeds.txt long before today.
func (c *Cursors) Tidy(list *lists.FeedList, now, today time.Time) {
	for domain, until := range c.Holds {
		if !until.After(now) {
			delete(c.Holds, domain)
		}
	}
	for id, cursor := range c.Feeds {
		switch {
		case list.Has(id):
			cursor.Unsubscribed = time.Time{}
		case cursor.Unsubscribed.IsZero():
			cursor.Unsubscribed = now
		case today.Sub(cursor.Unsubscribed) > forgetAfter:
			delete(c.Feeds, id)
		}
	}
}
