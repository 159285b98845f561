// Package courier takes messages to the owner, and remembers across runs which webhook to leave alone.
package courier

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sort"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/state"
)

// After a webhook's first failure we wait for firstBackoff, and twice as long after each further one.
const (
	firstBackoff = time.Minute
	maxDoublings = 6
	// backoffSlack lets a scheduler that comes a moment early keep its turn.
	backoffSlack = 10 * time.Second
)

// Courier takes messages to the owner's webhook and dsh conversations.
// It stays away from a webhook that fails or asks for a pause, across runs too.
type Courier struct {
	// Eager skips our own back-off, for a delivery that someone has just asked for.
	// A pause that the service asked for is still kept.
	Eager bool

	Settings config.Deliver
	Layout   config.Digest // for the language, and whether to write links
	Client   *http.Client
	DB       *state.DB
	Now      func() time.Time
	Warn     func(string)
}

// DSH is for use where Settings has its address.
func (c *Courier) DSH() deliver.DSH { return deliver.DSH{URL: c.Settings.DSH, Client: c.Client} }

// Alert sends the webhook one message, with as many headlines as fit and a count of the rest.
// dsh conversations get a fixed notice. A nil error means that the owner has been told in some way.
func (c *Courier) Alert(ctx context.Context, headlines []digest.Headline) error {
	if c.Settings.Webhook == "" {
		return c.DSH().Announce(ctx, deliver.AlertNotice)
	}
	webhook, err := c.Webhook()
	if err != nil {
		return err
	}
	if err := c.Post(ctx, webhook, c.alertParts(webhook, headlines, c.Fitting(headlines))[0]); err != nil {
		return err
	}
	if c.Settings.DSH != "" {
		if err := c.DSH().Announce(ctx, deliver.AlertNotice); err != nil {
			c.Warn("the alert reached only the webhook: " + err.Error())
		}
	}
	return nil
}

// Fitting returns how many of the headlines Alert would send, which is at least one.
// A notice to dsh stands for them all.
func (c *Courier) Fitting(headlines []digest.Headline) int {
	webhook, err := c.Webhook()
	if err != nil {
		return len(headlines)
	}
	isTooLong := func(more int) bool {
		parts := c.alertParts(webhook, headlines, more+2)
		return len(parts) > 1 || parts[0].Cut
	}
	return 1 + sort.Search(len(headlines)-1, isTooLong)
}

func (c *Courier) alertParts(webhook *deliver.Receiver, headlines []digest.Headline, count int) []deliver.Part {
	return webhook.Split("", digest.Alert(headlines, count, c.Layout.Lang, c.Layout.Links))
}

// Webhook returns the owner's webhook, or what is wrong with its settings.
func (c *Courier) Webhook() (*deliver.Receiver, error) {
	return deliver.NewReceiver(c.Settings.Webhook, c.Settings.Format, c.Settings.Secret)
}

// Post sends one part to the webhook. While that is left alone, it returns the last failure again.
func (c *Courier) Post(ctx context.Context, webhook *deliver.Receiver, part deliver.Part) error {
	hold, err := state.WebhookMemo.Read(c.DB)
	if err != nil {
		return err
	}
	if hold.Webhook != webhook.Key() {
		hold = state.WebhookHold{Webhook: webhook.Key()}
	}
	if c.isHeld(hold) {
		return errors.New(hold.Cause)
	}

	failure := webhook.Post(ctx, c.Client, part)
	if failure == nil {
		if hold.Failures > 0 {
			c.saveHold(ctx, state.WebhookHold{})
		}
		return nil
	}
	// Being told to stop, or running out of time, is not the webhook's failure.
	if ctx.Err() != nil {
		return failure
	}
	hold.Failures++
	hold.Failed = c.Now().UTC()
	if refusal, ok := errors.AsType[*deliver.Refusal](failure); ok && refusal.Wait > 0 {
		hold.Asked = hold.Failed.Add(refusal.Wait)
		failure = fmt.Errorf("%w; it asks us to wait until %s", failure, hold.Asked.Format("2006-01-02 15:04:05 UTC"))
	}
	hold.Cause = failure.Error()
	c.saveHold(ctx, hold)
	return failure
}

func (c *Courier) isHeld(hold state.WebhookHold) bool {
	now := c.Now()
	// A failure in the future means that the clock has been set back, and the hold can no longer be trusted.
	if hold.Failures == 0 || now.Before(hold.Failed) {
		return false
	}
	if now.Before(hold.Asked) {
		return true
	}
	backoff := firstBackoff << min(hold.Failures-1, maxDoublings)
	return !c.Eager && now.Sub(hold.Failed) < backoff-backoffSlack
}

// saveHold only warns, because the caller must learn how the message itself fared.
func (c *Courier) saveHold(ctx context.Context, hold state.WebhookHold) {
	err := c.DB.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return state.WebhookMemo.Save(tx, hold) })
	if err != nil {
		c.Warn("how the webhook answered is not saved: " + err.Error())
	}
}
