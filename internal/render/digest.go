package render

import (
	"github.com/rss-ingest/rss-ingest/internal/digest"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

// Digest prints as many of a digest's stories as fit. The rest are counted, and the file has them.
func (p Printer) Digest(briefing *digest.Digest, lang string) error {
	draw := func(shown int) string {
		part := *briefing
		part.Stories = briefing.Stories[:shown]
		if p.JSON {
			return jsonLine(part)
		}
		if shown < len(briefing.Stories) && briefing.File != "" {
			return part.Markdown(lang) + "\nThe whole digest is in " + briefing.File + "\n"
		}
		return part.Markdown(lang)
	}
	text := draw(p.fit(len(briefing.Stories), draw))
	if p.MaxBytes > 0 && len(text) > p.MaxBytes {
		return p.errBudgetTooSmall()
	}
	return p.write(text)
}

// DeliveryTest prints a line for each target that answered.
func (p Printer) DeliveryTest(result skill.DeliveryTest) error {
	text := ""
	if result.Webhook != "" {
		text += "sent a test message to " + result.Webhook + "\n"
	}
	if result.Conversations > 0 {
		text += "dsh has " + prose.Count(result.Conversations, "live conversation") + "\n"
	}
	return p.write(p.either(text, result))
}
