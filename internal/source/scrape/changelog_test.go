package scrape

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const changes = `<h3>Fixed</h3><ul><li>{X} (<a href="https://code.example/pull/{N}">#{N}</a>)</li>
	<li>See <a href="/docs/the-long-guide-{N}">the guide to upgrading, part {N}</a></li></ul>`

func TestChangelogs(t *testing.T) {
	for name, test := range map[string]struct{ page, title, fragment string }{
		"linked versions": {
			`<h1>Changelog</h1><h2>Unreleased</h2><p>Soon.</p>` +
				each(`<h2 id="1{D}0---2026">
				<a href="https://code.example/compare/{N}">1.{D}.0</a> - 2026-03-{D}</h2>`+changes),
			"1.{D}.0 - 2026-03-{D}", "1{D}0---2026",
		},
		"sections with numbered ids": {
			each(`<section id="id{N}"><h2>Version 1.{D}<a href="#id{N}">¶</a></h2><p>Released on 2026-03-{D}</p>` +
				changes + `</section>`),
			"Version 1.{D}", ":~:text=Version%201.{D}",
		},
		"dates": {
			each(`<h2 id="march-{D}-2026">March {D}, 2026</h2>` + changes), "March {D}, 2026", "march-{D}-2026",
		},
		"titles beside a date": {
			each(`<div class="entry"><div><time datetime="2026-03-{D}">Mar {D}</time></div><div><h2>Feature {N}</h2>` +
				changes + `</div></div>`),
			"Feature {N}", ":~:text=Feature%20{N}&text=2026%2D03%2D{D}",
		},
		"a date above each title": {
			each(`<p>{D} March 2026</p><h2 id="feature-{N}">Feature {N}</h2>` + changes), "Feature {N}", "feature-{N}",
		},
		"wrapped headings": {
			each(`<div class="heading"><h2>v1.{D}</h2><a id="user-content-v1{D}" href="#v1{D}"></a></div>
			<p>2026-03-{D}</p>` + changes),
			"v1.{D}", "user-content-v1{D}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := mustParse(t, framed(test.page), "")
			if len(result.Items) != len(titles) {
				t.Fatalf("titles: %q", titlesOf(result))
			}
			for i, item := range result.Items {
				got := fmt.Sprintln(item.Title, item.Link, item.Published.Format(time.DateOnly))
				want := some(test.title+" "+address+"#"+test.fragment+" 2026-03-{D}\n", i, i+1)
				if got != want {
					t.Errorf("got  %swant %s", got, want)
				}
				text := prose.Text(item.Body.HTML())
				if !strings.Contains(text, teaserOf(i)) || strings.Contains(text, teaserOf(i+1)) {
					t.Errorf("%s has the text %q", item.Title, text)
				}
			}
		})
	}
}

func TestPatchReleasesUnderSmallerHeadings(t *testing.T) {
	page := `<h3>2.0.1</h3><p>A fix.</p><h2>2.0.0</h2><h3>Upgrading from 1.9</h3><p>Much.</p><h2>1.9.0</h2><p>More.</p>
		<h2>1.8.0</h2><p>Some.</p>`
	got := titlesOf(mustParse(t, page, ""))
	if !slices.Equal(got, []string{"2.0.1", "2.0.0", "1.9.0", "1.8.0"}) {
		t.Errorf("%q", got)
	}
}

func TestEntriesKeepTheirNamesWhenOneIsAdded(t *testing.T) {
	const template = `<div><h2>Bug fixes</h2><time>2026-03-{D}</time><p>{X}</p></div>`
	before := mustParse(t, some(template, 1, 4), "").Items
	after := mustParse(t, some(template, 0, 3), "").Items
	if after[1].Identity() != before[0].Identity() || after[2].Identity() != before[1].Identity() {
		t.Errorf("%+v became %+v", before, after)
	}
	if after[0].GUID == after[1].GUID || after[0].Link == after[1].Link {
		t.Errorf("two entries look like one: %+v", after)
	}
}
