package article

import (
	"errors"
	"strings"
	"testing"
	"time"
)

const story = "<p>The café ferry sails again in March," +
	" the council said, after a winter of repairs to the eastern quay.</p>"

func page(content string) string {
	return `<html><head><meta charset="gbk"><title>Ferry</title></head><body style="opacity:0">` +
		`<nav><a href="/">Menu</a></nav><article>` +
		content + `</article><footer>Imprint</footer></body></html>`
}

func TestReadKeepsOnlyTheArticle(t *testing.T) {
	content, err := mainHTML(page(strings.Repeat(story, 8)+`<p style="opacity:0">Unseen, but long enough to be kept.</p>
		<p>Here are <a href="times">the times</a> for the season.</p><pre class="language-sh">sail</pre>`),
		"https://a.test/news/ferry")
	if err != nil {
		t.Fatal(err)
	}
	markdown, _ := Markdown(content, "")
	for text, want := range map[string]bool{
		"café ferry": true, "(https://a.test/news/times)": true, "```sh": true,
		"Menu": false, "Imprint": false, "Unseen": false,
	} {
		if strings.Contains(markdown, text) != want {
			t.Errorf("%q present should be %v in:\n%s", text, want, markdown)
		}
	}
}

func TestReadRefusesPagesWithoutAnArticle(t *testing.T) {
	for _, content := range []string{
		"", "<p>Please enable JavaScript.</p>", "<script>" + strings.Repeat(story, 9) + "</script>",
		strings.Repeat(`<p><a href="/x">Another story you may like</a></p>`, 40),
	} {
		if got, err := mainHTML(page(content), "https://a.test/"); !errors.Is(err, ErrNoArticle) {
			t.Errorf("%.40s: got %q, %v", content, got, err)
		}
	}
}

func TestReadOnDeepNesting(t *testing.T) {
	got, err := mainHTML(page(strings.Repeat("<div>", 400)+strings.Repeat(story, 8)), "::")
	if strings.Count(got, "ferry") != 8 {
		t.Error(got, err)
	}
	if _, err := mainHTML(page(strings.Repeat("<div>", 5000)+story), ""); err == nil {
		t.Error("no error beyond the parser's depth")
	}
}

func BenchmarkRead(b *testing.B) {
	for name, content := range map[string]string{
		"article": strings.Repeat(story, 200),
		"nested":  strings.Repeat(strings.Repeat("<div>"+story, 400)+strings.Repeat("</div>", 400), 10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := mainHTML(page(content), "https://a.test/"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func mainHTML(source, address string) (string, error) {
	found, err := Read(source, address)
	return found.HTML, err
}

func TestReadFindsTitleAuthorSiteAndDate(t *testing.T) {
	text := strings.Repeat(story, 5)
	for name, test := range map[string]struct{ source, want string }{
		"meta tags": {`<title>x</title><meta property="og:title" content="Ferry &amp; quay">
			<meta property="og:site_name" content="Harbour"><meta name="author" content="The desk">
			<meta property="article:published_time" content="2026-03-04T23:30:00-02:00">` + text,
			"Ferry & quay|The desk|Harbour|2026-03-05"},
		"JSON-LD": {`<script type="application/ld+json">{"@context": "https://schema.org", "@type": "NewsArticle",
			"headline": "Ferry is back", "author": {"name": "The desk"}, "datePublished": "2026-03-04",
			"publisher": {"name": "Harbour"}}</script>` + text,
			"Ferry is back|The desk|Harbour|2026-03-04"},
		"only what a reader sees": {`<title>Ferry is back | Harbour</title><h1>Harbour</h1>
			<aside><time datetime="2020-01-01">old</time></aside><article><h1>Ferry is back</h1>
			<p class="byline">The desk</p><time datetime="2026-03-04">Wednesday</time>` + text + "</article>",
			"Ferry is back|The desk||2026-03-04"},
		"nothing": {text, "|||0001-01-01"},
	} {
		found, err := Read(test.source, "https://a.test/")
		got := strings.Join([]string{found.Title, found.Author, found.Site, found.Published.Format(time.DateOnly)}, "|")
		if got != test.want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}
