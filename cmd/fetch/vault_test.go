package main

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

func withoutNoteIDs(page string) string {
	return regexp.MustCompile(`(?m)\^[0-9a-z]{6}$`).ReplaceAllString(page, "^id")
}

func TestTenItemsAreRecordedInThreeCommands(t *testing.T) {
	posts := series("Post", 10, nil)
	w, _ := oneFeed(t, posts...)
	kept := w.fetch("--keep")
	var entries []string
	for i, item := range kept.Items {
		const entry = `{"page": "Topic %d", "ids": [%q], "note": "Note on Post %d.", ` +
			`"tags": ["go", "databases"], "summary": "One line"}`
		entries = append(entries, fmt.Sprintf(entry, i%5, item.ID, i))
	}
	w.write("notes.json", "\uFEFF["+strings.Join(entries, ",\r\n")+"]")
	equal(t, strings.Count(w.ok("vault", "apply", "notes.json"), "created: [[Topic "), 5)
	w.ok("ack", kept.Batch)
	w.prints()

	equal(t, withoutNoteIDs(w.read("vault/agent/pages/rss/Topic 0.md")), fmt.Sprintf(`---
tags: [go, databases]
summary: One line
sources:
  - url: https://blog.example/post-0
    date: %s
    added_by: rss-ingest
  - url: https://blog.example/post-5
    date: %s
    added_by: rss-ingest
---

## Timeline

- %[2]s — Note on Post 5. ([Blog](https://blog.example/post-5)) ^id
- %[1]s — Note on Post 0. ([Blog](https://blog.example/post-0)) ^id

## Sources

- %[1]s — [Post 0](https://blog.example/post-0)
- %[2]s — [Post 5](https://blog.example/post-5)
`, posts[0].date.Format(time.DateOnly), posts[5].date.Format(time.DateOnly)))
	equal(t, strings.Count(w.ok("vault", "apply", "notes.json"), "unchanged: "), 5)
	equal(t, w.ok("vault", "check"), "(no problems found)\n")
}

func TestItemsNameThePagesTheyMentionAndThoseThatCiteThem(t *testing.T) {
	mention := fresh("Replication comes to SQLite")
	mention.text = "Go home and read the notes on 数据库系统."
	w, _ := oneFeed(t, mention)
	for _, name := range []string{"SQLite", "数据库系统", "Go", "Home", "Notes"} {
		w.write("vault/"+name+".md", "A page.\n")
	}
	w.write("vault/Broken.md", "---\nsummary: a: b\n")
	id := w.fetch("--keep").Items[0].ID
	w.ok("vault", "add", "Log", id)
	holds(t, w.ok("--keep", "--brief"), "- pages: [[SQLite]], [[数据库系统]]\n- recorded in: [[Log]]\n")
	got := w.fetch().Items[0]
	same(t, append(got.Pages, got.RecordedIn...), []string{"SQLite", "数据库系统", "Log"})
}

func TestAnItemWithNoDateOrLinkCanBeRecorded(t *testing.T) {
	w, _ := oneFeed(t, post{guid: "1", title: "Undated [[x]]", link: "https://blog.example/1"},
		post{guid: "2", title: "Unlinked", text: "Text"})
	items := w.fetch().Items
	w.ok("vault", "add", "Page", items[0].ID, strings.ToUpper(items[1].ID))
	arrival := regexp.MustCompile(`\d{4}-\d\d-\d\d`).FindString(w.archiveText())
	page := w.read("vault/agent/pages/rss/Page.md")
	holds(t, page, "date: "+arrival, "Unlinked")
	lacks(t, page, "[[x]]")
}

func TestConcurrentAddsToOnePageLoseNothing(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 8, nil)...)
	var runs sync.WaitGroup
	for _, item := range w.fetch().Items {
		runs.Go(func() { finish(w.command("vault", "add", "Shared", item.ID, "--note", "On "+item.Title+".")) })
	}
	runs.Wait()
	page := w.read("vault/agent/pages/rss/Shared.md")
	same(t, []int{strings.Count(page, "added_by"), strings.Count(page, "On Post"), strings.Count(page, "— [Post")},
		[]int{8, 8, 8})
}

func TestVaultOutputComesInPages(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for i := range 200 {
		w.write(fmt.Sprintf("vault/Page%d.md", i), "[[Long]] [[Nowhere]]\n")
	}
	w.write("vault/Long.md", strings.Repeat("A \"quoted\" 行 of text.\n", 500))
	all, _ := w.pages(2000, "vault", "search", "--max-bytes", "2000")
	equal(t, strings.Count(all, "- [["), 201)
	all, _ = w.pages(2000, "vault", "read", "Long", "--max-bytes", "2000")
	equal(t, strings.Count(all, "A \"quoted\" 行 of text.\n"), 500)
	for _, args := range []string{"search", "read Long", "check --all"} {
		got := finish(w.command(strings.Fields("vault " + args + " --json --max-bytes 2000")...))
		if next := decode[struct{ Next string }](t, got.stdout).Next; len(got.stdout) > 2000 || next == "" {
			t.Errorf("%s: %d bytes, next %q", args, len(got.stdout), next)
		}
	}
}
