package digest

import "github.com/rss-ingest/rss-ingest/internal/content/prose"

// Headline is one story of an alert. All of it is plain text, and may be untrusted.
type Headline struct {
	Title  string
	Link   string
	Detail string // the outlet, and why the owner is told
}

// Alert writes the first count headlines as Markdown, and says how many more there are.
func Alert(headlines []Headline, count int, lang string, withLinks bool) string {
	markdown := "# RSS alert\n"
	for _, headline := range headlines[:count] {
		if !withLinks {
			headline.Link = ""
		}
		markdown += "\n" + markdownLink(prose.Truncate(headline.Title, maxTitleChars), headline.Link)
		markdown += " — " + prose.EscapeUnlinked(prose.Truncate(headline.Detail, maxTitleChars)) + "\n"
	}
	if count < len(headlines) {
		markdown += "\n" + labelsFor(lang).moreItems(len(headlines)-count) + "\n"
	}
	return markdown
}

// TestMessage stands in for a digest when delivery is tried out.
func TestMessage(day, lang string) string {
	words := labelsFor(lang)
	return "# " + words.title + titleDash + day + "\n\n" + words.testing + "\n"
}
