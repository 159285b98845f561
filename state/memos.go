package state

import "time"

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
	err = db.meta(string(m), &content)
	return content, err
}

// Save replaces the value.
func (m Memo[Value]) Save(tx *Tx, content Value) error { return tx.setMeta(string(m), content) }
