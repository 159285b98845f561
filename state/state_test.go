package state

import (
	"slices"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state/lists"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestCollidingIDsGrowLonger(t *testing.T) {
	store := &Store{Folder: lists.Folder{Dir: t.TempDir()}}
	var ids []string
	var first *Item
	add := func(tx *Tx) (err error) {
		for _, key := range []string{"aaaaaaaa11111", "aaaaaaaa12222", "aaaaaaaa12333", "aaaaaaaa12222"} {
			item, _, err := tx.AddItem(Item{Key: key, Title: key, Arrived: newYear}, "")
			if err != nil {
				return err
			}
			ids = append(ids, item.ID)
		}
		first, err = tx.Items.ByID("aaaaaaaa")
		return err
	}
	if err := store.Use(t.Context(), func(db *DB) error { return db.Write(t.Context(), add) }); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(ids, []string{"aaaaaaaa", "aaaaaaaa1", "aaaaaaaa12", "aaaaaaaa1"}) || first.Title != "aaaaaaaa11111" {
		t.Errorf("%v, %+v", ids, first)
	}
}
