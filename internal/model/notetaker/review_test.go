package notetaker

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
)

func newReport(id, title, body string) Report {
	const date = "2027-01-02"
	evidence := []verify.CitedText{{ID: id, Text: title + ".\n" + body, Date: date}}
	return Report{ID: id, Date: date, Title: title, Body: body, Evidence: evidence}
}

// harbourPage has the stories a (told by a and b) and c.
func harbourPage() Page {
	return Page{
		Name: "Harbour",
		Now:  "The quay is 300 metres long.",
		Notes: []EarlierNote{
			{ID: "later1", Date: "2027-02-01", Text: "The crane is sold."},
			{ID: "older1", Date: "2026-12-01", Text: "The ferry is in the dock."},
		},
		Stories: []PickedStory{
			{Reports: []Report{
				newReport("a", "Ferry sails again", "It carries 120 people. See http://ferry.example/times for more."),
				newReport("b", "Ferry is back", "The repair took 14 months."),
			}},
			{Reports: []Report{newReport("c", "Dredging begins", "It costs $2 million.")}},
		},
	}
}

// draftOf reads replies as Write does, and describes the draft on one line.
func draftOf(t *testing.T, page Page, replies ...string) string {
	t.Helper()
	r := &review{page: page}
	for _, text := range replies {
		var reply writeReply
		if err := json.Unmarshal([]byte(text), &reply); err != nil {
			t.Fatal(err)
		}
		r.read(reply, r.shownReports())
	}
	draft := r.draft(true)
	var parts []string
	for _, verdict := range draft.Verdicts {
		parts = append(parts, []string{"unjudged", "skipped", "noted"}[verdict])
	}
	for _, note := range draft.Notes {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(note.IDs, " ", note.Text, " ", note.Corrects, note.Overtakes)))
	}
	if draft.Now != "" {
		parts = append(parts, fmt.Sprint("now ", draft.NowIDs, " ", draft.Now))
	}
	return strings.Join(slices.Concat(parts, draft.Remarks), " | ")
}

func TestReadingNotes(t *testing.T) {
	const sails = `{"ids":["a"],"note":"It sails."}`
	for name, test := range map[string]struct {
		replies []string
		want    string
	}{
		"silence is no verdict": {
			[]string{`{"notes":[` + sails + `]}`},
			"noted | unjudged | [a] It sails.",
		},
		"nor is a note with no text": {
			[]string{`{"notes":[{"ids":["a"],"text":"It sails."},{"ids":["c"],"note":"N/A"}]}`},
			"unjudged | unjudged",
		},
		"a skip names any report": {
			[]string{`{"skipped":[" B ","c"]}`},
			"skipped | skipped",
		},
		"a note cites two stories": {
			[]string{`{"notes":[{"ids":["a","c","unshown"],"note":"Work goes on."}]}`},
			"noted | noted | [a c] Work goes on.",
		},
		"a story has two notes, and one is said twice": {
			[]string{`{"notes":[{"ids":["c"],"note":"It digs."},` + sails + `,` + sails +
				`,{"ids":["b"],"note":"It is back."}]}`},
			"noted | noted | [a] It sails. | [b] It is back. | [c] It digs.",
		},
		"a forgotten citation is added": {
			[]string{`{"notes":[{"ids":["a"],"note":"It was away for 14 months."}],"skipped":["c"]}`},
			"noted | skipped | [a b] It was away for 14 months.",
		},
		"an address stays only if a report has it": {
			[]string{`{"notes":[{"ids":["a"],"note":"See http://ferry.example/times or http://ferry.example/times?x=1 now."}]}`},
			"noted | unjudged | [a] See http://ferry.example/times or now.",
		},
		"a mended note": {
			[]string{`{"notes":[{"ids":["a"],"note":"It carries 900 people."}],"skipped":["c"]}`, `{"notes":[` + sails + `]}`},
			"noted | skipped | [a] It sails.",
		},
		"a note that stays wrong": {
			[]string{`{"notes":[{"ids":["c"],"note":"It has 77 pumps."}],"skipped":["a"]}`, `{}`},
			"skipped | noted | [c] Dredging begins | a note is left out: 77 is not in c, which has $2 million",
		},
		"Now draws on all stories and on the page": {
			[]string{`{"notes":[` + sails + `],"skipped":["c"],"pages":[{"name":"harbour",` +
				`"now":"120 people sail from the 300 metres of quay, and dredging costs $2 million."}]}`},
			"noted | skipped | [a] It sails. | now [a c] " +
				"120 people sail from the 300 metres of quay, and dredging costs $2 million.",
		},
		"a placeholder is no Now": {
			[]string{`{"notes":[` + sails + `],"skipped":["c"],"pages":[{"name":"Harbour","now":"N/A"}]}`},
			"noted | skipped | [a] It sails.",
		},
		"a mended Now": {
			[]string{
				`{"notes":[` + sails + `],"skipped":["c"],"pages":[{"name":"Harbour","now":"It has 77 boats."}]}`,
				`{"pages":[{"name":"Harbour","now":"It has a ferry."}]}`,
			},
			"noted | skipped | [a] It sails. | now [a] It has a ferry.",
		},
		"marks": {
			[]string{`{"notes":[{"ids":["a"],"note":"It sails.","overtakes":"^older1"},` +
				`{"ids":["b"],"note":"It is back.","overtakes":"later1"},{"ids":["c"],"note":"It digs.","corrects":"absent"}]}`},
			"noted | noted | [a] It sails. older1 | [b] It is back. | [c] It digs. | " +
				"note later1 is not marked as overtaken, as it has the newer news | " +
				"the model asked to mark a note that the page does not have",
		},
	} {
		if got := draftOf(t, harbourPage(), test.replies...); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestReportsThatMustReachThePage(t *testing.T) {
	for reply, want := range map[string]string{
		`{"notes":[{"ids":["a","b"],"note":"It sails."}]}`: "[a b] It sails. | [b] Ferry is back | [c] Dredging begins",
		`{"notes":[{"ids":["b"],"note":"It is back."}]}`:   "[b] It is back. | [a] Ferry sails again | [c] Dredging begins",
		`{"notes":[{"ids":["a"],"note":"Yes."},{"ids":["b"],"note":"No."}],"skipped":["c"]}`: "[a] Yes. | [b] No. | " +
			"[c] Dredging begins",
	} {
		page := harbourPage()
		page.Stories[0].Reports[1].Disagrees = true
		page.Stories[1].Reports[0].Required = true
		if got := draftOf(t, page, reply); got != "noted | noted | "+want {
			t.Errorf("%s: got %s", reply, got)
		}
	}
}

func TestAStoryShowsItsFullestReportWithItsEnding(t *testing.T) {
	long := "The ferry sailed. " + strings.Repeat("The sea was calm all day. ", 1000) + "The fare will double."
	story := PickedStory{Reports: []Report{
		newReport("a", "Teaser", "Read on."), newReport("b", "Second", ""), newReport("c", "Third", ""),
		newReport("d", "Full", long), newReport("e", "Against", "It did not sail."),
	}}
	story.Reports[4].Disagrees = true
	story.Reports[2].Date = "2027-01-03"
	if got := idsOf(story.shown()); !slices.Equal(got, []string{"d", "e", "c", "a"}) {
		t.Error(got)
	}
	for _, room := range []int{1500, 5000} {
		data := fitted(room, story.asData)
		if len(data) > room || len(data) < room*3/4 {
			t.Errorf("%d bytes in a room of %d", len(data), room)
		}
		for _, part := range []string{"The ferry sailed.", "The fare will double.", "It did not sail."} {
			if !strings.Contains(data, part) {
				t.Errorf("%q is not in %s", part, data)
			}
		}
	}
}

func TestReadingPicks(t *testing.T) {
	lines := []Line{{ID: "a"}, {ID: "b", Page: "Hinted"}, {ID: "c"}}
	for reply, want := range map[string]string{
		`{"picks":[]}`: "map[] map[a:true b:true c:true] false",
		`{}`:           "map[] map[] true",
		`{"picks":[{"id":"A","page":"[[Tides]]"}]}`:                      "map[a:Tides] map[b:true c:true] false",
		`{"picks":[{"id":"a","page":"None"},{"id":"b","page":"null"}]}`:  "map[b:Hinted] map[c:true] true",
		`{"picks":[{"id":"a","page":"../up"}]}`:                          "map[] map[b:true c:true] true",
		`{"picks":[{"id":"x","page":"Bees"},{"id":"a","page":"Tides"}]}`: "map[a:Tides] map[] true",
	} {
		var decoded pickReply
		if err := json.Unmarshal([]byte(reply), &decoded); err != nil {
			t.Fatal(err)
		}
		picks, fault := decoded.judge(lines)
		if got := fmt.Sprint(picks.Pages, picks.Passed, fault != nil); got != want {
			t.Errorf("%s: got %s", reply, got)
		}
	}
}
