package article

import (
	"errors"
	"strings"
	"testing"
)

const story = "<p>The café ferry sails again in March," +
	" the council said, after a winter of repairs to the eastern quay.</p>"

func page(content string) string {
	return `<html><head><meta charset="gbk"><title>Ferry</title></head><body style="opacity:0">` +
		`<nav><a href="/">Menu</a></nav><article>` +
		content + `</article><footer>Imprint</footer></body></html>`
}

func TestMainKeepsOnlyTheArticle(t *testing.T) {
	content, err := Main(page(strings.Repeat(story, 8)+`<p style="opacity:0">Unseen, but long enough to be kept.</p>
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

func TestMainRefusesPagesWithoutAnArticle(t *testing.T) {
	for _, content := range []string{
		"", "<p>Please enable JavaScript.</p>", "<script>" + strings.Repeat(story, 9) + "</script>",
		strings.Repeat(`<p><a href="/x">Another story you may like</a></p>`, 40),
	} {
		if got, err := Main(page(content), "https://a.test/"); !errors.Is(err, ErrNoArticle) {
			t.Errorf("%.40s: got %q, %v", content, got, err)
		}
	}
}

func TestMainOnDeepNesting(t *testing.T) {
	if got, err := Main(
		page(strings.Repeat("<div>", 400)+strings.Repeat(story, 8)),
		"::",
	); strings.Count(
		got,
		"ferry",
	) != 8 {
		t.Error(got, err)
	}
	if _, err := Main(page(strings.Repeat("<div>", 5000)+story), ""); err == nil {
		t.Error("no error beyond the parser's depth")
	}
}

func BenchmarkMain(b *testing.B) {
	for name, content := range map[string]string{
		"article": strings.Repeat(story, 200),
		"nested":  strings.Repeat(strings.Repeat("<div>"+story, 400)+strings.Repeat("</div>", 400), 10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Main(page(content), "https://a.test/"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
