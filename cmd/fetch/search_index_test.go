package main

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestIndexedAndUnindexedItemsAreRankedTogether(t *testing.T) {
	older := []post{
		saying("Quokka facts", "All about the quokka."),
		saying("Aside", "A quokka, among many other words."),
	}
	w, s := oneFeed(t, older...)
	w.ok()
	equal(t, w.finds("quokka"), "Quokka facts,Aside")
	s.publish("/feed", append(older, saying("Twice", "A quokka met a quokka."))...)
	w.ok()
	defer w.holdWriteLock()()
	equal(t, w.finds("quokka"), "Quokka facts,Twice,Aside")
	equal(t, w.indexed(), 2)
}

func TestTheIndexFollowsChangesAndDeletions(t *testing.T) {
	status := saying("Status", "All is well.")
	w, s := oneFeed(t, status)
	w.ok()
	equal(t, w.finds("well"), "Status")

	status.text = "The east region is down."
	status.date = status.date.Add(time.Minute)
	s.publish("/feed", status)
	w.ok()
	release := w.holdWriteLock()
	equal(t, w.finds("well")+w.finds("east"), "Status")
	release()
	equal(t, w.finds("well")+w.finds("east"), "Status")
	equal(t, w.indexed(), 1)

	w.ageDatabase(100 * day)
	w.ok()
	equal(t, w.indexed(), 0)
	equal(t, w.finds("east"), "")
}

func TestAStoredArticleIsSearchedWithItsItem(t *testing.T) {
	w, _ := oneFeed(t, saying("Teaser", "Read on."))
	w.ok()
	equal(t, w.finds("quokka"), "")
	article := state.Compress("<p>The whole story of the quokka.</p>")
	w.sql(fmt.Sprintf("INSERT INTO articles (item, html) SELECT number, x'%x' FROM items", article))
	holds(t, w.ok("search", "quokka", "read"), "Teaser", "The whole story of the quokka.")
	w.sql("DELETE FROM articles")
	equal(t, w.finds("quokka")+w.finds("read"), "Teaser")
}

func TestAnotherProgramThatWritesToTheDatabaseCostsNoResult(t *testing.T) {
	w, _ := oneFeed(t, saying("Animals", "A quokka."))
	w.ok()
	db, err := sql.Open("sqlite", w.databasePath()+"?_txlock=immediate")
	w.must(err)
	defer db.Close()
	tx, err := db.Begin()
	w.must(err)
	equal(t, w.finds("quokka"), "Animals")
	w.must(tx.Rollback())
	equal(t, w.indexed(), 0)
}

func TestRetentionGivesTheSpaceOfTheIndexBack(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3000, func(i int, p *post) {
		for word := range 100 {
			p.text += fmt.Sprint(" w", (i+1)*(word+1)%9973)
		}
	})...)
	w.fetch()
	w.ok("search", "post")
	before := len(w.read(stateFile("items.db")))
	w.ageDatabase(100 * day)
	w.prints()
	after := len(w.read(stateFile("items.db")))
	if after > before/5 {
		t.Errorf("%d bytes became %d", before, after)
	}
}

func TestAPollDoesNotLetTheIndexOfALargeArchiveLagFar(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.prints("First")
	equal(t, w.indexed(), 0)
	w.sql(`
		WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 51000)
		INSERT INTO items (id, key, feed, feed_name, status, arrived, dated, undated, title, link, text_sum)
		SELECT n, n, feed, feed_name, 'backlog', arrived, dated, undated, title, link, text_sum FROM copies, items`)
	w.prints()
	equal(t, w.indexed(), 2000)
}

func TestASearchThatRunsOutOfTimeSaysWhatItMissed(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 2500, nil)...)
	w.fetch()
	got := w.exits(0, "search", "post", "--deadline", "1ns")
	holds(t, got.stdout, "Post")
	holds(t, got.stderr, "500 older items")
	equal(t, w.exits(0, "search", "post", "--deadline", "0").stderr, "")
	equal(t, w.indexed(), 2500)
}

func TestATriageKeepsTheIndexAbreastOfTheNews(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 5, nil)...)
	w.ok("triage")
	equal(t, w.indexed(), 5)
}
