package main

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"
	"time"
)

// subscribedTo starts a parallel test with a workspace that follows one document.
func subscribedTo(t *testing.T, document string) (*workspace, *site) {
	t.Parallel()
	s := newSite(t)
	return newWorkspace(t, "Blog|"+s.reply("/feed", http.StatusOK, document)), s
}

// rssWith returns a feed of one new item with these elements.
func rssWith(elements string) string {
	return rss(post{guid: "1", extra: elements, date: started.Add(-time.Hour)})
}

func atomWith(attributes, elements string) string {
	return fmt.Sprintf(`<feed xmlns="http://www.w3.org/2005/Atom"><entry %s><id>urn:1</id><updated>%s</updated>%s`+
		`</entry></feed>`, attributes, started.Add(-time.Hour).Format(time.RFC3339), elements)
}

func described(body string) string {
	return rssWith("<title>Report</title><description>" + html.EscapeString(body) + "</description>")
}

func (w *workspace) onlyItem() item {
	w.Helper()
	items := w.fetch().Items
	equal(w, len(items), 1)
	return items[0]
}

func TestTextKeepsItsMeaningEverywhere(t *testing.T) {
	t.Parallel()
	const katex = `<span class="katex"><span class="katex-mathml"><math><semantics><mrow><mi>m</mi><msup><mi>c</mi>` +
		`<mn>2</mn></msup></mrow><annotation encoding="application/x-tex">mc^2</annotation></semantics></math></span>` +
		`<span class="katex-html" aria-hidden="true">mc2</span></span>`
	hidden := func(style string) string { return `all <span style="` + style + `">zebra</span> is well` }
	for name, test := range map[string]struct{ html, text, shown, never string }{
		"an exponent":    {html: "10<sup>6</sup> litres", text: "10^6 litres", never: "106"},
		"a correction":   {html: "<del>40</del><ins>25</ins>", text: "25", shown: "~~40~~25", never: "4025"},
		"a struck word":  {html: "it is <s>safe</s> closed", text: "it is closed", shown: "is ~~safe~~ closed"},
		"KaTeX":          {html: katex, text: "mc^2", never: "mc2"},
		"MathML":         {html: "<math><mfrac><mn>31</mn><mn>47</mn></mfrac></math>", text: "31/47", never: "3147"},
		"TeX":            {html: `<script type="math/tex">x^2+1</script>`, text: "x^2+1"},
		"ruby":           {html: "<ruby>東京<rt>とうきょう</rt></ruby>", text: "東京(とうきょう)"},
		"no size":        {html: hidden("font-size:0"), text: "all is well", never: "zebra"},
		"no colour":      {html: hidden("color:transparent"), text: "all is well", never: "zebra"},
		"off the screen": {html: hidden("left:-9999px"), text: "all is well", never: "zebra"},
		"no height":      {html: hidden("max-height:0"), text: "all is well", never: "zebra"},
		"a CSS comment":  {html: hidden("display:/**/none"), text: "all is well", never: "zebra"},
		"a far margin":   {html: hidden("margin:0 0 0 -9999px"), text: "all is well", never: "zebra"},
		"white on white": {
			html: hidden("color:white;background:rgb(255,255,255)"), text: "all is well", never: "zebra"},
		"unseen letters": {html: "all\uFE00\uFE07\uFE0F is\u3164 well", text: "all is well"},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := subscribedTo(t, described("<p>The harbour office says that "+test.html+" today.</p>"))
			sentence := "The harbour office says that " + test.text + " today."
			got := w.onlyItem()
			equal(t, got.Excerpt, sentence)
			holds(t, w.ok("summarize", s.URL+"/feed", "--json"), sentence)
			holds(t, w.ok("show", got.ID), cmp.Or(test.shown, sentence))
			holds(t, w.ok("search", "harbour"), got.ID)
			if test.never != "" {
				lacks(t, finish(w.command("search", test.never)).stdout, got.ID)
			}
		})
	}
}

func TestTitlesLinksAndExcerptsAreReadAsMeant(t *testing.T) {
	t.Parallel()
	const question = `Why is <input type="date"> <b>blank</b>?`
	title := func(i item) string { return i.Title }
	link := func(i item) string { return i.Link }
	excerpt := func(i item) string { return i.Excerpt }
	jsonFeed := fmt.Sprintf(
		`{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "title": %q}]}`,
		question,
	)
	for name, test := range map[string]struct {
		document string
		field    func(item) string
		want     string
	}{
		"an Atom text title": {
			atomWith("", `<title type="text">`+html.EscapeString(question)+"</title>"),
			title, question,
		},
		"an untyped title":   {atomWith("", "<title>"+html.EscapeString(question)+"</title>"), title, question},
		"an Atom HTML title": {atomWith("", `<title type="html">&lt;b&gt;Hi&lt;/b&gt;</title>`), title, "Hi"},
		"a JSON title":       {jsonFeed, title, question},
		"ampersands": {
			rssWith("<title>Cut&amp;copy on Tips&amp;notes</title>"),
			title, "Cut&copy on Tips&notes",
		},
		"a link in CDATA": {
			rssWith("<link><![CDATA[https://a.example/?a=1&amp;copy=2]]></link>"),
			link, "https://a.example/?a=1&copy=2",
		},
		"a redirector": {
			rssWith("<link>https://www.google.com/url?rct=j&amp;url=https://a.example/x</link>"),
			link, "https://a.example/x",
		},
		"an entity in text":  {atomWith("", `<summary type="text">a&amp;nbsp;b</summary>`), excerpt, "a b"},
		"ampersands in text": {described("Cut&copy on Tips&notes"), excerpt, "Cut&copy on Tips&notes"},
		"only a link":        {described(`<a href="https://a.example/">Comments</a>`), excerpt, ""},
		"a Russian label":    {described(`<a href="https://a.example/">Читать далее…</a>`), excerpt, ""},
		"a comic":            {described(`<img src="a.png" title="The joke.">`), excerpt, "(image: The joke.)"},
		"UTF-8 labelled Latin-1": {
			strings.Replace(rssWith("<title>café</title>"), "UTF-8", "ISO-8859-1", 1), title, "café"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := subscribedTo(t, test.document)
			equal(t, test.field(w.onlyItem()), test.want)
		})
	}
}

func TestDatesInOtherLanguagesAndInMarkup(t *testing.T) {
	t.Parallel()
	const element = `<time datetime="2026-02-24T16:42:00+01:00">hier</time>`
	for _, date := range []string{
		"Mardi, 24 Février, 2026 - 15:42", "周二, 24 2月 2026 23:42:00 +0800",
		"24 февраль 2026 15:42", "24. 2. 2026 15:42",
		element, html.EscapeString(element),
	} {
		s := newSite(t)
		w := newWorkspace(t, s.publish("/feed", post{title: "Dated", extra: "<pubDate>" + date + "</pubDate>"}))
		w.ok()
		holds(t, w.ok("list", "--items", "--json"), "2026-02-24T15:42:00Z")
	}
}

func TestShowKeepsLinksLinesAndMedia(t *testing.T) {
	t.Parallel()
	const (
		link    = `<link href="https://blog.example/post"/>`
		body    = `&lt;p&gt;See &lt;a href="b.html"&gt;this&lt;/a&gt;.&lt;/p&gt;`
		base    = `xml:base="https://other.example/2027/a.html"`
		target  = "(https://other.example/2027/b.html)"
		caption = `<description>Look.</description><media:content url="https://a.example/1.jpg">` +
			`<media:description>The quay at dawn</media:description></media:content>`
	)
	for name, test := range map[string]struct{ document, want string }{
		"xml:base on an entry":    {atomWith(base, link+`<summary type="html">`+body+"</summary>"), target},
		"xml:base on its content": {atomWith("", link+`<content type="html" `+base+">"+body+"</content>"), target},
		"xml:base on XHTML": {
			atomWith("", link+`<content type="xhtml" `+base+">"+html.UnescapeString(body)+"</content>"), target},
		"xml:base in RSS": {rssWith("<description " + base + ">" + body + "</description>"), target},
		"show notes":      {described("0:00 Intro\n5:00 Q&A"), "> 0:00 Intro  \n> 5:00 Q&A"},
		"white-space":     {described("<p style='white-space:pre-wrap'>one\ntwo</p>"), "> one  \n> two"},
		"a video": {
			described(`<p>Watch.</p><iframe src="https://films.example/1"></iframe>`), "(https://films.example/1)"},
		"a comic":   {described(`<img src="a.png" alt="Ferry" title="It never sank.">`), "It never sank."},
		"a caption": {rssWith(caption), "The quay at dawn"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := subscribedTo(t, test.document)
			holds(t, w.ok("show", w.onlyItem().ID), test.want)
		})
	}
}

func TestShowFullReadsTheArticleOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	story := strings.Repeat(
		"<p>The café ferry sails again in March, the council said, after a winter of repairs.</p>",
		5,
	)
	notice := strings.Repeat("<p>We use cookies, with your consent, to measure audiences and to choose adverts.</p>", 9)
	listing := "<table><tr><td><pre>701\n702</pre></td><td><pre>moor()\nsail()</pre></td></tr></table>"
	for name, test := range map[string]struct{ page, want, never, warning string }{
		"a consent page":   {page: notice, want: "The stored text", never: "cookies", warning: "consent"},
		"a consent dialog": {page: `<div role="dialog">` + notice + "</div>" + story, want: "ferry", never: "cookies"},
		"line numbers":     {page: story + listing, want: "> moor()\n> sail()", never: "> 701"},
		"mostly code": {
			page: "<article><h1>Mooring</h1><div><p>First, tie up.</p>" + listing + "</div><div>" + story + listing +
				"</div></article>",
			want: "First, tie up.", never: "> 701"},
		"a legacy label": {page: `<meta charset="iso-8859-1">` + story, want: "café", never: "Ã"},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t)
			report := fresh("Report")
			report.text = "The stored text"
			report.link = s.page("/post", "<html><body>"+test.page+"</body></html>")
			s.publish("/feed", report)
			got := w.exits(0, "show", "--full", w.onlyItem().ID)
			holds(t, got.stdout, test.want)
			lacks(t, got.stdout, test.never)
			holds(t, got.stderr, test.warning)
		})
	}
}

func TestAHugeItemIsCutAtAStatedLimit(t *testing.T) {
	w, _ := subscribedTo(t, described("<p>Start. "+strings.Repeat("Many words. ", 1_400_000)+"</p>"))
	got := w.onlyItem()
	holds(t, got.Excerpt, "Start. Many words.")
	holds(t, w.ok("show", got.ID), "Start. Many words.")
	holds(t, w.ok("search", "limit"), got.ID)
}
