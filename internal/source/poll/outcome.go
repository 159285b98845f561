package poll

import (
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// Turn says whether a source got its chance in a round.
type Turn int

// The turns.
const (
	LeftAlone Turn = iota // on purpose: it is gone, resting or rate-limited
	Missed                // the deadline or its host's rate limit came first
	Taken
)

// Outcome is how far one source got.
type Outcome struct {
	*FeedSource
	Turn Turn
	Err  error // nil when the feed was reached and read

	Reply     Reply
	Verified  bool       // it was asked for without its validators
	Read      *feed.Feed // without its items; nil when no new document was read
	layout    string     // of that document
	startedAt time.Time
	// behindOthers says that it ran into the deadline after its domain had answered feeds that went before it.
	behindOthers bool
}

// Reply is what we keep of a server's answer.
type Reply struct {
	Validators web.Validators
	MovedTo    string
	MaxAge     time.Duration
	Private    bool
}

// noteRead keeps all of a document but its items, which need not stay in memory.
func (o *Outcome) noteRead(document Document) {
	o.Read = new(*document.Feed)
	o.Read.Items = nil
	o.layout = document.Layout
	if document.hasNewLayout() && o.readsAsBefore() && document.Layout != "" {
		o.Read.Warnings = append(o.Read.Warnings, newLayoutWarning)
	}
}
