package render

import (
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/digest"
)

// DeliveryTest prints a line for each target that answered.
func (p Printer) DeliveryTest(result digest.DeliveryTest) error {
	text := ""
	if result.Webhook != "" {
		text += "sent a test message to " + result.Webhook + "\n"
	}
	if result.Conversations > 0 {
		text += "dsh has " + prose.Count(result.Conversations, "live conversation") + "\n"
	}
	return p.write(p.either(text, result))
}
