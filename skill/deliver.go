package skill

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/deliver"
	"github.com/rss-ingest/rss-ingest/state"
)

const webhookTarget = "webhook"

func (s *Skill) deliversToAgents() bool {
	to := s.Settings.Deliver
	return to.To != "file" && to.Webhook+to.DSH != ""
}

func awaitsDelivery(entry *state.DigestDay) bool { return entry.Due && !entry.Done }

// deliverDue sends each digest to the targets that do not have it yet. A failure is a warning, and is tried again on the next call.
func (w *workspace) deliverDue(ctx context.Context) error {
	if log, err := w.db.DigestLog(); err != nil || !w.deliversToAgents() || !slices.ContainsFunc(log.Days, awaitsDelivery) {
		return err
	}
	log, unlock, err := w.db.LockDigests(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	client := w.ownEndpoints()
	defer client.CloseIdleConnections()
	for _, entry := range log.Days {
		if !awaitsDelivery(entry) {
			continue
		}
		// once records each success at once, so that a crash cannot repeat it.
		once := func(target string, send func() error) error {
			if slices.Contains(entry.Delivered, target) {
				return nil
			}
			if err := send(); err != nil {
				return err
			}
			entry.Delivered = append(entry.Delivered, target)
			return w.saveDigestLog(ctx, log)
		}
		if err := errors.Join(w.postDigest(ctx, client, entry, once), w.announceDigest(ctx, client, entry, once)); err != nil {
			w.Warn("the digest of " + entry.Day + " is not delivered yet, and will be tried again: " + err.Error())
			continue
		}
		entry.Done = true
		if err := w.saveDigestLog(ctx, log); err != nil {
			return err
		}
		if w.Settings.Deliver.To == "agents" {
			w.spareFile(entry)
		}
	}
	return nil
}

// spareFile removes a digest's file only if a webhook has its whole text.
func (s *Skill) spareFile(entry *state.DigestDay) {
	text, err := os.ReadFile(s.digestPath(entry.Day))
	if err == nil && slices.Contains(entry.Delivered, webhookTarget) && deliver.FitsWebhook(string(text)) {
		_ = os.Remove(s.digestPath(entry.Day))
	}
}

func (s *Skill) postDigest(ctx context.Context, client *http.Client, entry *state.DigestDay, once func(string, func() error) error) error {
	if s.Settings.Deliver.Webhook == "" {
		return nil
	}
	return once(webhookTarget, func() error {
		text, err := os.ReadFile(s.digestPath(entry.Day))
		if err != nil {
			return err
		}
		return deliver.Webhook(ctx, client, s.Settings.Deliver.Webhook, entry.Day, string(text))
	})
}

// announceDigest tells of today's digest only, because that is the one rss_digest would give.
func (s *Skill) announceDigest(ctx context.Context, client *http.Client, entry *state.DigestDay, once func(string, func() error) error) error {
	address := s.Settings.Deliver.DSH
	if address == "" || entry.Day != s.today() {
		return nil
	}
	return once("dsh", func() error {
		conversations, err := deliver.Conversations(ctx, client, address)
		if err == nil && len(conversations) == 0 {
			return errors.New("dsh has no live conversation")
		}
		for _, id := range conversations {
			err = errors.Join(err, once("dsh:"+id, func() error { return deliver.Notify(ctx, client, address, id) }))
		}
		return err
	})
}
