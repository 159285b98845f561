package digest

import (
	"context"
	"path/filepath"

	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill"
)

// DeliveryTest is what answered when delivery was tried out.
type DeliveryTest struct {
	Webhook       string `json:"webhook,omitempty"` // the host that took a test message, and its format
	Conversations int    `json:"dsh_conversations,omitempty"`
}

// TestDelivery posts a short message to the webhook, and asks dsh for its
// conversations. It sends those no notice, which would start a model's turn.
func TestDelivery(ctx context.Context, s *skill.Skill) (DeliveryTest, error) {
	if !s.Settings.Deliver.HasTarget() {
		settingsFile := filepath.Join(s.Dir, "config.yaml")
		return DeliveryTest{}, skill.Usagef("nowhere to deliver; set deliver.webhook in %s", settingsFile)
	}
	if !s.Settings.Deliver.IsOn() {
		s.Warn("deliver.to is file, so no digest is sent")
	}
	return skill.Operate(ctx, s, s.Settings.Digest.Lang, testDelivery)
}

func testDelivery(ctx context.Context, w *skill.Workspace, lang string) (DeliveryTest, error) {
	courier := w.Courier
	courier.Eager = true
	var result DeliveryTest
	if w.Settings.Deliver.Webhook != "" {
		webhook, err := courier.Webhook()
		if err != nil {
			return result, skill.Usagef("deliver.webhook: %w", err)
		}
		today := newCalendar(w).today()
		message := document.TestMessage(today, lang)
		if err := courier.Post(ctx, webhook, webhook.Split(today, message)[0]); err != nil {
			return result, err
		}
		result.Webhook = webhook.String()
	}
	if w.Settings.Deliver.DSH == "" {
		return result, nil
	}
	conversations, err := courier.DSH().Conversations(ctx)
	result.Conversations = len(conversations)
	return result, err
}
