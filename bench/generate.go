//go:build linux

package main

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"time"
)

// A shape says how many items a feed lists and about how long their HTML is.
type shape struct {
	items, bodyBytes int
	full, podcast    bool
}

// A feedSpec fixes all of one feed, so that it renders the same every time.
type feedSpec struct {
	shape
	seed   uint64
	number int
	// The dialect: Atom or RSS, CDATA or entities, GMT or a numeric zone.
	atom, cdata, gmt bool
	hasETag, changes bool
}

func newFeedSpec(seed uint64, n int) feedSpec {
	dice := rand.New(rand.NewPCG(seed, uint64(n)))
	f := feedSpec{
		seed: seed, number: n,
		atom: dice.IntN(3) == 0, cdata: dice.IntN(2) == 0, gmt: dice.IntN(2) == 0,
		// The offsets keep the shares exact while spreading them over shapes and addresses.
		hasETag: (n+n/100)%4 != 3,
		changes: (n+n/10+n/100)%10 == 0,
	}
	switch percentile := n * 37 % 100; {
	case percentile == 0:
		f.shape, f.atom = shape{items: 600, bodyBytes: 1300, podcast: true}, false
	case percentile < 40:
		f.shape = shape{items: 10 + dice.IntN(11), bodyBytes: 5200, full: true}
	default:
		f.shape = shape{items: 10 + dice.IntN(21), bodyBytes: 250}
	}
	return f
}

type item struct {
	title, link, summary, body string
	date                       time.Time
}

// item builds item k. Item 0 is the one fresh item of the first poll, positive
// numbers are the backlog, and negative ones are published later.
func (f feedSpec) item(k int, start time.Time) *item {
	w := newWriter(f.seed+uint64(k)<<32, uint64(f.number))
	age := time.Hour + time.Duration(k)*time.Second
	if k > 0 {
		age = time.Duration(k+1)*36*time.Hour + time.Duration(w.IntN(3600))*time.Second
	}
	return &item{
		title:   w.phrase(4 + w.IntN(6)),
		link:    f.newLink(w),
		summary: w.sentence() + " " + w.sentence(),
		body:    w.article(f.bodyBytes/2 + w.IntN(f.bodyBytes)),
		date:    start.Add(-age),
	}
}

func (f feedSpec) newLink(w writer) string { return fmt.Sprintf("%s/posts/%x", f.home(), w.Uint64()) }

func (f feedSpec) home() string { return fmt.Sprintf("https://site%d.example", f.number) }

// render returns the feed after it has published `added` more items. As in a real
// feed, each one pushes the oldest out.
func (f feedSpec) render(start time.Time, added int) []byte {
	var items []*item
	for k := range f.items {
		items = append(items, f.item(k-added, start))
	}
	return f.write(items)
}

// write returns the feed that lists these items, of which the first is the newest.
func (f feedSpec) write(items []*item) []byte {
	var updated time.Time
	if len(items) > 0 {
		updated = items[0].date
	}
	var out bytes.Buffer
	head := rssHead
	entry := f.rssItem
	tail := "</channel>\n</rss>\n"
	if f.atom {
		head = atomHead
		entry = f.atomEntry
		tail = "</feed>\n"
	}
	fmt.Fprintf(&out, head, f.number, f.home(), f.date(updated))
	for _, it := range items {
		out.WriteString(entry(it))
	}
	out.WriteString(tail)
	return out.Bytes()
}

const rssHead = `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
<channel>
<title>Site %d</title>
<link>%s</link>
<description>Generated news</description>
<lastBuildDate>%s</lastBuildDate>
`

const atomHead = `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Site %d</title>
<id>%s/</id>
<link href="%[2]s"/>
<updated>%s</updated>
`

func (f feedSpec) rssItem(it *item) string {
	description, extra := it.body, ""
	switch {
	case f.full:
		description, extra = it.summary, "  <content:encoded>"+f.wrap(it.body)+"</content:encoded>\n"
	case f.podcast:
		extra = fmt.Sprintf(`  <enclosure url="%s.mp3" length="48000000" type="audio/mpeg"/>
  <itunes:duration>00:50:00</itunes:duration>
  <itunes:summary>%s</itunes:summary>
`, it.link, html.EscapeString(it.summary))
	}
	return fmt.Sprintf(`<item>
  <title>%s</title>
  <link>%s</link>
  <guid isPermaLink="false">%[2]s#id</guid>
  <dc:creator>Writer %d</dc:creator>
  <category>News</category>
  <pubDate>%s</pubDate>
  <description>%s</description>
%s</item>
`, html.EscapeString(it.title), it.link, f.number, f.date(it.date), f.wrap(description), extra)
}

func (f feedSpec) atomEntry(it *item) string {
	element := "summary"
	if f.full {
		element = "content"
	}
	return fmt.Sprintf(`<entry>
  <title>%s</title>
  <link rel="alternate" href="%s"/>
  <id>%[2]s#id</id>
  <author><name>Writer %d</name></author>
  <published>%s</published>
  <updated>%[4]s</updated>
  <%s type="html">%s</%[5]s>
</entry>
`, html.EscapeString(it.title), it.link, f.number, f.date(it.date), element, f.wrap(it.body))
}

func (f feedSpec) wrap(markup string) string {
	if f.cdata {
		return "<![CDATA[" + markup + "]]>"
	}
	return html.EscapeString(markup)
}

func (f feedSpec) date(t time.Time) string {
	zone, layout := time.FixedZone("", (f.number%17-8)*3600), time.RFC1123Z
	if f.gmt {
		zone, layout = time.FixedZone("GMT", 0), time.RFC1123
	}
	if f.atom {
		layout = time.RFC3339
	}
	return t.In(zone).Format(layout)
}

// A writer makes prose in which a few words are common and most are rare, so that
// it compresses about as well as real text.
type writer struct{ *rand.Rand }

func newWriter(seed, stream uint64) writer { return writer{rand.New(rand.NewPCG(seed, stream))} }

var (
	commonWords = strings.Fields(`the of and to a in that is for it with as on was by this are from at but we have
		it’s new more when`)
	syllables = strings.Fields("ba con der el fi gra ho in ka lo men nu or pre qui re sto ter un ver")
)

func (w writer) word() string {
	if w.IntN(2) == 0 {
		return commonWords[w.IntN(len(commonWords))]
	}
	word := ""
	for n := len(syllables) + w.IntN(1+w.IntN(4000)); n > 0; n /= len(syllables) {
		word += syllables[n%len(syllables)]
	}
	return word
}

func (w writer) phrase(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = w.word()
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

func (w writer) sentence() string { return w.phrase(8+w.IntN(14)) + "." }

func (w writer) article(size int) string {
	var out strings.Builder
	for out.Len() < size {
		switch w.IntN(10) {
		case 0:
			fmt.Fprintf(&out, "<h2>%s</h2>\n", w.phrase(4))
		case 1:
			fmt.Fprintf(&out, `<figure><img src="https://img.example/%x.jpg" alt="%s" width="800"></figure>`,
				w.Uint32(), w.phrase(3))
		case 2:
			fmt.Fprintf(&out, "<ul><li>%s</li><li><code>a &lt; b</code> &amp; %s</li></ul>\n",
				w.sentence(), w.phrase(5))
		case 3, 4:
			fmt.Fprintf(&out, `<p>%s <a href="https://ref.example/%s?a=1&amp;b=2">%s</a>&#8230;</p>`,
				w.sentence(), w.word(), w.phrase(3))
		default:
			fmt.Fprintf(&out, "<p>%s <em>%s</em> %s</p>\n", w.sentence(), w.phrase(2), w.sentence())
		}
	}
	return out.String()
}
