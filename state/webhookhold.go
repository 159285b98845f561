package state

import "time"

const webhookHoldName = "webhook_hold"

// WebhookHold is the memory of a webhook's failures, by which runs leave it alone for a while.
type WebhookHold struct {
	Webhook  string    `json:"webhook"`  // a hash of its address
	Failures int       `json:"failures"` // in a row
	Failed   time.Time `json:"failed"`   // the last time
	Cause    string    `json:"cause"`
	// Asked is the time until which the service itself asked us to stay away.
	Asked time.Time `json:"asked,omitzero"`
}

// WebhookHold returns the zero value unless the last message failed.
func (db *DB) WebhookHold() (WebhookHold, error) {
	var hold WebhookHold
	err := db.meta(webhookHoldName, &hold)
	return hold, err
}

// SaveWebhookHold replaces the hold.
func (tx *Tx) SaveWebhookHold(hold WebhookHold) error { return tx.setMeta(webhookHoldName, hold) }
