//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// stocked is a workspace in the middle of its use. Its methods give each run other inputs.
type stocked struct {
	*workspace
	text    scribe
	ids     []string          // of items
	feedOf  map[string]string // by item id
	pages   []string
	waiting int
	serial  int
}

// newStocked makes a workspace with 40 items in each feed, of which 4 wait, and three interests.
func newStocked(b *testing.B, feeds, pages int) *stocked {
	s := newSite(b)
	w := &stocked{text: newScribe(s), waiting: 4 * feeds, feedOf: map[string]string{}}
	var lines []string
	for i := range feeds {
		body := rss(w.text.posts(40, 6, started.Add(-time.Hour))...)
		lines = append(lines, fmt.Sprint("Feed ", i, "|", s.handle(fmt.Sprint("/", i), withETag(body, "1"))))
	}
	w.workspace = newWorkspace(b, lines...)
	w.pages = w.text.writePages(w.workspace, pages)
	for _, item := range w.fetch("--brief").Items {
		w.ids = append(w.ids, item.ID)
		w.feedOf[item.ID] = item.Feed
	}
	w.sql("UPDATE news SET outcome = 'acked'")
	w.requeue()
	w.write(stateFile("interests.txt"),
		"kenmo | page: First topic\nsivu | words: tovun | page: Second topic\nnot: linpa\n")
	for range 20 {
		w.ok("vault", "apply", w.notesFile(5, w.id))
	}
	w.ok("search", "bake", "--deadline", "0") // builds the index
	return w
}

// requeue makes the same items wait again.
func (w *stocked) requeue() {
	w.sql(fmt.Sprintf("UPDATE news SET outcome = 'waiting' WHERE position %% %d = 0", len(w.ids)/w.waiting))
}

func (w *stocked) id() string   { return w.ids[w.text.random.IntN(len(w.ids))] }
func (w *stocked) page() string { return w.pages[w.text.random.IntN(len(w.pages))] }
func (w *stocked) feed() string { return fmt.Sprint("Feed ", w.text.random.IntN(len(w.ids)/40)) }

func (w *stocked) newName() string {
	w.serial++
	return fmt.Sprintf("%s v%d", w.text.words(2), w.serial)
}

func (w *stocked) newFeed() string {
	w.serial++
	return w.text.site.publish(fmt.Sprint("/extra", w.serial), w.text.posts(20, 6, started.Add(-9*day))...)
}

// newWebPage serves a list of posts that has no feed.
func (w *stocked) newWebPage() string {
	w.serial++
	html := "<html><head><title>News</title></head><body><main>"
	for _, p := range w.text.posts(30, 1, started) {
		html += fmt.Sprintf(`<article><h2><a href="/posts/%s">%s</a></h2>%s</article>`, p.guid, p.title, p.text)
	}
	return w.text.site.page(fmt.Sprint("/list", w.serial), html+"</main></body></html>")
}

// newArticle serves an article that no feed has.
func (w *stocked) newArticle() string {
	w.serial++
	html := "<html><body><article><h1>" + w.text.title() + "</h1>" + w.text.paragraphs(30) + "</article></body></html>"
	return w.text.site.page(fmt.Sprint("/saved", w.serial), html)
}

// subscribed adds a feed, for a run that takes it away.
func (w *stocked) subscribed() string {
	url := w.newFeed()
	w.ok("add", "--no-check", url)
	return url
}

// recorded starts a page, for a run that corrects it. It returns the page and the item that it cites.
func (w *stocked) recorded() (page, id string) {
	page = w.newName()
	id = w.id()
	w.ok("vault", "add", page, id, "--note", w.text.words(20), "--now", w.text.words(10))
	return page, id
}

func (w *stocked) recordedPage() string {
	page, _ := w.recorded()
	return page
}

func (w *stocked) recordedItem() string {
	_, id := w.recorded()
	return id
}

// recordedNote returns the id of a new note.
func (w *stocked) recordedNote() string {
	_, marked, _ := strings.Cut(w.ok("vault", "read", w.recordedPage()), " ^")
	return strings.Fields(marked)[0]
}

// notesFile writes notes, of which the first starts a page.
func (w *stocked) notesFile(count int, id func() string) string {
	notes := []object{}
	for i := range count {
		notes = append(notes, object{"page": w.page(), "ids": []string{id()}, "note": w.text.words(20)})
		if i == 0 {
			notes[i]["page"] = w.newName()
		}
	}
	text, err := json.Marshal(notes)
	w.must(err)
	w.write("rss-notes.json", string(text))
	return "rss-notes.json"
}

// batch prints a page of the queue, and returns its batch and its first item.
func (w *stocked) batch() (batch, id string) {
	w.requeue()
	kept := w.fetch("--keep", "--no-fetch", "--max-bytes", "24000")
	return kept.Batch, kept.Items[0].ID
}

func (w *stocked) notesAndAck() []string {
	batch, id := w.batch()
	return []string{"vault", "apply", w.notesFile(5, func() string { return id }), "--ack", batch}
}

// afresh is a step for an ingest: the notes of the last one are taken back, and its replies forgotten.
func (w *stocked) afresh(args ...string) step {
	ran := false
	return func() []string {
		if ran {
			w.ok("vault", "undo")
		}
		ran = true
		w.must(os.RemoveAll(filepath.Join(w.dir, stateFile("cache"))))
		w.sql("DELETE FROM meta WHERE name = 'followed'")
		w.requeue()
		return args
	}
}

// choosy is a script for a model that keeps one story in 25, on pages that exist.
func (w *stocked) choosy(q question) string {
	count := 0
	return q.answer(func(id, _ string) object {
		count++
		switch {
		case q.kind != "pick":
			return object{"ids": []string{id}, "note": "It has been reported."}
		case count%25 == 0:
			return object{"id": id, "page": w.pages[count]}
		}
		return nil
	})
}
