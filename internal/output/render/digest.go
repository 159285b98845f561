package render

import (
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill/digest"
)

// Digest prints as much of a digest as fits. The rest is counted, and the file has it.
func (p Printer) Digest(briefing *document.Digest, lang string) error {
	return p.fitDigest(briefing, func(part *document.Digest) string {
		isCut := len(part.Stories) < len(briefing.Stories) || len(part.Pages) < len(briefing.Pages)
		if isCut && briefing.File != "" {
			return part.Markdown(lang) + "\nThe whole digest is in " + briefing.File + "\n"
		}
		return part.Markdown(lang)
	})
}

// DigestPage is Digest as HTML.
func (p Printer) DigestPage(briefing *document.Digest, lang string) error {
	return p.fitDigest(briefing, func(part *document.Digest) string { return part.HTML(lang) })
}

func (p Printer) fitDigest(briefing *document.Digest, format func(*document.Digest) string) error {
	draw := func(shown int) string {
		part := *briefing
		part.Pages = briefing.Pages[:min(shown, len(briefing.Pages))]
		part.Stories = briefing.Stories[:shown-len(part.Pages)]
		return p.either(format(&part), part)
	}
	return p.writeFitting(len(briefing.Pages)+len(briefing.Stories), draw)
}

// DeliveryTest prints a line for each target that answered.
func (p Printer) DeliveryTest(result digest.DeliveryTest) error {
	text := ""
	if result.Webhook != "" {
		text += "sent a test message to " + result.Webhook + "\n"
	}
	if result.Conversations > 0 {
		text += "dsh has " + prose.Count(result.Conversations, "live conversation") + "\n"
	}
	return p.Print(text, result)
}
