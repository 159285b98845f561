package digest

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// The receipts in DigestDay.Delivered. Each message and each conversation also
// gets one of its own, which is the target's name, a colon and a key.
const (
	webhookTarget = "webhook"
	dshTarget     = "dsh"
)

// DeliverDue sends each digest to the targets that do not have it yet. A failure is
// a warning. Later calls try again, but leave a webhook that fails ever longer alone.
func DeliverDue(ctx context.Context, w *skill.Workspace) error {
	sender := w.NewCourier()
	defer sender.Close()
	return deliverDue(ctx, w, sender)
}

func deliverDue(ctx context.Context, w *skill.Workspace, sender *courier.Courier) error {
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
	network, cancel := skill.NetworkTime(ctx)
	defer cancel()

	for _, day := range log.Days {
		if !day.AwaitsDelivery() {
			continue
		}
		attempt := &delivery{
			settings: w.Settings.Deliver, courier: sender, db: w.DB,
			log: log, day: day, path: pathOf(w.Store, day.Day),
		}
		err := attempt.post(network)
		// Only today's digest is announced, because that is the one rss_digest would give.
		if day.Day == dayOf(w.Now(), w.Settings) {
			err = errors.Join(err, attempt.announce(network))
		}
		if err != nil {
			w.Warn.Printf("the digest of %s is not delivered yet, and will be tried again: %v", day.Day, err)
			continue
		}
		err = attempt.finish(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// delivery is one attempt at sending one day's digest.
type delivery struct {
	settings config.Deliver
	courier  *courier.Courier
	db       *state.DB
	log      *state.DigestLog
	day      *state.DigestDay
	path     string // of the digest's file
}

func (d *delivery) has(receipt string) bool { return slices.Contains(d.day.Delivered, receipt) }

// record saves a receipt at once, so that not even a crash repeats what it stands for.
func (d *delivery) record(ctx context.Context, receipt string) error {
	d.day.Delivered = append(d.day.Delivered, receipt)
	return saveLog(ctx, d.db, d.log)
}

func (d *delivery) post(ctx context.Context) error {
	if d.settings.Webhook == "" || d.has(webhookTarget) {
		return nil
	}
	webhook, err := d.courier.Webhook()
	if err != nil {
		return err
	}
	text, err := d.text()
	if err != nil {
		return err
	}
	for _, part := range webhook.Split(d.day.Day, text) {
		receipt := webhookTarget + ":" + part.Key
		if d.has(receipt) {
			continue
		}
		err := d.courier.Post(ctx, webhook, part)
		if err != nil {
			return err
		}
		d.day.Posting = text
		err = d.record(ctx, receipt)
		if err != nil {
			return err
		}
	}
	return d.record(ctx, webhookTarget)
}

// text is the digest's file or, once a part has arrived, what the file said then.
// Had it changed since, the rest would not go on from that part.
func (d *delivery) text() (string, error) {
	if d.day.Posting != "" {
		return d.day.Posting, nil
	}
	text, err := os.ReadFile(d.path)
	return string(text), err
}

func (d *delivery) announce(ctx context.Context) error {
	if d.settings.DSH == "" || d.has(dshTarget) {
		return nil
	}
	conversations, err := d.courier.Conversations(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range conversations {
		receipt := dshTarget + ":" + id
		if d.has(receipt) {
			continue
		}
		err := d.courier.Notify(ctx, id, deliver.DigestNotice)
		if err == nil {
			err = d.record(ctx, receipt)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return d.record(ctx, dshTarget)
}

func (d *delivery) finish(ctx context.Context) error {
	posted := d.day.Posting
	d.day.Posting = ""
	d.day.Done = true
	err := saveLog(ctx, d.db, d.log)
	if err != nil {
		return err
	}
	if d.settings.To == "agents" && d.webhookHasWholeFile(posted) {
		_ = os.Remove(d.path) // a file that stays does no harm
	}
	return nil
}

func (d *delivery) webhookHasWholeFile(posted string) bool {
	webhook, err := d.courier.Webhook()
	if err != nil {
		return false
	}
	file, err := os.ReadFile(d.path)
	return err == nil && string(file) == posted && !webhook.Split(d.day.Day, posted)[0].Cut
}
