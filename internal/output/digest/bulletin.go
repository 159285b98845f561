package digest

import "github.com/rss-ingest/rss-ingest/internal/content/prose"

// Bulletin is a short message to the owner, such as an alert. All of it is plain text, and may be untrusted.
type Bulletin struct {
	Title     string
	Headlines []Headline
}

// Headline is one paragraph of a bulletin. Only Title is required.
type Headline struct {
	Title  string
	Link   string
	Detail string // such as the outlet, and why the owner is told
}

// TestBulletin stands in for a digest when delivery is tried out.
func TestBulletin(day, lang string) Bulletin {
	words := labelsFor(lang)
	return Bulletin{Title: words.title + titleDash + day, Headlines: []Headline{{Title: words.testing}}}
}

// Markdown writes the first count headlines, and says how many more there are.
func (b Bulletin) Markdown(count int, lang string) string {
	markdown := "# " + markdownText(b.Title) + "\n"
	for _, headline := range b.Headlines[:count] {
		markdown += "\n" + markdownLink(prose.Truncate(headline.Title, maxTitleChars), headline.Link)
		if headline.Detail != "" {
			markdown += " — " + markdownText(prose.Truncate(headline.Detail, maxTitleChars))
		}
		markdown += "\n"
	}
	if count < len(b.Headlines) {
		markdown += "\n" + labelsFor(lang).moreItems(len(b.Headlines)-count) + "\n"
	}
	return markdown
}
