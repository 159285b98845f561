package page

import (
	"reflect"
	"strings"
	"testing"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func parsed(t *testing.T, text string) *Page {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func flushed(t *testing.T, p *Page) string {
	t.Helper()
	if remarks, err := p.Flush(); err != nil {
		t.Fatal(err, remarks)
	}
	return p.Text()
}

func TestSameAllowsOnlyWhatProgramsChange(t *testing.T) {
	for _, c := range []struct {
		ours, theirs string
		isSame       bool
	}{
		{"On Skye.", "On [[Skye]].", true},
		{"On skye.", "On [[Skye]].", true},
		{"On Skye.", "On [[Isle of Skye|Skye]].", true},
		{"On [[Skye]] and Mull.", "On [[The isle]] and [[Mull]].", true},
		{"On [[Skye]].", "On Skye.", true},
		{"One long line.\n", "One long\r\n  line.  \r\n", true},
		{"On Skye.", "On [[Mull]].", false},
		{"On [[Skye]].", "On [[Skye|my island]].", false},
		{"On Skye", "On [[Skye boats]]", false},
		{"On Skye.", "On skye.", false},
		{"On Skye.", "On Skye. Really?", false},
		{"On Skye.", "Not on Skye.", false},
	} {
		if Same(c.ours, c.theirs) != c.isSame {
			t.Errorf("Same(%q, %q) is not %v", c.ours, c.theirs, c.isSame)
		}
	}
}

func TestAnEntryIsAnIDInTheTimelineWithAllThatIsIndentedUnderIt(t *testing.T) {
	const entry = "- 2027-01-01 — Said. ^abcdef\n"
	for body, want := range map[string]string{
		"## Timeline\n\n" + entry:                                     entry,
		"## Timeline\r\n* 2027-01-01 — Said. ^abcdef":                 entry,
		"## Picks\n- Copy ^abcdef\n\n## Timeline\n" + entry:           entry,
		"## Timeline\n### January\n" + entry:                          entry,
		"## Timeline\n" + entry + "\n  Why?\n\n- 2026-01-01 — Old.\n": entry + "\n  Why?\n",
		"## Timeline\n- Wrapped\n  here ^abcdef\n":                    "- Wrapped\n  here ^abcdef\n",
		"## Picks\n" + entry:                                          "",
		"## Timeline\n```\n" + entry + "```\n":                        "",
	} {
		equal(t, parsed(t, body).Get(Entry.Key("abcdef")), want)
	}
}

func TestReadNote(t *testing.T) {
	cited := []Citation{{"A (x", "https://a.example/1"}}
	for entry, want := range map[string]Note{
		"- 2027-01-01 — Up (a bit). ([A (x](https://a.example/1)) ^abcdef\n": {Text: "Up (a bit).", Citations: cited},
		"- 2027-01-01 — Up. (Ada: Prices (new)) ^abcdef\n  - more\n": {
			Text: "Up. - more", Citations: []Citation{{Label: "Ada: Prices (new)"}},
		},
		"- 2027-01-01 — Up. ([A (x](https://a.example/1), Ada: Hi) ^abcdef\n": {
			Text: "Up.", Citations: append(cited, Citation{Label: "Ada: Hi"}),
		},
		"- 2027-01-01 — (retracted) (corrected by [[#^bbbbbb]]) Up. ^abcdef\n": {Text: "Up.", Status: Retracted},
		"- 2027-01-01: (overtaken by [[P#^bbbbbb]]) Up. ^abcdef\n": {
			Text: "Up.", Status: Overtaken, By: "bbbbbb",
		},
	} {
		want.ID = "abcdef"
		want.Date = "2027-01-01"
		equal(t, ReadNote(entry), want)
	}
}

func TestANoteCannotPassForAMark(t *testing.T) {
	entry := NewEntry("abcdef", "2027-01-01", "(retracted) papers are many.\n", nil, nil)
	equal(t, ReadNote(entry.Text).Status, "")
}

func TestRemovingItemsKeepsTheRestOfTheList(t *testing.T) {
	for _, c := range []struct{ before, going, after string }{
		{"tags: [a, b, c] # why]\n", "a", "tags: [b, c] # why]\n"},
		{"tags: [a, b, c] # why]\n", "b c", "tags: [a] # why]\n"},
		{"tags: [a,'b',c]\n", "a c", "tags: ['b']\n"},
		{"tags: [a, b]\n", "a b", "tags: []\n"},
		{"tags:\n  - a\n  # about b\n  - b\nz: 1\n", "a", "tags:\n  # about b\n  - b\nz: 1\n"},
		{"tags:\n- \"a\"\n- b\n", "a b", "tags:\n"},
		{"tags:\n- a\n- a # mine\n", "a", "tags:\n- a # mine\n"},
		{"tags:\n- a # mine\n", "a", "tags:\n- a # mine\n"},
	} {
		p := parsed(t, "---\n"+c.before+"---\n")
		for tag := range strings.FieldsSeq(c.going) {
			p.Remove(ListItem(Tags, tag).Key)
		}
		equal(t, flushed(t, p), "---\n"+c.after+"---\n")
	}
}

func TestNowIsDated(t *testing.T) {
	for now, want := range map[string]string{
		"Calm.\n":                    "Calm. (as of 2027-01-02)\n",
		"Calm. (as of 2020-01-01)\n": "Calm. (as of 2027-01-02)\n",
		"```\ncode\n```\n":           "```\ncode\n```\n\n(as of 2027-01-02)\n",
	} {
		dated := DatedNow(now, "2027-01-02")
		equal(t, dated, want)
		_, date := Read("## Now\n\n" + dated).Now()
		equal(t, date, "2027-01-02")
	}
}

func TestACitationNamesThePublisher(t *testing.T) {
	for _, c := range [][3]string{
		{"World", "https://www.theguardian.com/world/a", "theguardian.com"},
		{"World news | The Guardian", "https://www.theguardian.com/world/a", "The Guardian"},
		{"NDTV News Search Records Found 1000", "https://www.ndtv.com/a", "NDTV"},
		{"BBC News - World", "https://www.bbc.co.uk/news/a", "BBC"},
		{"Le Monde.fr - Actualités", "https://www.lemonde.fr/a", "Le Monde.fr"},
		{"NPR (Online News)", "https://npronlinenews.example/a", "NPR Online News"},
		{"Hacker News", "https://blog.example.org/a", "blog.example.org"},
		{"News", "https://news.example.org/a", "news.example.org"},
		{"News - World", "https://www.news.com.au/a", "news.com.au"},
		{"River Watch", "https://river.example/a", "river.example"},
		{"Nature", "https://www.nature.com/a", "Nature"},
		{"Ann Example's Weblog", "https://annexample.net/a", "Ann Example"},
		{"", "https://a.example/", "a.example"},
		{"Our wiki", "http://10.0.0.5/a", "Our wiki"},
	} {
		equal(t, publisher(c[0], c[1]), c[2])
	}
}

func TestTagsAreSpeltForObsidian(t *testing.T) {
	for given, want := range map[string]string{
		"#go": "go", "machine learning": "machine-learning", "C++": "C-plus-plus", "C#": "C-sharp", ".NET": "dot-NET",
		"2027": "_2027", "node.js": "node-js", "db/sql/": "db/sql", "R&D": "R-and-D", "数据库": "数据库", "👩‍💻": "👩‍💻",
		"?": "", "<% tp.x %>": "tp-x",
	} {
		equal(t, ValidTag(given), want)
	}
}

func TestFootnotesOfTwoPagesDoNotClash(t *testing.T) {
	const other = "B[^1] and[^1-2].\n\n[^1]: b\n[^1-2]: c\n"
	equal(t, WithOwnFootnotes("A[^1][^10].\n\n[^1]: a\n[^10]: d\n", other), "A[^1-3][^10].\n\n[^1-3]: a\n[^10]: d\n")
	equal(t, WithOwnFootnotes("A[^un].\n\n[^Un]: a\n", "B[^UN].\n\n[^UN]: b\n"), "A[^Un-2].\n\n[^Un-2]: a\n")
}
