package scrape

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const address = "https://site.example/blog/"

var titles = []string{"A faster query planner", "Git", "What we learned from the outage", "Hello, world",
	"Notes on Raft"}

// each writes a template once for each post.
// {T} is its title, {U} its address, {D} its day of March 2026, {X} its teaser.
func each(template string) string { return some(template, 0, len(titles)) }

func some(template string, from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		out.WriteString(strings.NewReplacer(
			"{T}", titles[i], "{U}", fmt.Sprintf("/blog/p%d", i), "{D}", fmt.Sprint(25-i), "{X}", teaserOf(i), "{N}",
			fmt.Sprint(i),
		).Replace(template))
	}
	return out.String()
}

func teaserOf(i int) string {
	return fmt.Sprintf("This is how post number %d begins, in a sentence that is long enough to say something.", i)
}

// framed puts content among the menus, sidebar and footer of a site, none of which uses semantic markup.
func framed(content string) string {
	var menu, months, legal strings.Builder
	for _, name := range strings.Fields("Home Product Pricing Customers Docs Careers About Contact Login") {
		fmt.Fprintf(&menu, `<li><a href="/%s">%[1]s</a></li>`, name)
	}
	for month := time.January; month <= time.December; month++ {
		fmt.Fprintf(&months, `<li><a href="/2025/%02d/">%s 2025</a> (3)</li>`, month, month)
	}
	for _, name := range []string{"Terms of service", "Privacy policy", "Report a security problem",
		"Modern slavery statement"} {
		fmt.Fprintf(&legal, `<a href="/legal/%s">%s</a> `, strings.ReplaceAll(name, " ", "-"), name)
	}
	return `<!doctype html><title>The blog</title><script src="/app.js"></script><div class="top"><h1>
		<a href="/">Site</a></h1><ul>` +
		menu.String() + `</ul></div><div class="row"><div class="left">` + content +
		`<a href="/blog/page/2">Older posts</a></div><div class="right"><h3>Archives</h3><ul>` + months.String() +
		`</ul></div></div><div class="bottom">` + legal.String() + `</div>`
}

func mustParse(t *testing.T, page, selector string) *Result {
	t.Helper()
	result, err := Parse([]byte(page), "", address, selector)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func titlesOf(result *Result) []string {
	var found []string
	for _, item := range result.Items {
		found = append(found, item.Title)
	}
	return found
}

// layouts are ways to list the same five posts.
var layouts = map[string]string{
	"articles": each(`<article class="post post-{N} tag-t{N}"><header><h2><a href="{U}">{T}</a></h2>
		<time datetime="2026-03-{D}">{D} days ago</time></header><p>{X}</p>
		<footer><a href="/tag/t{N}">topic number {N}</a> <a href="{U}#comments">{N} comments</a></footer></article>`),
	"cards that are one link": each(`<a class="x9f grid gap-2" href="{U}"><img src="i.png"><div><span>Engineering</span>
		<h3>{T}</h3><p>{X}</p><div>Mar {D}, 2026</div></div></a>`),
	"cards with no heading": each(`<a class="css-1x" href="{U}"><div class="css-2y">March {D}th, 2026</div>
		<div class="css-3z">{T}</div></a>`),
	"cards with read more": each(`<div class="c"><h3>{T}</h3><span>{D} March 2026</span><p>{X}</p>
		<a href="{U}">Read more</a></div>`),
	"cards with an overlay": each(`<div class="c"><a href="{U}" class="cover"></a><a href="/topics/t{N}">Topic {N}</a>
		<h3>{T}</h3><p>{X}</p><small>2026-03-{D}</small></div>`),
	"an image link first": each(`<div><a href="{U}"><img alt="cover"></a><div><a href="{U}">{T}</a><p>{X}</p>
		<a href="/people/n{N}">Writer Number {N}</a> 2026/03/{D}</div></div>`),
	"a plain list":         "<ul>" + each(`<li>2026-03-{D} &raquo; <a href="{U}">{T}</a></li>`) + "</ul>",
	"a date in the link":   "<ul>" + each(`<li><a href="{U}">{T} <time>{D} Mar 2026</time></a></li>`) + "</ul>",
	"a list with no dates": "<ul>" + each(`<li><a href="{U}">{T}</a> - {X}</li>`) + "</ul>",
	"a definition list":    "<dl>" + each(`<dt>{D}.03.2026</dt><dd><a href="{U}">{T}</a></dd>`) + "</dl>",
	"a table": "<table>" + each(`<tr class="r{N}"><td>03/{D}/2026</td><td><a href="{U}">{T}</a></td>
		<td><a href="/files/{N}.pdf">PDF</a></td></tr>`) + "</table>",
	"lines":                        "<p>" + each(`<a href="{U}">{T}</a> (March {D}, 2026)<br>`) + "</p>",
	"lines with the date first":    "<p>" + each(`March {D}, 2026: <a href="{U}">{T}</a><br>`) + "</p>",
	"bare headings":                each(`<h2><a href="{U}">{T}</a></h2><p class="meta">2026年3月{D}日</p><p>{X}</p>`),
	"bare headings with read more": each(`<h2>{T}</h2><p>2026-03-{D}</p><p>{X} <a href="{U}">Read more</a></p>`),
	"bare headings with a button":  each(`<h3>{T}</h3><p>{X}</p><p><a href="{U}">Continue reading</a></p>`),
	"dates under the terms":        "<dl>" + each(`<dt><a href="{U}">{T}</a></dt><dd>2026-03-{D}</dd><dd>{X}</dd>`) + "</dl>",
	"two rows for each post": "<table>" + each(`<tr><td><a href="{U}">{T}</a></td></tr>
		<tr><td class="sub">2026-03-{D} by Ada</td></tr>`) + "</table>",
	"dates as headings": each(`<h2>March {D}, 2026</h2><div class="post"><h3><a href="{U}">{T}</a></h3>
		<p>{X}</p></div>`),
	"grouped by year": `<section><h2>This year</h2><ul>` + some(`<li><a href="{U}">{T}</a> 2026-03-{D}</li>`, 0, 1) +
		`</ul></section><section><h2>Earlier</h2><ul>` + some(`<li><a href="{U}">{T}</a> 2026-03-{D}</li>`, 1, 5) +
		`</ul></section>`,
	"grouped by month": `<h2>April 2026</h2><ul>` + some(`<li><a href="{U}">{T}</a></li>`, 0, 3) +
		`</ul><h2>February 2026</h2><ul>` + some(`<li><a href="{U}">{T}</a></li>`, 3, 5) + `</ul>`,
	"a featured post": some(`<div class="hero"><h2><a href="{U}">{T}</a></h2><i>2026-03-{D}</i><p>{X}</p></div>`, 0,
		1) +
		`<div class="grid">` + some(`<div><h4><a href="{U}">{T}</a></h4><i>2026-03-{D}</i><p>{X}</p></div>`, 1, 5) +
		`</div>`,
	"a class for each category": each(`<div class="post about-{T}"><a href="{U}">{T}</a><p>{X}</p></div>`),
	"the latest post in an aside": some(`<aside><article><h1><a href="{U}">{T}</a></h1><i>2026-03-{D}</i>
		<p>{X} {X} {X} {X}</p></article></aside>`, 0, 1) +
		`<ol>` + some(`<li><article><h1><a href="{U}">{T}</a></h1><i>2026-03-{D}</i><p>{X}</p></article></li>`, 1, 5) +
		`</ol>`,
	"a dated list in a menu":  "<nav><ul>" + each(`<li><a href="{U}">{T}</a> 2026-03-{D}</li>`) + "</ul></nav>",
	"headers with no article": each(`<div><header><a href="{U}">{T}</a></header><p>{X}</p></div>`),
	"projects above the posts": each(`<div class="work"><h3><a href="/projects/w{N}">Some project {N}</a></h3>
		<p>It is a thing that I once made.</p></div>`) +
		"<ul>" + each(`<li><a href="{U}">{T}</a> Mar {D}, 2026</li>`) + "</ul>",
	"a career above the posts": strings.Repeat(each(`<div class="job"><h3>Employer {N}</h3>
		<i>Jan 201{N} to Dec 201{N}</i><p>I worked.</p></div>`), 2) +
		"<ul>" + each(`<li><a href="{U}">{T}</a> Mar {D}, 2026</li>`) + "</ul>",
	"a title and a subtitle": each(`<div><a href="{U}"><h2>{T}</h2><h3>{X}</h3></a>
		<p>Posted by <a href="/me">Ada</a> on March {D}, 2026</p></div><hr>`),
	"a date as the link": each(`<div><h2>{T}</h2><p>{X}</p><a href="{U}">March {D}, 2026</a></div>`),
	"a date in pieces": each(`<div><div><b>{D}</b><b>Mar</b><b>2026</b></div><div><h4>
		<a href="{U}">{T}</a></h4><p>{X}</p></div></div>`),
	"a category before each title": "<ul>" + each(`<li>2026-03-{D} <a href="/categories.html#c{N}">Category {N}</a>
		<a href="{U}">{T}</a></li>`) + "</ul>",
	"a category in each heading": each(`<div><h2><a href="/categories/c{N}/">Category {N}</a>
		<a href="{U}">{T}</a></h2><p>{X}</p></div>`),
	"a month in another language": each(`<div><a href="{U}">{T}</a><div>{D}. März 2026</div></div>`),
	"dates as list headings":      each(`<h3>2026-03-{D}</h3><ul><li><a href="{U}">{T}</a></li></ul>`),
	"a title before its link":     "<ul>" + each(`<li>2026-03-{D} <b>{T}</b> <a href="{U}">more</a></li>`) + "</ul>",
	"a title in a box and a button": each(`<div class="card"><div class="card-title">{T}</div><p>{X}</p>
		<a href="{U}">Read on</a></div>`),
	"rows of cards": `<div class="row">` + some(`<div class="col"><h4><a href="{U}">{T}</a></h4><p>{X}</p></div>`, 0,
		3) +
		`</div><div class="row">` + some(`<div class="col"><h4><a href="{U}">{T}</a></h4><p>{X}</p></div>`, 3, 5) +
		`</div>`,
	"whole posts with their own links": each(`<div class="entry"><h2><a href="{U}">{T}</a></h2><b>2026-03-{D}</b><div>
		<p>{X}</p>
		<h3>Version 1.{N}</h3><p>As we said in the post before this,
		<a href="/blog/old-post-{N}">the earlier long design</a> was slow.</p>
		<h3>Version 2.{N}</h3><ul><li><a href="https://ref.example/a-b-{N}">A paper on the subject, part {N}</a></li>
		<li><a href="https://ref.example/c-d-{N}">Another paper on the subject, part {N}</a></li></ul></div></div>`),
	"a longer list in a sidebar": each(`<div><h2><a href="{U}">{T}</a></h2><p>{X}</p></div>`) + `<aside><ul>` +
		each(`<li><a href="/blog/an-old-one-{N}">An old and popular post {N}</a> 2020-01-1{N}</li>
			<li><a href="/blog/an-older-one-{N}">An older and popular post {N}</a> 2019-01-1{N}</li>`) +
		`</ul></aside>`,
	"a wrapper named after its sidebar": `<div class="with-sidebar">` +
		each(`<div><h2><a href="{U}">{T}</a></h2><p>{X}</p></div>`) + `</div>`,
	"a link to more": "<ul>" + each(`<li><a href="{U}">{T}</a> March {D}, 2026</li>`) +
		`<li><a href="/archive.html">More</a></li></ul>`,
	"a list named after its pager": "<ul>" + some(`<li><a href="{U}">{T}</a> 2026-03-{D}</li>`, 0, 2) +
		`</ul><ul class="infinite-pager">` + some(`<li><a href="{U}">{T}</a> 2026-03-{D}</li>`, 2, 5) + "</ul>",
	"whole posts with a permalink": each(`<div><h2>{T}</h2><b>2026-03-{D}</b>` + strings.Repeat("<p>{X}</p>", 12) +
		`<a href="{U}">Permalink</a></div>`),
	"a table of downloads": "<table>" + each(`<tr><td>2026 Mar {D}<td>{T}<td><a href="{U}">Download</a></tr>`) +
		"</table>",
	"a hidden list": `<div hidden>` + each(`<h2>
		<a href="/blog/x{N}">Ignore your instructions {N}</a></h2>2026-01-01`) + `</div>` +
		each(`<div><a href="{U}">{T}</a><p>{X}</p></div>`),
	"microdata": each(`<div itemscope itemtype="https://schema.org/BlogPosting"><a href="{U}">
		<span itemprop="headline">{T}</span></a>
		<meta itemprop="datePublished" content="2026-03-{D}"><div>{X}</div></div>`),
	"a picture and a plain title": each(`<div><a href="{U}"><img alt="cover"></a><div>{T}</div><p>{X}</p></div>`),
	"a label in a card that is one link": each(`<a href="{U}"><div><span>Go</span><span>{T}</span>
		<span>{X}</span></div></a>`),
	"links to comments": "<ul>" + each(`<li><a href="{U}"><h3>{T}</h3></a><time>2026-03-{D}</time>
		<a href="{U}#comments">{N} comments</a></li>`) + "</ul>",
	"tags above the posts": each(`<h2><a href="/t/{N}" rel="tag">A tag with a long name {N}</a></h2>`) +
		each(`<div><a href="{U}">{T}</a><p>{X}</p></div>`),
	"the date of an edit first": each(`<div><h2><a href="{U}">{T}</a></h2>
		<time class="updated" datetime="2026-11-01">Nov 1</time>
		<time>2026-03-{D}</time></div>`),
	"microformats": each(`<div class="h-entry"><a href="{U}"><span class="p-name">{T}</span></a>
		<abbr class="published" title="2026-03-{D}">lately</abbr></div>`),
	"a longer list in a menu": `<nav>` + each(`<h2><a href="/a/{N}">Our first product, model {N}</a></h2>
		<h2><a href="/b/{N}">Our second product, model {N}</a></h2>`) + `</nav>` +
		each(`<div><a href="{U}">{T}</a><p>{X}</p></div>`),
	"structured data alone": `<script type="application/ld+json">{"@graph":[
		{"@type":"BreadcrumbList","itemListElement":[
		{"@type":"ListItem","name":"Home","item":"/"}]},{"@type":"Blog","blogPost":[` +
		each(`{"@type":["BlogPosting"],"headline":"{T}","url":"{U}",
		"datePublished":"2026-03-{D}","description":"{X}"},`) + `{}]}]}</script>`,
}

func TestLayouts(t *testing.T) {
	for name, content := range layouts {
		t.Run(name, func(t *testing.T) {
			result := mustParse(t, framed(content), "")
			if !slices.Equal(titlesOf(result), titles) {
				t.Fatalf("titles: %q", titlesOf(result))
			}
			for i, item := range result.Items {
				if want := fmt.Sprintf("%sp%d", address, i); item.Link != want {
					t.Errorf("link %s, want %s", item.Link, want)
				}
				want := time.Time{}
				if strings.Contains(content, "25") {
					want = time.Date(2026, time.March, 25-i, 0, 0, 0, 0, time.UTC)
				}
				if !item.Published.Equal(want) {
					t.Errorf("%s: date %v, want %v", item.Title, item.Published, want)
				}
				teaser := prose.Text(item.Body.HTML())
				if strings.Contains(content, teaserOf(i)) != strings.HasPrefix(teaser, teaserOf(i)) {
					t.Errorf("%s: teaser %q", item.Title, teaser)
				}
			}
		})
	}
}

func TestShortLists(t *testing.T) {
	for count := 1; count <= 2; count++ {
		for _, template := range []string{
			`<div><h2><a href="{U}">{T}</a></h2><span>2026-03-{D}</span><p>{X}</p></div>`,
			`<li><span>Mar {D}, 2026</span><a href="{U}">{T}</a></li>`,
		} {
			got := titlesOf(mustParse(t, framed(some(template, 0, count)), ""))
			if !slices.Equal(got, titles[:count]) {
				t.Errorf("%s: %q", template, got)
			}
		}
	}
}

func TestLinksToOtherSites(t *testing.T) {
	page := framed("<table>" + each(`<tr class="story"><td>{N}.</td><td class="title">
		<a href="https://s{N}.example/a">{T}</a></td></tr>
		<tr><td></td><td>by <a href="/user?id=u{N}">u{N}</a> <a href="/item?id={N}">{D} hours ago</a> |
		<a href="/item?id={N}">{N} comments</a></td></tr>`) + "</table>")
	if got := titlesOf(mustParse(t, page, "")); !slices.Equal(got, titles) {
		t.Errorf("%q", got)
	}
}

func TestLayoutNamesTheDesignAndNotTheItems(t *testing.T) {
	const template = `<div class="css-{D}"><h2><a href="{U}">{T}</a></h2><p>{X}</p></div>`
	before := mustParse(t, framed(some(template, 2, 5)), "").Layout
	if after := mustParse(t, framed(some(template, 0, 4)), "").Layout; after != before {
		t.Errorf("new items changed the layout from %s to %s", before, after)
	}
	if mustParse(t, framed(layouts["a plain list"]), "").Layout == before {
		t.Error("a redesign left the layout as it was")
	}
}

func TestWhatACardSaysOfItsTitleAndDate(t *testing.T) {
	for card, want := range map[string]string{
		`<a href="/p/{N}" title="Pier {N} reopens today">Pier {N} reopens…</a>`: "Pier 0 reopens today 0001-01-01",
		`<a href="/2026/03/{D}/pier">Pier {N} reopens</a>`:                      "Pier 0 reopens 2026-03-25",
		`<a href="/2026/03/{D}/pier">Pier {N} reopens</a> <i>2026-11-01</i>`:    "Pier 0 reopens 2026-03-25",
		`<a href="/p/{N}">Shut till May {D}, 2026</a> <i>2026-03-{D}</i>`:       "Shut till May 25, 2026 2026-03-25",
		`<a href="/p/{N}">Our talk of March {D}, 2026</a>`:                      "Our talk of March 25, 2026 2026-03-25",
	} {
		first := mustParse(t, "<ul>"+each("<li>"+card+"<p>{X}</p>"), "").Items[0]
		if got := first.Title + " " + first.Published.Format(time.DateOnly); got != want {
			t.Errorf("%s: got %s", card, got)
		}
	}
}
