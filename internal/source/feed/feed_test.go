package feed

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const address = "https://user:secret@site.example/blog/feed?token=secret"

func inRSS(item string) string {
	return `<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"` +
		` xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><item>` + item + "</item></channel></rss>"
}

func inAtom(attributes, entry string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom"` +
		` xmlns:media="http://search.yahoo.com/mrss/" ` + attributes + "><entry>" + entry + "</entry></feed>"
}

func inJSON(item string) string {
	return `{"version": "https://jsonfeed.org/version/1.1", "items": [{` + item + "}]}"
}

func checkField(t *testing.T, field func(Item) string, cases map[string][2]string) {
	t.Helper()
	for name, test := range cases {
		parsed, err := Parse([]byte(test[0]), "", address)
		if err != nil {
			t.Fatal(err)
		}
		if len(parsed.Items) != 1 || parsed.Cut {
			t.Errorf("%s: %+v", name, parsed)
		} else if got := field(parsed.Items[0]); got != test[1] {
			t.Errorf("%s: got %q, want %q", name, got, test[1])
		}
	}
}

func TestTitles(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().
		String(`<?xml version="1.0" encoding="GB2312"?>` + inRSS("<title>朱镕基</title>"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String(`<?xml version="1.0" encoding="UTF-16"?>` + inRSS("<title>Grüße</title>"))
	checkField(t, func(item Item) string { return item.Title }, map[string][2]string{
		"GBK labelled GB2312": {gbk, "朱镕基"},
		"UTF-16":              {utf16, "Grüße"},
		"UTF-8 labelled UTF-16": {
			`<?xml version="1.0" encoding="utf-16"?>` + inRSS("<title>Grüße</title>"),
			"Grüße",
		},
		"a BOM beats the label": {
			"\uFEFF" + `<?xml version="1.0" encoding="latin1"?>` + inRSS("<title>Grüße</title>"),
			"Grüße",
		},
		"no label, and late UTF-8": {inRSS(strings.Repeat(" ", 2000) + "<title>Grüße</title>"), "Grüße"},
		"an invalid byte":          {inRSS("<title>Grüße \xff</title>"), "Grüße \uFFFD"},
		"a forbidden reference":    {inRSS("<title>a&#8;b&#x1F;c</title>"), "abc"},
		"entities in CDATA":        {inRSS("<title><![CDATA[&#21608;&#25253;]]></title>"), "周报"},
		"markup":                   {inRSS("<title><b>Hi</b></title>"), "Hi"},
		"escaped markup":           {inRSS("<title>&lt;b&gt;Hi&lt;/b&gt; Vec&lt;T&gt;</title>"), "Hi Vec<T>"},
		"a type parameter":         {inRSS("<title>Atomic&lt;T&gt;</title>"), "Atomic<T>"},
		"an element by name":       {inAtom("", "<title>The &lt;dialog&gt; element</title>"), "The <dialog> element"},
		"bare & and <":             {inRSS("<title>Q&A: 1 < 2</title>"), "Q&A: 1 < 2"},
		"tags by name": {
			inRSS("<title>Why &lt;/script&gt; breaks &lt;script&gt; and &lt;br&gt; does not</title>"),
			"Why </script> breaks <script> and <br> does not",
		},
		"a bare comparison":    {inRSS("<title>if a<b then</title>"), "if a<b then"},
		"the end of CDATA":     {inRSS("<title>a ]]> b</title>"), "a ]]> b"},
		"mistyped JSON fields": {inJSON(`"id": "1", "title": "Hi", "author": "Bob", "tags": "a"`), "Hi"},
		"a PHP warning first": {
			"<br><b>Warning</b>: oops\n<?xml version=\"1.0\"?>" + inRSS("<title>Hi</title>") + "junk<",
			"Hi",
		},
		"a stray end tag":  {inRSS("</div><title>Hi</title>"), "Hi"},
		"a commented item": {inRSS("<!-- </item><item> --><title>Hi</title>"), "Hi"},
		"RSS 1.0": {
			`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"` +
				` xmlns="http://purl.org/rss/1.0/"><channel/><item><title>Hi</title></item></rdf:RDF>`,
			"Hi",
		},
		"JSON": {inJSON(`"id": 1, "title": "A &amp; B"`), "A & B"},
		"too long": {
			inRSS("<title>" + strings.Repeat("x", 9000) + "</title>"),
			strings.Repeat("x", MaxTitle-1) + "…",
		},
	})
}

func TestLinks(t *testing.T) {
	checkField(t, func(item Item) string { return item.Link }, map[string][2]string{
		"from the root":   {inRSS("<link>/news/1</link>"), "https://site.example/news/1"},
		"only a fragment": {inRSS("<link>#top</link>"), "https://site.example/blog/feed#top"},
		"xml:base": {
			inAtom(`xml:base="https://other.example/a/"`, `<link href="b"/>`),
			"https://other.example/a/b",
		},
		"xml:base of a file": {
			inAtom("\n"+`xml:base="https://other.example/a/feed.xml"`, `<link href="b"/>`),
			"https://other.example/a/b",
		},
		"xml:base in RSS": {
			`<rss xml:base="https://other.example/"><channel><item><link>/news/1</link></item></channel></rss>`,
			"https://other.example/news/1",
		},
		"the guid":             {inRSS("<guid>https://site.example/1</guid>"), "https://site.example/1"},
		"a relative permalink": {inRSS(`<guid isPermaLink="true">/1</guid>`), "https://site.example/1"},
		"an id that is no URL": {inAtom("", "<id>tag:site.example,2027:1</id>"), ""},
		"the enclosure":        {inRSS(`<enclosure url="/1.mp3"/>`), "https://site.example/1.mp3"},
		"the page, not the PDF": {
			inAtom(
				"",
				`<link rel="self" href="/s"/><link type="application/pdf" href="/p"/><link href="/page"/>`+
					`<link href="/later"/>`,
			),
			"https://site.example/page",
		},
		"a script":   {inRSS("<link>javascript:alert(1)</link>"), ""},
		"a password": {inRSS("<link>https://user:secret@site.example/1</link>"), "https://site.example/1"},
		"a bare % and ampersand": {
			inRSS("<link>https://site.example/100%?a=1&copy=2</link>"),
			"https://site.example/100%25?a=1&copy=2",
		},
	})
}

func TestText(t *testing.T) {
	checkField(t, func(item Item) string { return prose.Text(item.Body.HTML()) }, map[string][2]string{
		"content:encoded": {
			inRSS("<content:encoded>\n<![CDATA[<p>one</p><p>two &amp; three</p>]]>\n</content:encoded>"),
			"one two & three",
		},
		"the fuller one": {
			inRSS("<description>short</description><content:encoded>&lt;p&gt;much longer&lt;/p&gt;</content:encoded>"),
			"much longer",
		},
		"not just an image": {
			inRSS(
				`<description>words</description><content:encoded>` +
					`<![CDATA[<img src="https://site.example/a.png">]]></content:encoded>`,
			),
			"words",
		},
		"unescaped HTML": {inRSS("<description><p>one<br>two</p></description>"), "one two"},
		"sloppy HTML": {
			inRSS("<description>one <img src=/a.png> two <!-- open</description><title>x</title>"),
			"one two",
		},
		"entities in unescaped HTML": {
			inRSS("<description><p>Use &lt;script&gt; last.</p></description>"),
			"Use <script> last.",
		},
		"the end of CDATA in CDATA": {
			inRSS("<description><![CDATA[one ]]> two]]></description><author>Bob <bob@site.example></author>"),
			"one two]]>",
		},
		"untyped Atom text": {inAtom("", "<summary>Use &lt;script&gt; less</summary>"), "Use <script> less"},
		"untyped Atom HTML": {inAtom("", "<summary>&lt;b&gt;one&lt;/b&gt;</summary>"), "one"},
		"prefixed XHTML": {
			inAtom(
				"",
				`<content type="xhtml"><xhtml:p>one</xhtml:p><xhtml:p>two</xhtml:p>`+
					`<xhtml:script>x</xhtml:script></content>`,
			),
			"one two",
		},
		"two CDATA sections": {inRSS("<description><![CDATA[one]]> <![CDATA[two]]></description>"), "one two"},
		"a feed inside CDATA": {
			inRSS("<description><![CDATA[a </description></item><item> b]]></description>"),
			"a b",
		},
		"YouTube": {
			inAtom("", "<media:group><media:description>a <b/>&lt; b</media:description></media:group>"),
			"a < b",
		},
		"plain Atom text": {
			inAtom("", `<content type="text">Use &lt;div&gt; less</content>`),
			"Use <div> less",
		},
		"XHTML": {
			inAtom("", `<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>one</p></div></content>`),
			"one",
		},
		"JSON text": {inJSON(`"id": "1", "content_text": "Use <div> less"`), "Use <div> less"},
		"hidden from a browser": {
			inRSS(
				`<description><![CDATA[a<script>b</script><style>c</style><!-- d -->` +
					`<div style="DISPLAY: none"><div>e</div>f</div> g]]></description>`,
			),
			"a g",
		},
	})
}

func TestDates(t *testing.T) {
	const midnight = "2027-01-01T00:00:00Z"
	cases := map[string][2]string{
		"dc:date": {inRSS("<dc:date>2027-01-01T01:00:00+01:00</dc:date>"), midnight},
		"updated": {inAtom("", "<updated>"+midnight+"</updated>"), midnight},
	}
	for written, want := range map[string]string{
		"Fri, 01 Jan 2027 09:00:00 JST":                             midnight,
		"Fri, 01 Jan 2027 05:30:00 IST":                             midnight,
		"Thu, 31 Dec 2026 19:00 EST":                                midnight,
		"ven, 1 Jan 2027 00:00:00 +0000":                            midnight,
		"2027-01-01 08:00:00 +08:00":                                midnight,
		"2027-01-01":                                                midnight,
		"Fri, 01 Jan 2027 08:00:00 GMT+0800":                        midnight,
		"1 Jan 2027 08:00:00 GMT+8":                                 midnight,
		"1 Jan 2027 09:00:00 +09":                                   midnight,
		"Fri, 01 Jan 2027 09:00:00 +0900 (JST)":                     midnight,
		"2027/01/01 00:00:00":                                       midnight,
		"2027-01-01 09:00:00 +0900 JST":                             midnight,
		"December 31, 2026 7:00 PM EST":                             midnight,
		"Fri Jan 01 2027 01:00:00 GMT+0100 (Central European Time)": midnight,
		"Friday, January 1, 2027":                                   midnight,
		"01 Sept 2026":                                              "2026-09-01T00:00:00Z",
		"Thu, 01 Jan 1970 00:00:00 +0100":                           "",
		"Mon, 01 Jan 0001 00:00:00 +0000":                           "",
		"Thu, 01 Jan 1970 00:00:00 GMT":                             "",
		"soon":                                                      "",
	} {
		cases[written] = [2]string{inRSS("<pubDate>" + written + "</pubDate>"), want}
	}
	checkField(t, func(item Item) string {
		return strings.TrimPrefix(item.Published.Format(time.RFC3339), "0001-01-01T00:00:00Z")
	}, cases)
}

func TestEveryCutGivesOnlyWholeItems(t *testing.T) {
	for whole, itemEnd := range map[string]string{
		inRSS(`<title>é</title><description><![CDATA[x]]></description></item><item><title>é</title>` +
			`<enclosure url="a>b"/><description>x</description>`): "</item>",
		inJSON(`"id": "1", "title": "é", "content_text": "x"}, {"id": "2", "title": "é", "content_text": "x"`): `"x"}`,
	} {
		for length := range len(whole) {
			want := strings.Count(whole[:length], itemEnd)
			parsed, err := Parse([]byte(whole[:length]), "", address)
			if want == 0 != (err != nil) ||
				(err == nil && (!parsed.Cut || len(parsed.Items) != want || parsed.Items[want-1].Body.HTML() != "x")) {
				t.Fatalf("%q: %+v, %v", whole[:length], parsed, err)
			}
		}
	}
}

func TestAnUnclosedItemDoesNotSwallowTheRest(t *testing.T) {
	for want, items := range map[int]string{
		3: "<title>1</title><item><title>2</title></item><item><title>3</title>",
		1: "<title>1</title><item>inner</item>",
		2: "<item /></item><item><item />",
	} {
		parsed, err := Parse([]byte(inRSS(items)), "", address)
		if err != nil {
			t.Fatal(err)
		}
		if len(parsed.Items) != want {
			t.Errorf("%s: %+v", items, parsed)
		}
	}
}

func TestWhatIsNoFeed(t *testing.T) {
	for _, text := range []string{"", "Rate limited", "<!doctype html><html><body>Hi</body></html>",
		`{"error": "rate limited"}`, `{"items": []}`, "[]", "<opml/>",
		`<html><svg><rdf:RDF></rdf:RDF></svg></html>`, `<html><script>x = "<feed>"</script></html>`} {
		if _, err := Parse([]byte(text), "", address); !errors.Is(err, ErrNotFeed) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"nested deeper":           inRSS(strings.Repeat("<dc:a>", 1_000_000)),
		"more items":              inRSS(strings.Repeat("</item><item>", MaxItems)),
		"more items than":         "<rss><channel>" + strings.Repeat("<item/>", MaxItems+1) + "</channel></rss>",
		"items than the limit":    inJSON(strings.Repeat("},{", MaxItems)),
		"more attributes":         inRSS("<a" + strings.Repeat(` xmlns:a="b"`, MaxAttributes+1) + "/>"),
		"elements and attributes": inRSS(strings.Repeat("<dc:a/>", MaxNodes)),
	} {
		if _, err := Parse([]byte(text), "", address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(
		inRSS(
			"<title>a&amp;b</title><link>/1</link><description><![CDATA[<p>x</p>]]></description>" +
				"<pubDate>1 Jan 2027 09:00 JST</pubDate>",
		),
	)
	f.Add(inAtom(`xml:base="/a"`, `<link href="b"/><content type="text">x</content>`))
	f.Add(inJSON(`"id": "1", "content_html": "x"`))
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse([]byte(text), "", address)
		if err != nil {
			return
		}
		for _, item := range parsed.Items {
			item.Identity()
			if item.Title != prose.Clean(item.Title) || (item.Link != "" && prose.URL(item.Link) == "") {
				t.Errorf("%+v", item)
			}
		}
	})
}
