package render

import (
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
)

// Digest prints as many of a digest's stories as fit. The rest are counted, and the file has them.
func (p Printer) Digest(briefing *digest.Digest, lang string) error {
	return p.fitDigest(briefing, func(part *digest.Digest) string {
		if len(part.Stories) < len(briefing.Stories) && briefing.File != "" {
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
		part.Stories = briefing.Stories[:shown]
		if shown < len(briefing.Stories) {
			part.Changes = nil // they come last, so they are the first to go
		}
		return p.either(format(&part), part)
	}
	text := draw(p.fit(len(briefing.Stories), draw))
	if p.MaxBytes > 0 && len(text) > p.MaxBytes {
		return p.errBudgetTooSmall()
	}
	return p.write(text)
}
