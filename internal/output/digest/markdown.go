package digest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// maxOutletLines is how many other outlets get a line each. More share one.
const maxOutletLines = 2

// Markdown writes the digest with labels in lang ("en" or "zh").
func (d *Digest) Markdown(lang string) string {
	return d.markdown(labelsFor(lang), prose.EscapeUnlinked)
}

// VaultPage is Markdown with a wiki-link for each page that it names.
func (d *Digest) VaultPage(lang string) string {
	return d.markdown(labelsFor(lang), func(page string) string { return "[[" + page + "]]" })
}

func (d *Digest) markdown(words *labels, writePage func(string) string) string {
	paragraphs := []string{"# " + d.title(words), d.counts(words)}
	if d.PageCount > 0 {
		paragraphs = append(paragraphs, "## "+words.vault)
	}
	for _, page := range d.Pages {
		paragraphs = append(paragraphs, page.markdown(words, writePage))
	}
	paragraphs = append(paragraphs, d.pagesLeftOut(words))
	if d.Summary != "" {
		paragraphs = append(paragraphs, "## "+words.summary)
	}
	for point := range strings.Lines(d.Summary) {
		paragraphs = append(paragraphs, prose.EscapeUnlinked(point))
	}
	for i := range d.Stories {
		if heading := d.headingBefore(i, words); heading != "" {
			paragraphs = append(paragraphs, "## "+heading)
		}
		paragraphs = append(paragraphs, d.storyMarkdown(i, words, writePage))
	}
	paragraphs = append(paragraphs, d.storiesLeftOut(words))
	if footer := d.footer(words); footer != "" {
		paragraphs = append(paragraphs, "---", prose.EscapeUnlinked(footer))
	}
	paragraphs = slices.DeleteFunc(paragraphs, func(paragraph string) bool { return paragraph == "" })
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func (d *Digest) storyMarkdown(index int, words *labels, writePage func(string) string) string {
	s := &d.Stories[index]
	marker := fmt.Sprintf("%d. ", index+1)
	lines := []string{marker + markdownLink(s.headline(words), s.Link) + " — " + prose.EscapeUnlinked(s.byline(words))}
	if body := d.bodyOf(s, words); body != "" {
		lines[0] += "  " // a line break, where the digest is rendered
		lines = append(lines, prose.EscapeUnlinked(body))
	}
	if len(s.AlsoIn) > maxOutletLines {
		outlets := s.otherOutlets(func(other SourceLink) string { return markdownLink(other.Feed, other.Link) })
		lines = append(lines, "- "+words.alsoIn+outlets)
	} else {
		for _, other := range s.AlsoIn {
			lines = append(lines, "- "+words.alsoIn+nameAndURL(other.Feed, other.Link))
		}
	}
	if len(s.Pages) > 0 {
		pages := make([]string, len(s.Pages))
		for i, page := range s.Pages {
			pages[i] = writePage(page)
		}
		lines = append(lines, "- "+words.recordedIn+strings.Join(pages, ", "))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", len(marker)))
}

func (p *NotedPage) markdown(words *labels, writePage func(string) string) string {
	lines := []string{"### " + writePage(p.Page) + " (" + p.what(words) + ")"}
	if standing := p.standing(words); standing != "" {
		lines = append(lines, prose.EscapeUnlinked(standing))
	}
	for _, note := range p.Notes {
		lines = append(lines, "- "+prose.EscapeUnlinked(note.Date+": "+note.Text)+note.citations(markdownLink))
	}
	if leftOut := p.notesLeftOut(words); leftOut != "" {
		lines = append(lines, "- "+leftOut)
	}
	return strings.Join(lines, "\n")
}

func markdownLink(label, url string) string {
	if disguises(label, url) {
		return nameAndURL(label, url)
	}
	return prose.Link(label, link.WithoutTracking(url))
}

func nameAndURL(name, url string) string {
	target := prose.URL(link.WithoutTracking(url))
	if target == "" {
		return prose.EscapeUnlinked(name)
	}
	return prose.EscapeUnlinked(name) + " (" + target + ")"
}
