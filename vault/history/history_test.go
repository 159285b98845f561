package history

import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, dir, vault string) *Log {
	t.Helper()
	l := New(dir, vault)
	must(t, l.Open())
	t.Cleanup(func() {
		must(t, l.Err())
		l.Close()
	})
	return l
}

func numbers(writes []*Write) []int64 {
	found := []int64{}
	for _, w := range writes {
		found = append(found, w.Number)
	}
	return found
}

func twoPages() Update {
	entry := page.Part{Key: page.Entry.Key("abcdef"), Text: "- Said. ^abcdef\n"}
	return Update{
		Change: Change{ID: "c1", Time: time.Now()},
		Writes: []*Write{
			{Number: 1, Change: "c1", Page: "A.md", Part: entry, Note: "abcdef", Cites: []Cite{{"item", "feed"}}},
			{Number: 2, Change: "c1", Page: "A.md", Part: page.Part{Key: page.NowKey}, Note: "abcdef"},
			{Number: 3, Change: "c1", Page: "B.md", Part: page.Part{Key: page.NowKey}, CancelledBy: "c2"},
		},
		Patches: []Patch{{Change: "c1", Page: "A.md"}, {Change: "c1", Page: "B.md"}},
		Files:   []File{{Page: "A.md"}, {Page: "B.md"}},
	}
}

func TestWritesAreFoundByAllThatACorrectionStartsFrom(t *testing.T) {
	l := opened(t, t.TempDir(), t.TempDir())
	must(t, l.Finish(twoPages(), nil))
	for i, c := range []struct {
		found []*Write
		want  []int64
	}{
		{l.On("B.md", page.NowKey), []int64{3}},
		{l.AllOn("A.md"), []int64{1, 2}},
		{l.WithKey(page.NowKey), []int64{2, 3}},
		{l.MadeBy("c1"), []int64{1, 2, 3}},
		{l.CancelledBy("c2"), []int64{3}},
		{l.OfNotes("abcdef"), []int64{1, 2}},
		{l.Citing([]string{"item"}, nil), []int64{1}},
		{l.Citing(nil, []string{"feed"}), []int64{1}},
		{l.Citing([]string{""}, []string{"other"}), []int64{}},
	} {
		equal(t, []any{i, numbers(c.found)}, []any{i, c.want})
	}
	equal(t, l.NextNumber(), 4)
}

func TestOnlyWhatReachedItsPageIsLogged(t *testing.T) {
	for written, want := range [][]int64{{}, {1, 2}, {1, 2, 3}} {
		dir, vault := t.TempDir(), t.TempDir()
		must(t, opened(t, dir, vault).Begin(twoPages()))

		l := opened(t, dir, vault)
		update, isPending := l.Pending()
		equal(t, []any{isPending, len(l.Since(time.Time{}))}, []any{true, 0})
		must(t, l.Finish(update, update.Files[written:]))
		_, isPending = l.Pending()
		equal(t, []any{isPending, len(l.Since(time.Time{}))}, []any{false, min(written, 1)})
		equal(t, numbers(l.MadeBy("c1")), want)
	}
}

func TestAChangeBelongsToItsVault(t *testing.T) {
	dir, first, second := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, opened(t, dir, first).Finish(twoPages(), nil))
	isSeenFrom := func(vault string) bool {
		_, isThere := opened(t, dir, vault).Latest()
		return isThere
	}
	equal(t, []bool{isSeenFrom(first), isSeenFrom(second)}, []bool{true, false})
	must(t, os.Remove(first))
	equal(t, isSeenFrom(second), true) // it has been moved
}

func TestStepsOfVersion1BecomeWrites(t *testing.T) {
	on := func(action, change, file string, key page.Key, text string) *step {
		return &step{action: action, Write: Write{Change: change, Page: file, Part: page.Part{Key: key, Text: text}}}
	}
	steps := []*step{
		on("put", "", "A.md", "frame/page", ""),
		on("put", "c1", "A.md", page.NowKey, "First"),
		on("put", "undone", "A.md", page.NowKey, "Second"),
		on("put", "c1", "A.md", page.NowKey, "Third"),
		on("retract", "c2", "A.md", page.NowKey, ""),
		on("rename", "c3", "A.md", "", ""),
	}
	for i, s := range steps {
		s.Number = int64(i + 1)
	}
	steps[4].Target = 4
	steps[5].To = "B.md"
	changes := []*Change{{ID: "c1"}, {ID: "undone", Undone: true}, {ID: "c2"}, {ID: "c3"}}

	var got []string
	for _, w := range convert(steps, changes) {
		got = append(got, fmt.Sprint(w.Page, " ", w.Key, " ", w.Text, " ", w.Replaces, " ", w.CancelledBy))
	}
	equal(t, got, []string{"B.md scaffold page 0 ", "B.md now First 0 ", "B.md now Second 2 -", "B.md now Third 2 c2"})
	equal(t, changes[3].Move, &Move{From: "A.md", To: "B.md", Writes: []int64{1, 2, 3, 4}, LastWrite: 6})
}
