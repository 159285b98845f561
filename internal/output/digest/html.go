package digest

import (
	_ "embed"
	"fmt"
	"html"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

//go:embed style.css
var style string

// htmlMark is how an earlier digest is known.
const htmlMark = `<meta name="generator" content="rss-ingest digest">`

// The policy is a second line of defence: a browser would run and load nothing even if escaping failed.
const htmlHead = `<!doctype html>
<html lang="%s">
<head>
<meta charset="utf-8">
` + htmlMark + `
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s</style>
</head>
<body>
`

// HTML writes the digest as one page that runs no script and loads nothing.
func (d *Digest) HTML(lang string) string {
	words := labelsFor(lang)
	page := &htmlPage{words: words}
	fmt.Fprintf(page, htmlHead, words.lang, escape(d.title(words)), style)

	name, period, _ := strings.Cut(d.title(words), titleDash)
	page.element("h1", "", escape(name))
	page.element("p", "meta", escape(period+" · "+d.counts(words)))
	if d.PageCount > 0 {
		page.element("h2", "", escape(words.vault))
	}
	for i := range d.Pages {
		page.notedPage(&d.Pages[i])
	}
	page.element("p", "meta", escape(d.pagesLeftOut(words)))
	points := &htmlPage{}
	for point := range strings.Lines(d.Summary) {
		points.element("p", "", escape(point))
	}
	page.element("section", "summary", points.String())
	for i := range d.Stories {
		page.element("h2", "", escape(d.headingBefore(i, words)))
		page.story(&d.Stories[i], d.bodyOf(&d.Stories[i], words))
	}
	page.element("p", "meta", escape(d.storiesLeftOut(words)))
	page.element("footer", "meta", escape(d.footer(words)))
	return page.String() + "</body>\n</html>\n"
}

type htmlPage struct {
	strings.Builder
	words *labels
}

// element writes content that is already escaped, and nothing if it is empty.
func (p *htmlPage) element(tag, class, content string) {
	if content == "" {
		return
	}
	attributes := ` dir="auto"`
	if class != "" {
		attributes += ` class="` + class + `"`
	}
	fmt.Fprintf(p, "<%s%s>%s</%[1]s>\n", tag, attributes, content)
}

func (p *htmlPage) story(story *ShownStory, body string) {
	p.WriteString("<article>\n")
	p.element("h3", "", htmlLink(story.headline(p.words), story.Link))
	p.element("p", "meta", escape(story.byline(p.words)))
	p.element("p", "", escape(body))
	if len(story.AlsoIn) > 0 {
		outlets := story.otherOutlets(func(other SourceLink) string { return htmlLink(other.Feed, other.Link) })
		p.element("p", "meta", html.EscapeString(p.words.alsoIn)+outlets)
	}
	if len(story.Pages) > 0 {
		p.element("p", "meta", escape(p.words.recordedIn+strings.Join(story.Pages, ", ")))
	}
	p.WriteString("</article>\n")
}

func (p *htmlPage) notedPage(page *NotedPage) {
	p.WriteString("<article>\n")
	p.element("h3", "", escape(page.Page))
	p.element("p", "meta", escape(page.what(p.words)))
	p.element("p", "now", escape(page.standing(p.words)))
	for _, note := range page.Notes {
		sources := `<span class="meta">` + escape(note.Date) + note.citations(htmlLink) + "</span>"
		p.element("p", "note", escape(note.Text)+" "+sources)
	}
	p.element("p", "meta", escape(page.notesLeftOut(p.words)))
	p.WriteString("</article>\n")
}

func escape(text string) string { return html.EscapeString(prose.Clean(text)) }

// htmlLink returns only the label when the URL is not http(s).
func htmlLink(label, url string) string {
	target := prose.URL(link.WithoutTracking(url))
	if target == "" {
		return escape(label)
	}
	anchor := `<a href="` + html.EscapeString(target) + `">`
	if disguises(label, url) {
		return escape(label) + " (" + anchor + escape(link.DomainOf(url)) + "</a>)"
	}
	return anchor + escape(label) + "</a>"
}
