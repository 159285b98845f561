package digest

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// The receipts in DigestDay.Delivered. Each message to the webhook also gets one: "webhook:" and its key.
const (
	webhookTarget = "webhook"
	dshTarget     = "dsh"
)

// DeliverDue sends each digest to the targets that do not have it yet. A failure is
// a warning. Later calls try again, but leave a webhook that fails ever longer alone.
func DeliverDue(ctx context.Context, w *skill.Workspace) error {
	if !w.Settings.Deliver.IsOn() {
		return nil
	}
	// The scheduler asks every minute, so the lock is taken only when there is work.
	log, err := w.DB.Digests.Log()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(log.Days, (*state.DigestDay).AwaitsDelivery) {
		return nil
	}
	log, unlock, err := w.DB.Digests.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()

	for _, day := range log.Days {
		if !day.AwaitsDelivery() {
			continue
		}
		attempt := &delivery{calendar: newCalendar(w), db: w.DB, courier: w.Courier, log: log, day: day}
		if err := errors.Join(attempt.post(ctx), attempt.announce(ctx)); err != nil {
			w.Warn.Printf("the digest of %s is not delivered yet, and will be tried again: %v", day.Day, err)
		} else if err := attempt.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// delivery is one attempt at sending one day's digest.
type delivery struct {
	calendar
	db      *state.DB
	courier *courier.Courier
	log     *state.DigestLog
	day     *state.DigestDay
}

// once takes a step unless the day has its receipt. That is saved at once, so that not even a crash repeats the step.
func (d *delivery) once(ctx context.Context, receipt string, step func() error) error {
	if slices.Contains(d.day.Delivered, receipt) {
		return nil
	}
	if err := step(); err != nil {
		return err
	}
	d.day.Delivered = append(d.day.Delivered, receipt)
	return saveLog(ctx, d.db, d.log)
}

func (d *delivery) post(ctx context.Context) error {
	if d.courier.Settings.Webhook == "" {
		return nil
	}
	return d.once(ctx, webhookTarget, func() error { return d.postParts(ctx) })
}

func (d *delivery) postParts(ctx context.Context) error {
	webhook, err := d.courier.Webhook()
	if err != nil {
		return err
	}
	// Once a part has arrived, the rest must go on from it, whatever the file says by now.
	text := d.day.Posting
	if text == "" {
		file, err := os.ReadFile(d.pathOf(d.day))
		if err != nil {
			return err
		}
		text = string(file)
	}
	for _, part := range webhook.Split(d.day.Day, text) {
		err := d.once(ctx, webhookTarget+":"+part.Key, func() error {
			err := d.courier.Post(ctx, webhook, part)
			if err == nil {
				d.day.Posting = text
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// announce is only for today's digest, because that is the one rss_digest would give.
func (d *delivery) announce(ctx context.Context) error {
	if d.courier.Settings.DSH == "" || d.day.Day != d.today() {
		return nil
	}
	return d.once(ctx, dshTarget, func() error { return d.courier.DSH().Announce(ctx, deliver.DigestNotice) })
}

func (d *delivery) finish(ctx context.Context) error {
	posted := d.day.Posting
	d.day.Posting = ""
	d.day.Done = true
	if err := saveLog(ctx, d.db, d.log); err != nil {
		return err
	}
	if d.courier.Settings.To == "agents" && d.webhookHasWholeFile(posted) {
		_ = os.Remove(d.pathOf(d.day)) // a file that stays does no harm
	}
	return nil
}

func (d *delivery) webhookHasWholeFile(posted string) bool {
	webhook, err := d.courier.Webhook()
	if err != nil {
		return false
	}
	file, err := os.ReadFile(d.pathOf(d.day))
	return err == nil && string(file) == posted && !webhook.Split(d.day.Day, posted)[0].Cut
}
