package render

import (
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
)

// Digest prints as much of a digest as fits. The rest is counted, and the file has it.
func (p Printer) Digest(briefing *digest.Digest, lang string) error {
	return p.fitDigest(briefing, func(part *digest.Digest) string {
		isCut := len(part.Stories) < len(briefing.Stories) || len(part.Pages) < len(briefing.Pages)
		if isCut && briefing.File != "" {
			return part.Markdown(lang) + "\nThe whole digest is in " + briefing.File + "\n"
		}
		return part.Markdown(lang)
	})
}

// DigestPage is Digest as HTML.
func (p Printer) DigestPage(briefing *digest.Digest, lang string) error {
	return p.fitDigest(briefing, func(part *digest.Digest) string { return part.HTML(lang) })
}

func (p Printer) fitDigest(briefing *digest.Digest, format func(*digest.Digest) string) error {
	draw := func(shown int) string {
		part := *briefing
		part.Pages = briefing.Pages[:min(shown, len(briefing.Pages))]
		part.Stories = briefing.Stories[:shown-len(part.Pages)]
		return p.either(format(&part), part)
	}
	return p.writeFitting(len(briefing.Pages)+len(briefing.Stories), draw)
}
