package digest

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// The receipts in DigestDay.Delivered. Each message and each conversation also
// gets one of its own, which is the target's name, a colon and a key.
const (
	webhookTarget = "webhook"
	dshTarget     = "dsh"
)

var errNoConversation = errors.New("dsh has no live conversation")

func hasTarget(settings config.Deliver) bool {
	return settings.Webhook != "" || settings.DSH != ""
}

func delivers(settings config.Deliver) bool { return settings.To != "file" && hasTarget(settings) }

func receiverOf(settings config.Deliver) (*deliver.Receiver, error) {
	return deliver.NewReceiver(settings.Webhook, settings.Format, settings.Secret)
}

// DeliverDue sends each digest to the targets that do not have it yet.
// A failure is a warning, and is tried again on the next call.
func DeliverDue(ctx context.Context, w *skill.Workspace) error {
	// The scheduler asks every minute, so the lock is taken only when there is work.
	log, err := w.DB.DigestLog()
	if err != nil || !delivers(w.Settings.Deliver) || !slices.ContainsFunc(log.Days, (*state.DigestDay).AwaitsDelivery) {
		return err
	}
	log, unlock, err := w.DB.LockDigests(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	client := w.Core.OwnEndpoints()
	defer client.CloseIdleConnections()
	network, cancel := skill.NetworkTime(ctx)
	defer cancel()

	for _, day := range log.Days {
		if !day.AwaitsDelivery() {
			continue
		}
		attempt := &delivery{Workspace: w, client: client, log: log, day: day}
		err := errors.Join(attempt.post(network), attempt.announce(network))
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
	*skill.Workspace
	client *http.Client
	log    *state.DigestLog
	day    *state.DigestDay
}

func (d *delivery) has(receipt string) bool { return slices.Contains(d.day.Delivered, receipt) }

// record saves a receipt at once, so that not even a crash repeats what it stands for.
func (d *delivery) record(ctx context.Context, receipt string) error {
	d.day.Delivered = append(d.day.Delivered, receipt)
	return saveLog(ctx, d.DB, d.log)
}

func (d *delivery) post(ctx context.Context) error {
	if d.Settings.Deliver.Webhook == "" || d.has(webhookTarget) {
		return nil
	}
	receiver, err := receiverOf(d.Settings.Deliver)
	if err != nil {
		return err
	}
	text, err := d.text()
	if err != nil {
		return err
	}
	for _, part := range receiver.Split(d.day.Day, text) {
		receipt := webhookTarget + ":" + part.Key
		if d.has(receipt) {
			continue
		}
		err := receiver.Post(ctx, d.client, part)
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
	text, err := os.ReadFile(pathOf(d.Store, d.day.Day))
	return string(text), err
}

// announce tells of today's digest only, because that is the one rss_digest would give.
func (d *delivery) announce(ctx context.Context) error {
	address := d.Settings.Deliver.DSH
	if address == "" || d.day.Day != DayOf(d.Now(), d.Settings) || d.has(dshTarget) {
		return nil
	}
	conversations, err := deliver.Conversations(ctx, d.client, address)
	if err != nil {
		return err
	}
	if len(conversations) == 0 {
		return errNoConversation
	}
	var failures []error
	for _, id := range conversations {
		receipt := dshTarget + ":" + id
		if d.has(receipt) {
			continue
		}
		err := deliver.Notify(ctx, d.client, address, id)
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
	err := saveLog(ctx, d.DB, d.log)
	if err != nil {
		return err
	}
	if d.Settings.Deliver.To == "agents" && d.webhookHasWholeFile(posted) {
		_ = os.Remove(pathOf(d.Store, d.day.Day)) // a file that stays does no harm
	}
	return nil
}

func (d *delivery) webhookHasWholeFile(posted string) bool {
	receiver, err := receiverOf(d.Settings.Deliver)
	if err != nil {
		return false
	}
	file, err := os.ReadFile(pathOf(d.Store, d.day.Day))
	return err == nil && string(file) == posted && !receiver.Split(d.day.Day, posted)[0].Cut
}

// DeliveryTest is what answered when delivery was tried out.
type DeliveryTest struct {
	Webhook       string `json:"webhook,omitempty"` // the host that took a test message, and its format
	Conversations int    `json:"dsh_conversations,omitempty"`
}

// TestDelivery posts a short message to the webhook, and asks dsh for its
// conversations. It sends those no notice, which would start a model's turn.
func TestDelivery(ctx context.Context, s *skill.Skill) (DeliveryTest, error) {
	var result DeliveryTest
	if !hasTarget(s.Settings.Deliver) {
		return result, skill.Usagef("nowhere to deliver; set deliver.webhook in %s", filepath.Join(s.Dir, "config.yaml"))
	}
	if !delivers(s.Settings.Deliver) {
		s.Warn("deliver.to is file, so no digest is sent")
	}
	ctx, cancel := skill.WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	client := s.OwnEndpoints()
	defer client.CloseIdleConnections()

	if s.Settings.Deliver.Webhook != "" {
		receiver, err := receiverOf(s.Settings.Deliver)
		if err != nil {
			return result, skill.Usagef("deliver.webhook: %w", err)
		}
		message := document.TestMessage(DayOf(s.Now(), s.Settings), s.Settings.Digest.Lang)
		err = receiver.Post(ctx, client, receiver.Split(DayOf(s.Now(), s.Settings), message)[0])
		if err != nil {
			return result, err
		}
		result.Webhook = receiver.String()
	}
	if s.Settings.Deliver.DSH == "" {
		return result, nil
	}
	conversations, err := deliver.Conversations(ctx, client, s.Settings.Deliver.DSH)
	if err == nil && len(conversations) == 0 {
		err = errNoConversation
	}
	result.Conversations = len(conversations)
	return result, err
}
