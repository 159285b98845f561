package state

import (
	"os"

	"github.com/cespare/xxhash/v2"
)

// Followed says up to which position of the queue an ingest with no model has compared items with the interests.
type Followed struct {
	Position  int64  `json:"position"`
	Interests uint64 `json:"interests"` // a hash of their file at the time
}

// Followed returns how far the present interests have been followed. After any change to them, that is not at all.
func (db *DB) Followed() (Followed, error) {
	// With a file that cannot be read nothing is followed, and mending it changes the hash.
	interests, _ := os.ReadFile(db.store.InterestsPath())
	present := Followed{Interests: xxhash.Sum64(interests)}
	var saved Followed
	err := db.meta("followed", &saved)
	if saved.Interests != present.Interests {
		return present, err
	}
	return saved, err
}
