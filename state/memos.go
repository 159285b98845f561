package state

import (
	"encoding/json"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Memo names a single value that runs leave for each other, in the table meta.
type Memo[Value any] string

// The memos of the queue and the archive.
const (
	// ComparedMemo is the position up to which new items have been compared with earlier ones, to find copies.
	ComparedMemo Memo[int64] = "compared"
	// FiltersMemo is a fingerprint of the filters that the queue was last checked against.
	FiltersMemo Memo[string] = "filters"
	// PublicMemo has the ids of the feeds whose stored items have been made whole, since they were marked as public.
	PublicMemo Memo[[]string] = "public"
	// ExpiredMemo is the cutoff of the last run of retention that finished.
	ExpiredMemo Memo[time.Time] = "expired"
	// VaultSeenMemo says whether a poll has ever found a vault, whose pages may cite items.
	VaultSeenMemo Memo[bool] = "vault_seen"

	// pollDaysMemo has the last few days on which there was a poll.
	pollDaysMemo Memo[[]time.Time] = "poll_days"
	// lostMemo has, by feed id, the revisions that the cursors had reached when the database was lost.
	lostMemo Memo[map[string]int] = "lost"
)

// The memos of ingest and of deliveries.
const (
	// FollowedMemo is read by DB.Followed.
	FollowedMemo Memo[Followed] = "followed"
	// WordedMemo has the interests for which a model has been asked for words.
	WordedMemo Memo[[]string] = "worded"
	// AlertMemo is empty while no interest has an alert.
	AlertMemo Memo[AlertLog] = "alerts"
	// WebhookMemo is empty unless the last message failed.
	WebhookMemo Memo[WebhookHold] = "webhook_hold"
)

// Read returns the zero value for a memo that was never saved.
func (m Memo[Value]) Read(db *DB) (content Value, err error) {
	text, err := value[string](db, "SELECT value FROM meta WHERE name = ?", m)
	if err != nil {
		return content, err
	}
	err = sqlitefile.FromJSON(text, &content)
	return content, err
}

// Save replaces the value.
func (m Memo[Value]) Save(tx *Tx, content Value) error {
	return tx.exec("INSERT OR REPLACE INTO meta (name, value) VALUES (?, ?)", m, asJSON(content))
}

// asJSON encodes one of our own types, none of which can fail to encode.
func asJSON(content any) string {
	data, _ := json.Marshal(content)
	return string(data)
}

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
	saved, err := FollowedMemo.Read(db)
	if saved.Interests != present.Interests {
		return present, err
	}
	return saved, err
}

// WebhookHold is the memory of a webhook's failures, by which runs leave it alone for a while.
type WebhookHold struct {
	Webhook  string    `json:"webhook"`  // a hash of its address
	Failures int       `json:"failures"` // in a row
	Failed   time.Time `json:"failed"`   // the last time
	Cause    string    `json:"cause"`
	// Asked is the time until which the service itself asked us to stay away.
	Asked time.Time `json:"asked,omitzero"`
}
