package format1

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const testDay = "2027-01-02"

func folderWith(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func archiveWith(t testing.TB, lines, content string) *Archive {
	archive := OpenArchive(folderWith(t, map[string]string{
		"archive/" + testDay + ".jsonl":   lines,
		"archive/" + testDay + ".content": content,
		"archive/notes.jsonl":             "not ours",
	}))
	t.Cleanup(archive.Close)
	return archive
}

func line(number int, title string) string {
	return fmt.Sprintf(`{"key":"%08dabcde","id":"%08[1]d","status":"new","feed":"f","title":%q,"content":[2,3]}`+"\n",
		number, title)
}

func allTitles(t testing.TB, archive *Archive) []string {
	days, err := archive.Days()
	if err != nil || len(days) != 1 {
		t.Fatalf("days %v, %v", days, err)
	}
	var titles []string
	for end := days[0].Size; end > 0; {
		items, rest, err := archive.Before(testDay, end, 3000)
		if err != nil || rest >= end {
			t.Fatalf("from %d to %d: %v", end, rest, err)
		}
		for _, item := range items {
			titles = append(titles, item.Title)
		}
		end = rest
	}
	slices.Reverse(titles)
	return titles
}

func TestEveryWholeLineIsReadOnce(t *testing.T) {
	var lines strings.Builder
	var want []string
	for i := range 9000 {
		want = append(want, fmt.Sprint("Post ", i))
		lines.WriteString(line(i, want[i]))
		switch i {
		case 10:
			lines.WriteString(line(1, "Torn")[:70] + "torn\n")
		case 5000:
			lines.WriteString(strings.Repeat("\x00", 3*maxLine) + "\n")
		}
	}
	lines.WriteString(`{"key":"abc","id":"ab`)
	if got := allTitles(t, archiveWith(t, lines.String(), "")); !slices.Equal(got, want) {
		t.Errorf("read %d titles, want %d", len(got), len(want))
	}
}

func TestABodyIsReadAsFarAsItGoes(t *testing.T) {
	archive := archiveWith(t, "", "<<one>>")
	item := &Line{Day: testDay, Content: [2]int64{2, 3}}
	if html, err := archive.HTML(item); html != "one" || err != nil {
		t.Errorf("%q, %v", html, err)
	}
	item.Content = [2]int64{2, 1 << 50}
	if html, err := archive.HTML(item); html != "" || err != nil {
		t.Errorf("a body past the end is %q, %v", html, err)
	}
}

const stateWithBatches = `{"version":1,"feeds":{"f":{"queue":[{"id":"a"},{"id":"b"}],"unprinted":{"backlog":5},
"seen":"AQAAAAAAAAACAAAAAAAAAAMAAAAAAAAABAAAAAUAAAAGAAAABwAB"}},
"batches":[{"id":"one","items":["a"],"counts":{"f":{"backlog":3}}},{"id":"two","items":["a","b"]}]}`

func TestAcksAreApplied(t *testing.T) {
	state, err := DecodeState([]byte("\ufeff" + stateWithBatches))
	if err != nil {
		t.Fatal(err)
	}
	if err := state.ApplyAcks(folderWith(t, map[string]string{AcksFile: "gone\r\none\none\n"})); err != nil {
		t.Fatal(err)
	}
	cursor := state.Feeds["f"]
	got := fmt.Sprint(cursor.Queue, cursor.Unprinted, state.Batches[0].Items, state.Batches[1].Items, cursor.Marks())
	if want := "[{b}] {2 0} [] [b] [{1 2 3 4 5 6 65543}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOtherFormatsAreToldFromDamage(t *testing.T) {
	for text, isOther := range map[string]bool{
		`{"version":2,"feeds":["another shape"]}`:     true,
		`{"https://a.example/":{"seen_guids":[]}}`:    true,
		`{"version":1,"feeds":{"f":null}}`:            false,
		`{"version":1,"feeds":{"f":{"seen":"AQ=="}}}`: false,
		`{"version":1,"fee`:                           false,
	} {
		_, err := DecodeState([]byte(text))
		if err == nil || errors.Is(err, ErrOtherFormat) != isOther {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestMissingFilesReadAsEmpty(t *testing.T) {
	dir := t.TempDir()
	days, err := OpenArchive(dir).Days()
	if days != nil || err != nil {
		t.Errorf("%v, %v", days, err)
	}
	digests, err := ReadDigests(dir)
	if digests != nil || err != nil {
		t.Errorf("%v, %v", digests, err)
	}
	_, err = ReadDigests(folderWith(t, map[string]string{DigestsFile: `{"days":[null]}`}))
	if !errors.Is(err, ErrCorruptDigests) {
		t.Errorf("a corrupt log gives %v", err)
	}
}

// FuzzFiles checks that whatever precedes a whole line in the archive, that line is read.
func FuzzFiles(f *testing.F) {
	f.Add(stateWithBatches)
	f.Add(line(2, "Other"))
	f.Fuzz(func(t *testing.T, text string) {
		if state, err := DecodeState([]byte(text)); err == nil {
			for _, cursor := range state.Feeds {
				cursor.Marks()
			}
		}
		titles := allTitles(t, archiveWith(t, text+"\n"+line(1, "Last"), text))
		if len(titles) == 0 || titles[len(titles)-1] != "Last" {
			t.Errorf("read %q", titles)
		}
	})
}
