package state

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestCollidingIDsGrowLonger(t *testing.T) {
	store := &Store{Dir: t.TempDir()}
	var ids []string
	var first *Item
	add := func(tx *Tx) (err error) {
		for _, key := range []string{"aaaaaaaa11111", "aaaaaaaa12222", "aaaaaaaa12333", "aaaaaaaa12222"} {
			item, _, err := tx.AddItem(Item{Key: key, Title: key, Arrived: newYear}, Compress(""))
			if err != nil {
				return err
			}
			ids = append(ids, item.ID)
		}
		first, err = tx.Item("aaaaaaaa")
		return err
	}
	if err := store.Use(t.Context(), func(db *DB) error { return db.Write(t.Context(), add) }); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(ids, []string{"aaaaaaaa", "aaaaaaaa1", "aaaaaaaa12", "aaaaaaaa1"}) || first.Title != "aaaaaaaa11111" {
		t.Errorf("%v, %+v", ids, first)
	}
}

// FuzzFeedList checks that in any file, an edit changes that feed and no other.
func FuzzFeedList(f *testing.F) {
	f.Add("# c\r\nA | b|https://a.example/x|y\n#disabled feed://b.example\n# folder: x / y\njunk", "#1 | fan",
		"https://new.example/?a=|http://b")
	f.Add("", "https://name.example/?q", "https://new.example/")
	f.Fuzz(func(t *testing.T, text, name, address string) {
		list := ParseFeedList(text)
		if list.String() != text {
			t.Fatalf("read as %q", list.String())
		}
		before := slices.Clone(list.Feeds)
		entry, err := NewSubscription(name, address)
		if err != nil || !list.Add(entry) {
			return
		}
		for _, disabled := range []bool{true, false} {
			added, _ := list.Find(entry.ID)
			list.SetDisabled(added, disabled)
			added, _ = ParseFeedList(list.String()).Find(entry.ID)
			if added.URL != entry.URL || added.Name != strings.ReplaceAll(entry.Name, "¦", "|") || added.Disabled != disabled ||
				len(added.Folder) > 0 {
				t.Fatalf("%+v came back as %+v from %q", entry, added, list.String())
			}
		}
		added, _ := list.Find(entry.ID)
		list.Remove(added)
		isSame := func(a, b Subscription) bool { return a.URL == b.URL && a.Name == b.Name }
		if !strings.HasPrefix(list.String(), text) || !slices.EqualFunc(list.Feeds, before, isSame) {
			t.Fatalf("left %q", list.String())
		}
	})
}
