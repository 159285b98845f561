package state

import (
	"fmt"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

var firstPoll = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// post is an item as a test writes it. Its date is in minutes after an hour before the first poll; 0 is undated.
type post struct {
	guid, link, title, html string
	minute                  int
}

func (p post) item() feed.Item {
	item := feed.Item{GUID: p.guid, Title: p.title, Body: feed.HTMLBody(p.html)}
	if p.link != "" {
		item.Link = "https://blog.example/" + p.link
	}
	if p.minute != 0 {
		item.Published = firstPoll.Add(time.Duration(p.minute-60)*time.Minute + time.Second)
	}
	return item
}

func numbered(from, count, minute int) []post {
	posts := make([]post, count)
	for i := range posts {
		name := fmt.Sprint(from + i)
		posts[i] = post{name, name, "Post " + name, "Text " + name, minute}
	}
	return posts
}

// rememberer polls one feed with its marks in a database.
type rememberer struct {
	*testing.T
	store  *Store
	cursor Cursor
}

func newRememberer(t *testing.T) *rememberer {
	return &rememberer{T: t, store: &Store{Folder: lists.Folder{Dir: t.TempDir()}}, cursor: Cursor{Changed: firstPoll}}
}

func (r *rememberer) write(work func(*Tx) error) {
	r.Helper()
	err := r.store.Use(r.Context(), func(db *DB) error { return db.Write(r.Context(), work) })
	if err != nil {
		r.Fatal(err)
	}
}

// pollOn checks that, so many days after the first poll, every post has one fate.
func (r *rememberer) pollOn(days int, want novelty.Fate, posts []post) {
	r.Helper()
	sighting := novelty.Sighting{FeedID: "feed", Now: firstPoll.AddDate(0, 0, days), FirstSight: time.Hour, Remembered: true}
	for _, p := range posts {
		sighting.Items = append(sighting.Items, p.item())
	}
	var decision novelty.Decision
	r.write(func(tx *Tx) error {
		marks, err := tx.Seen.MarksFor(&sighting)
		if err != nil {
			return err
		}
		decision = novelty.Decide(r.cursor.Past(), marks, sighting)
		if err := tx.SaveMarks("feed", marks, decision.Marks); err != nil {
			return err
		}
		return tx.ForgetMarks("feed", decision.Activity)
	})
	r.cursor.Changed = sighting.Now
	for i, fate := range decision.Fates {
		if fate != want {
			r.Fatalf("on day %d, %v has fate %d, want %d", days, posts[i], fate, want)
		}
	}
}

func (r *rememberer) keeps(want int) {
	r.Helper()
	var count int
	r.write(func(tx *Tx) (err error) {
		count, err = value[int](tx.DB, "SELECT count(*) FROM seen")
		return err
	})
	if count != want {
		r.Errorf("%d marks are kept, want %d", count, want)
	}
}

func TestItemsAreForgottenOnlyLongAfterTheFeedDropsThem(t *testing.T) {
	r := newRememberer(t)
	r.pollOn(0, novelty.New, numbered(0, 3, 0))
	r.pollOn(500, novelty.Known, numbered(0, 1, 0))
	r.pollOn(580, novelty.Known, numbered(0, 2, 0))
	r.pollOn(600, novelty.Known, numbered(0, 2, 0))
	r.pollOn(601, novelty.Known, numbered(0, 2, 0))
	r.keeps(2)

	many := numbered(10, maxUnlisted+100, 0)
	r.pollOn(602, novelty.New, many)
	r.pollOn(603, novelty.Known, many)
	r.pollOn(604, novelty.Known, many[:1])
	r.keeps(1 + maxUnlisted)
}

func TestAClockAYearAheadHidesAndForgetsNothing(t *testing.T) {
	r := newRememberer(t)
	r.pollOn(0, novelty.New, numbered(0, 2, 1))
	r.pollOn(0, novelty.Known, numbered(1, 1, 1))
	r.pollOn(365, novelty.New, numbered(2, 1, 2))
	r.pollOn(366, novelty.New, numbered(3, 1, 3))
	r.pollOn(1, novelty.New, numbered(4, 30, 70))
	r.pollOn(1, novelty.Known, numbered(0, 2, 1))
}

func TestAnEmptyDocumentDoesNotBringBackFirstSight(t *testing.T) {
	r := newRememberer(t)
	r.pollOn(0, novelty.New, numbered(0, 2, 0))
	r.pollOn(1, novelty.Known, nil)
	r.pollOn(2, novelty.New, numbered(2, 30, 0))
}

func TestADroppedItemIsRecognisedByAnyOfItsHashes(t *testing.T) {
	for _, pair := range [][2]post{
		{{"g", "l", "Title", "Text", 1}, {"g", "m", "Other", "Other", 1}},
		{{"", "l", "Title", "Text", 1}, {"", "l", "Other", "Other", 1}},
		{{"g", "l", "Title", "Text", 1}, {"h", "m", "Title", "Other", 1}},
		{{"", "", "", "Text", 0}, {"", "", "", "Text", 0}},
	} {
		r := newRememberer(t)
		r.pollOn(0, novelty.New, pair[:1])
		r.pollOn(1, novelty.New, numbered(0, 1, 9))
		r.pollOn(2, novelty.Known, pair[1:])
	}
}
