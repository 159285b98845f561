package digest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"
)

func sample() *Digest {
	return &Digest{
		Day: "2027-01-02", Since: "2026-12-26", Items: 5, Sources: 4, Summary: "The gist.",
		Methods: []string{"extractive"}, Failed: []string{"Quay (HTTP 404)"},
		Stories: []ShownStory{{
			Title: "Ferry sails", SourceLink: SourceLink{"Gazette", "https://a.test/1"}, Sentence: "The ferry sails again.",
			Published: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), Section: ForYou, Interest: "boats",
			AlsoIn: []SourceLink{{"B", "https://b.test/"}}, Pages: []string{"Ferry"},
		}, {
			Title: "Bridge opens", SourceLink: SourceLink{"Post", "https://a.test/2?utm_source=rss"}, Section: WidelyTold,
			AlsoIn: []SourceLink{{"B", "https://b.test/"}, {"C", "https://c.test/"}, {"D", ""}},
		}, {
			SourceLink: SourceLink{"Toots", "https://a.test/3"}, Sentence: "Fog today.", Section: Other,
		}},
		Waiting: 2, PageCount: 2,
		Pages: []NotedPage{{Page: "Ferry", Created: true, NoteCount: 2, Now: "It sails.", Notes: []PageNote{
			{Date: "2027-01-01", Text: "It passed its trials.", Sources: []SourceLink{{"Quay", "https://q.test/1"}}},
		}}},
	}
}

func TestMarkdown(t *testing.T) {
	want := `# RSS digest — 2026-12-26 to 2027-01-02

5 items from 4 sources. 2 newer items wait for tomorrow's digest.

## In your vault

### [[Ferry]] (new page, 2 notes)
Now: It sails.
- 2027-01-01: It passed its trials. ([Quay](https://q.test/1))
- 1 earlier note not shown.

1 more page changed.

## Summary

The gist.

## For you

1. [Ferry sails](https://a.test/1) — Gazette, 2027-01-01 · boats` + "  " + `
   The ferry sails again.
   - also in: B (https://b.test/)
   - recorded in: [[Ferry]]

## Widely told

2. [Bridge opens](https://a.test/2) — Post, no date
   - also in: [B](https://b.test/), [C](https://c.test/), D

## More from your feeds

3. [Fog today.](https://a.test/3) — Toots, no date

2 more items not shown.

---

Summaries: extractive. Feeds that failed: Quay (HTTP 404).
`
	if got := sample().VaultPage("en"); got != want {
		t.Error(got)
	}
	if got := sample().Markdown("en"); got != strings.ReplaceAll(want, "[[Ferry]]", "Ferry") {
		t.Error(got)
	}
	if got := sample().Markdown("zh"); strings.Contains(got, "%!") || !strings.Contains(got, "共 5 条，来自 4 个来源。") {
		t.Error(got)
	}
}

func TestAHeadlineThatIsTheOpeningIsShownOnce(t *testing.T) {
	d := Digest{Stories: []ShownStory{{Title: "The fog has…", Sentence: "The fog has lifted."}}}
	if got := d.Markdown("en"); strings.Count(got, "fog") != 1 || !strings.Contains(got, "1. The fog has lifted.") {
		t.Error(got)
	}
}

func TestHTMLHasOnlyOurOwnMarkup(t *testing.T) {
	const hostile = `"><script>x</script><img src=//a.test>`
	d := sample()
	d.Summary = hostile
	d.Failed = []string{hostile}
	note := PageNote{Date: hostile, Text: hostile, Sources: []SourceLink{{hostile, "javascript:x()"}}}
	d.Pages = []NotedPage{{Page: hostile, Now: hostile + ".", Notes: []PageNote{note}}}
	d.Stories[0] = ShownStory{
		Title: hostile, SourceLink: SourceLink{hostile, "https://a.test/" + hostile}, Sentence: hostile + ".",
		Interest: hostile, Pages: []string{hostile}, AlsoIn: []SourceLink{{hostile, "javascript:x()"}},
	}
	page, err := html.Parse(strings.NewReader(d.HTML("en")))
	if err != nil {
		t.Fatal(err)
	}
	allowed := strings.Fields("html head meta title style body h1 h2 h3 p section article a span footer")
	for node := range page.Descendants() {
		if node.Type == html.ElementNode && !slices.Contains(allowed, node.Data) {
			t.Errorf("<%s>", node.Data)
		}
		if node.Data == "a" && (len(node.Attr) != 1 || !strings.HasPrefix(node.Attr[0].Val, "https://")) {
			t.Error(node.Attr)
		}
	}
}

func TestALabelThatNamesAnotherSiteHidesNoAddress(t *testing.T) {
	for label, want := range map[string]bool{
		"https://bank.example/login":  true,
		"Log in at bank.com.":         true,
		"请访问bank.com登录":               true,
		"ｂａｎｋ．ｃｏｍ":                    true,
		"www.bank.example":            true,
		"News from blog.harbour.org":  false,
		"Node.js 3.5.0 is out. Go on": false,
	} {
		if disguises(label, "https://harbour.org/post") != want {
			t.Errorf("%q: want %v", label, want)
		}
	}
}

func TestTheOverviewHasOnlyWhatIsOutOfSight(t *testing.T) {
	boat := ShownStory{Title: "Ferry sails", Section: ForYou, Interest: "boats"}
	lock := ShownStory{Title: "Lock 2.0", Sentence: "It is faster.", Section: ForYou, Interest: "canals"}
	lock.Link = "https://a.test/lock?utm_source=feed"
	lock.Pages = []string{"Canals"}
	bridge := ShownStory{
		Title: "The new bridge opens to all traffic", Sentence: "It opened at noon.", Section: WidelyTold, Outlets: 11,
	}
	other := ShownStory{Title: "Tide tables", Section: Other}
	skipped := ShownStory{Title: "Kites", Section: Skipped, Interest: "wind", Outlets: 20}
	long := []ShownStory{boat, boat, boat, lock, lock, bridge, bridge, skipped}
	noted := []NotedPage{{Notes: []PageNote{{Sources: []SourceLink{{Link: "https://a.test/lock"}}}}}}
	const onLock, onBridge = "On canals: Lock 2.0. It is faster.", "From 11 outlets: The new bridge opens to all traffic."
	for name, test := range map[string]struct {
		digest   Digest
		maxChars int
		want     string
	}{
		"further down":   {Digest{Stories: long}, 800, onLock + "\n" + onBridge},
		"little room":    {Digest{Stories: long}, 60, onLock},
		"told by a note": {Digest{Stories: long, Pages: noted}, 800, onBridge},
		"all in sight":   {Digest{Stories: []ShownStory{boat, lock, bridge, bridge, other, other, skipped}}, 800, ""},
		"another is told more widely": {
			Digest{Stories: append([]ShownStory{{Section: ForYou, Outlets: 12}}, long...)}, 800, onLock,
		},
		"a short digest": {Digest{Stories: long[:6]}, 800, ""},
	} {
		if got := test.digest.Overview(test.maxChars, "en"); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestPagesTakeTurnsForTheRoom(t *testing.T) {
	withNotes := func(count int) NotedPage { return NotedPage{Notes: make([]PageNote, count)} }
	var d Digest
	d.SetPages(append([]NotedPage{withNotes(90)}, slices.Repeat([]NotedPage{withNotes(1)}, 19)...))
	got := fmt.Sprint(d.PageCount, len(d.Pages), d.Pages[0].NoteCount, len(d.Pages[0].Notes), len(d.Pages[14].Notes))
	if got != "20 15 90 16 1" {
		t.Error(got)
	}
}

func TestChoose(t *testing.T) {
	many := func(count int, candidate Candidate) []Candidate { return slices.Repeat([]Candidate{candidate}, count) }
	boats := Candidate{Feed: "a", ForYou: true, Interest: "boats"}
	canals := Candidate{Feed: "a", ForYou: true, Interest: "canals"}
	guess := Candidate{Feed: "a", ForYou: true}
	told := Candidate{Feed: "a", Outlets: 3}
	busy := Candidate{Feed: "busy"}
	quiet := Candidate{Feed: "quiet"}
	for name, test := range map[string]struct {
		candidates []Candidate
		limit      int
		want       string
	}{
		"interests, outlets, the rest": {[]Candidate{busy, told, {Outlets: 9}, guess, boats}, 9, "[4 3 2 1 0]"},
		"feeds take turns":             {append(many(5, busy), quiet), 3, "[0 5 1]"},
		"interests take turns":         {append(many(5, boats), canals), 3, "[0 5 1]"},
		"room for the widely told":     {append(many(9, boats), told, told), 4, "[0 1 2 9]"},
		"one feed's flood gives way":   {append(many(9, boats), many(9, told)...), 8, "[0 1 2 3 9 10 11 12]"},
		"room for the other feeds":     {append(many(9, told), quiet), 4, "[0 1 2 9]"},
		"guesses give way":             {append(many(9, guess), told, quiet), 4, "[0 1 2 9]"},
		"several feeds of one outlet":  {[]Candidate{busy, quiet, {Feed: "busy", Feeds: 2}}, 2, "[2 0]"},
		"the unwanted come last":       {[]Candidate{{Outlets: 9, Unwanted: true}, busy}, 2, "[1 0]"},
		"the skipped come after all":   {[]Candidate{{Outlets: 9, Skipped: true}, {Unwanted: true}, busy}, 3, "[2 1 0]"},
		"the skipped give way":         {[]Candidate{{ForYou: true, Skipped: true}, busy}, 1, "[1]"},
		"but not to the unwanted":      {[]Candidate{{Unwanted: true}, {Skipped: true}}, 1, "[1]"},
		"the skipped keep their order": {[]Candidate{{Skipped: true}, {Outlets: 9, Skipped: true}}, 2, "[1 0]"},
		"what was shown stays":         {[]Candidate{boats, told, {Kept: true}}, 2, "[0 2]"},
	} {
		if got := fmt.Sprint(Choose(test.candidates, test.limit)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestCheckDestination(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(dir, "tmp"))
	for name, content := range map[string]string{
		"notes.md": "# Mine\n", "empty.md": "", "profile": "", "tmp/tmp.x1": "", "tmp/.profile": "",
		"earlier.txt": sample().Markdown("en"), "zh.md": sample().Markdown("zh"), "page.html": sample().HTML("en"),
		"folder.md/a": "",
	} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for name, target := range map[string]string{"link.md": "profile", "dangling.md": "missing"} {
		if os.Symlink(target, filepath.Join(dir, name)) != nil {
			t.Skip("no symbolic links")
		}
	}
	for name, allowed := range map[string]bool{
		"new.md": true, "a/b/NEW.MD": true, "empty.md": true, "tmp/tmp.x1": true,
		"earlier.txt": true, "zh.md": true, "page.html": true,
		"new.sh": false, "new.html": false, "notes.md": false, "profile": false, "tmp/.profile": false,
		"folder.md": false, "link.md": false, "dangling.md": false, "notes.md/x.md": false,
	} {
		err := CheckDestination(filepath.Join(dir, name), ".md")
		if (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
