package state

import "time"

// WebhookHold is the memory of a webhook's failures, by which runs leave it alone for a while.
type WebhookHold struct {
	Webhook  string    `json:"webhook"`  // a hash of its address
	Failures int       `json:"failures"` // in a row
	Failed   time.Time `json:"failed"`   // the last time
	Cause    string    `json:"cause"`
	// Asked is the time until which the service itself asked us to stay away.
	Asked time.Time `json:"asked,omitzero"`
}
