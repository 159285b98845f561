package upgrade

import (
	"encoding/json"
	"errors"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// PythonCursors reads the state.json of the Python skill. That is replaced only by the first poll, so
// whoever has merely looked at the workspace can still go back.
func PythonCursors(data []byte) (*state.Cursors, error) {
	var old map[string]struct {
		LastPublished string   `json:"last_published"`
		SeenGUIDs     []string `json:"seen_guids"`
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	if old == nil {
		return nil, errors.New("not an object")
	}
	cursors := state.NewCursors()
	for address, cursor := range old {
		entry, err := lists.NewSubscription("", address)
		if err != nil {
			continue // it never was a feed that could be polled
		}
		inherited := &novelty.Inherited{LastPublished: date.Parse(cursor.LastPublished), Printed: cursor.SeenGUIDs}
		if other := cursors.Feeds[entry.ID]; other != nil { // the same feed under another spelling
			inherited.Printed = append(inherited.Printed, other.Inherited.Printed...)
			if other.Inherited.LastPublished.After(inherited.LastPublished) {
				inherited.LastPublished = other.Inherited.LastPublished
			}
		}
		cursors.Feeds[entry.ID] = &state.Cursor{URL: secret.In(entry.URL, false).Masked(), Inherited: inherited}
	}
	return cursors, nil
}
