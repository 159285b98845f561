package scrape

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func TestDatedRowsNeedNoLinks(t *testing.T) {
	const (
		linked   = `<div><time>2026年3月{D}日</time><p><a href="{U}">{T}</a></p></div>`
		unlinked = `<div><time>2026年3月{D}日</time><p>{T}</p></div>`
	)
	for name, content := range map[string]string{
		"a table":           "<table>" + each(`<tr><th>Mar {D}, 2026</th><td>{T}</td></tr>`) + "</table>",
		"a definition list": "<dl>" + each(`<dt>2026.03.{D}</dt><dd>{T}</dd>`) + "</dl>",
		"paragraphs":        each(`<p><b>March {D}, 2026:</b> {T}</p>`),
		"long lines":        "<ul>" + each(`<li>[2026-03-{D}] {T}. {X}</li>`) + "</ul>",
		"folded releases":   each(`<details><summary>{T} 1.{D} (2026-03-{D})</summary><p>{X}</p></details>`),
		"some with a link":  some(unlinked, 0, 1) + some(linked, 1, 3) + some(unlinked, 3, 5),
		"days with no news": each(`<div><b>2026-03-{D}</b><p><a href="{U}">{T}</a></p></div>
			<div><b>2026-02-{D}</b><p>No incidents reported.</p></div>`),
	} {
		t.Run(name, func(t *testing.T) {
			result := mustParse(t, framed(content), "")
			if !slices.EqualFunc(titlesOf(result), titles, strings.Contains) {
				t.Fatalf("titles: %q", titlesOf(result))
			}
			links := map[string]bool{}
			for i, item := range result.Items {
				if item.Published.Day() != 25-i || links[item.Link] {
					t.Errorf("%s: date %v, link %s", item.Title, item.Published, item.Link)
				}
				links[item.Link] = true
			}
		})
	}
}

func TestCommentsAreNoRows(t *testing.T) {
	_, err := Parse([]byte(framed(each(`<p><b>2026-03-1{N}</b> {X}</p>`))), "", address, "")
	if !errors.Is(err, ErrNoItems) {
		t.Errorf("got %v", err)
	}
}

func TestCardsThatAScriptBringsInKeepTheirHiddenTextHidden(t *testing.T) {
	const card = `<a href="{U}"><h3>{T}</h3></a><p>{X}<span style="opacity:0">zebra</span></p>`
	for _, content := range []string{
		each(`<div style="opacity:0;transform:translateY(20px)">` + card + `</div>`),
		`<div hidden id="S:0">` + each(`<div>`+card+`</div>`) + `</div>`,
	} {
		result := mustParse(t, framed(content), "")
		if !slices.Equal(titlesOf(result), titles) || prose.Text(result.Items[0].Body.HTML()) != teaserOf(0) {
			t.Errorf("got %q, %s", titlesOf(result), result.Items[0].Body.HTML())
		}
	}
}

func TestOnlyWhatHoldsALinkIsRevealed(t *testing.T) {
	const faded = ` style="opacity:0"`
	for page, want := range map[string]string{
		`<div` + faded + `><div></div><a href=x>a</a></div>`: `<div><div></div><a href=x>a</a></div>`,
		`<input` + faded + `><a` + faded + `>a</a>`:          `<input` + faded + `><a>a</a>`,
		`<p` + faded + `>a</p><a href=x>b</a>`:               `<p` + faded + `>a</p><a href=x>b</a>`,
	} {
		if got := withCardsRevealed(page); got != want {
			t.Errorf("%s: got %s", page, got)
		}
	}
}
