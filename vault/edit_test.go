package vault

import (
	"flag"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// onlyInserts reports whether all bytes of before are in after, in order.
func onlyInserts(before, after string) bool {
	for i := 0; i < len(after) && before != ""; i++ {
		if after[i] == before[0] {
			before = before[1:]
		}
	}
	return before == ""
}

// edit returns the text of a page with an entry recorded on it. It touches no file.
func edit(content string, entry Entry) (string, error) {
	a := newAddition(entry)
	if len(a.problems) > 0 {
		return "", a.problems[0]
	}
	emptyLog().Forget()
	op, err := Vault{Dir: "no such folder"}.newOperation(emptyLog(), Run{})
	if err != nil {
		return "", err
	}
	e := op.editor("agent/P.md")
	if err := e.setText(content); err != nil {
		return "", err
	}
	err = newRecorder(e).addAll([]addition{a})
	return e.Text(), err
}

var emptyLog = sync.OnceValue(func() *history.Log {
	log := history.New("", "")
	_ = log.Open()
	return log
})

var writtenNull = regexp.MustCompile(`(tags|summary|sources)["']?:\s+(null|Null|NULL|~|""|'')`)

// checkEdit holds an edit to its promises, and returns the error if the page or entry is refused.
func checkEdit(t rapid.TB, page string, entry Entry) error {
	once, err := edit(page, entry)
	if err != nil {
		return err
	}
	withoutNulls := strings.NewReplacer("null", "", "Null", "", "NULL", "", "~", "", `"`, "", "'", "", " ", "")
	if !onlyInserts(page, once) && (!writtenNull.MatchString(page) || !onlyInserts(withoutNulls.Replace(page), once)) {
		t.Fatalf("not an insertion:\n%q\n%q", page, once)
	}
	twice, err := edit(once, entry)
	if err != nil {
		t.Fatalf("refused the second time: %v\n%q", err, once)
	}
	if twice != once {
		t.Fatalf("not idempotent:\n%q\n%q", once, twice)
	}
	return nil
}

func generatedPage(t *rapid.T) string {
	oneOf := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }
	fields := rapid.Permutation([]string{
		oneOf("", "sources:\n", "sources: []\n", "sources: [a, 'b]'] # ]\n", "sources: [{url: x},\n  ]\n",
			"sources:\n- url: x\n  n: |+\n    y\n\n", "sources:\n    -   \"[[É]]\"\n"),
		oneOf("", "tags:\n", "tags: [a]\n", "tags:\n  - a\n  # b\n", "tags: a b\n"),
		oneOf("", "summary:\n", "summary: >-\n  a\n  ---\n"),
		oneOf("", "# comment\n", "\n"),
		oneOf("", "created: {{date}}\n", "🌳: [[x]]\n", "base: &b {k: 1}\nuse: *b\n"),
	}).Draw(t, "fields")
	page := oneOf("Text\n", "---\n"+strings.Join(fields, "")+"---\n") + generatedMarkdown(t)
	page = strings.TrimSuffix(page, oneOf("", "\n"))
	return oneOf("", "\uFEFF") + strings.ReplaceAll(page, "\n", oneOf("\n", "\r\n"))
}

func generatedMarkdown(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "Text\n", "## Sources\n", "Sources\n---\n", "# Other\n", "### Sub\n", "- item\n",
		"* [a](https://a.example/)\n", "1. one\n",
		"```\n", "~~~~\n", "    code\n", "> quote\n", "<!--\n", "-->\n", "%%\n", "<div>\n", "<script>\n", "---\n",
		"[ref]: https://r.example/\n",
	}), 0, 8).Draw(t, "lines"), "")
}

func TestGeneratedPagesOnlyGainText(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			must(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String()
		entry := Entry{Note: "Note\n" + generatedMarkdown(t), Now: "Now\n" + generatedMarkdown(t),
			Summary: text.Draw(t, "summary"), Tags: []string{text.Draw(t, "tag")}, Sources: []Source{
				{URL: "https://example.com/" + text.Draw(t, "path"), Title: text.Draw(t, "title"), Date: "2027-01-01"},
				{Title: "No link " + text.Draw(t, "title"), Date: "2027-01-02"},
			}}
		if rapid.Bool().Draw(t, "as prose") {
			entry.Sources = nil
		}
		page := generatedPage(t)
		if err := checkEdit(t, page, entry); err != nil {
			t.Fatalf("%v\npage %q\nnote %q\nnow %q", err, page, entry.Note, entry.Now)
		}
	})
}

func TestEveryCorpusNoteTakesASource(t *testing.T) {
	corpus := testcorpus.Path(t, "vault")
	before := contents(t, Vault{Dir: corpus})
	v := newVault(t, before)
	v.Writable = []string{"."}
	var entries []Entry
	for name := range before {
		if strings.HasSuffix(name, ".md") {
			entries = append(entries, Entry{Page: name, Note: "A note.", Tags: []string{"rss"}, Sources: post})
		}
	}
	results := record(t, v, entries...)
	equal(t, len(results), 103)
	after := contents(t, v)
	for _, result := range results {
		text := after[result.Path]
		if !onlyInserts(before[result.Path], text) || !strings.Contains(text, postEntry) ||
			!strings.Contains(text, postLine) {
			t.Errorf("%s became\n%s", result.Path, text)
		}
	}
	record(t, v, entries...)
	equal(t, contents(t, v), after)
	undo(t, v, "")
	for name, text := range contents(t, v) {
		equal(t, text, before[name])
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(postFront+"Text\n"+postBlock+"\n# End", "A note", "Title", "https://example.com/a(b)?c=%zz#d")
	f.Add("\uFEFF---\r\ntags: [a] # ]\r\nsources: ~\r\nsummary: ''\r\n---", "```\n## Sources", "no: [[x]]",
		"mailto:a@b")
	f.Add("---\n{sources: [a, ], tags: }\n---\n<!-- [[x|y]]", "Sources\n---\n%%", "1.10", "http://[::1]/")
	f.Add("---\nsources:\n- |\n  a\n# b\n---\nSources\n---\n* a\n\n***\n", "- a\n  ```", "#", "")
	f.Fuzz(func(t *testing.T, page, note, title, url string) {
		entry := Entry{Note: note, Summary: title, Tags: []string{title},
			Sources: []Source{{URL: url, Title: title, Date: "2027-01-01"}}}
		if len(newAddition(Entry{Sources: entry.Sources}).problems) == 0 {
			must(t, checkEdit(t, "", Entry{Summary: title,
				Sources: entry.Sources})) // no feed text is grounds for refusal
		}
		_ = checkEdit(t, page, entry) // refusing is allowed; damage is not

		// Reading takes any page.
		readAll(page)
	})
}

func readAll(content string) {
	p := page.Read(content)
	p.Links()
	p.Notes()
	p.Now()
	p.Meta()
	p.Cited()
	p.BodyParts()
}
