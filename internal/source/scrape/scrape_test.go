package scrape

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

func TestSelectors(t *testing.T) {
	page := framed(layouts["a longer list in a sidebar"] + `<div id="faq">` + each(`<h4>Why {N}?</h4><p>{X}</p>`) +
		`</div>` +
		each(`<div class="notice"><b>Notice {N}</b><p>{X} See <a href="/n{N}">this</a>.</p></div>`))
	for selector, want := range map[string]string{
		"aside li:nth-child(odd)":     "An old and popular post {N}",
		`aside a[href*="older"]`:      "An older and popular post {N}",
		".left > div:has(h2), .other": "{T}",
		".left h2":                    "{T}",
		"#faq h4":                     "Why {N}?",
		".notice":                     "Notice {N}",
	} {
		got := strings.Join(titlesOf(mustParse(t, page, selector)), "\n") + "\n"
		if got != each(want+"\n") {
			t.Errorf("%s gave\n%s", selector, got)
		}
	}
}

func TestPagesWithNoItems(t *testing.T) {
	prose := strings.Repeat("<p>"+teaserOf(0)+" It has <a href=/more>a link to another of our pages</a> in it.</p>", 6)
	for name, test := range map[string]struct {
		page, selector string
		want           error
	}{
		"nothing":    {"", "", ErrNoItems},
		"an article": {framed("<h1>About us</h1><p>2026-03-01</p>" + prose), "", ErrNoItems},
		"a manual":   {framed(each("<h2>1.{N} Part</h2><p>{X}</p>")), "", ErrNoItems},
		"no match":   {framed(layouts["articles"]), ".gone", ErrNoItems},
		"an app":     {`<div id="root"></div><script src="/app.js"></script>`, "", ErrNeedsJavaScript},
		"an app, told": {`<noscript>Enable JavaScript</noscript><div id="root"></div><script>go()</script>`, ".post",
			ErrNeedsJavaScript},
		"an app's frame": {framed("<h1>Blog</h1><p>Loading…</p>"), "", ErrNeedsJavaScript},
	} {
		result, err := Parse([]byte(test.page), "", address, test.selector)
		if err == nil {
			t.Errorf("%s: %q", name, titlesOf(result))
		} else if !errors.Is(err, test.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, page := range map[string]string{
		"limit of 8 MB":        strings.Repeat("x", MaxSize+1),
		"limit of 200000 tags": strings.Repeat("<br>", MaxTags+1),
	} {
		_, err := Parse([]byte(page), "", address, "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	result := mustParse(t, longList(MaxItems+1), "")
	if len(result.Items) != MaxItems || len(result.Warnings) != 1 {
		t.Errorf("%d items, with the warnings %q", len(result.Items), result.Warnings)
	}
	if CheckSelector("div >") == nil || CheckSelector(strings.Repeat("a ", maxSelector)) == nil {
		t.Error("a bad selector passed")
	}
}

func longList(count int) string {
	var page strings.Builder
	for i := range count {
		fmt.Fprintf(&page, `<article><h2><a href="/p/%d">Post number %[1]d</a></h2><i>March 3, 2026</i>
		<p>%s</p></article>`, i, teaserOf(i))
	}
	return page.String()
}

func TestLinksResolveAndCarryNoPassword(t *testing.T) {
	page := `<base href="/news/">` + each(`<h2><a href="p{N}">{T}</a></h2><h2>
		<a href="javascript:go({N})">Not a page {N}</a></h2>`)
	result, err := Parse([]byte(page), "", "https://ada:secret@site.example/x?token=abc", "")
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Items) != len(titles) || result.Items[0].Link != "https://site.example/news/p0" {
		t.Errorf("%+v", result)
	}
}

func FuzzParse(f *testing.F) {
	for _, content := range layouts {
		f.Add(content, "")
	}
	f.Add(each(`<h2>1.{D}</h2><p>2026-03-{D}</p>`+changes), "")
	f.Add(layouts["articles"], "article, li")
	f.Fuzz(func(t *testing.T, page, selector string) {
		result, err := Parse([]byte(page), "", address, selector)
		if err != nil {
			return
		}
		if len(result.Items) == 0 || slices.Contains(titlesOf(result), "") {
			t.Errorf("titles: %q", titlesOf(result))
		}
		for _, item := range result.Items {
			if !link.IsHTTP(item.Link) || strings.ContainsAny(item.Title, "\r\n") {
				t.Errorf("%+v", item)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, count := range []int{20, 200, 2000, 20000} {
		page := []byte(longList(count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			for b.Loop() {
				_, _ = Parse(page, "", address, "")
			}
		})
	}
}
