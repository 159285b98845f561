package upgrade

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func line(number int, title string) string {
	return fmt.Sprintf(`{"key":"%08dabcde","id":"%08[1]d","status":"new","feed":"f","title":%q,"content":[2,3]}`+"\n",
		number, title)
}

func allTitles(text string) []string {
	var titles []string
	for lines := []byte(text); len(lines) > 0; {
		var item *oldItem
		if lines, item = cutLastLine(lines); item != nil {
			titles = append(titles, item.Title)
		}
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
			lines.WriteString(strings.Repeat("\x00", 1<<20) + "\n")
		}
	}
	lines.WriteString(`{"key":"abc","id":"ab`)
	if got := allTitles(lines.String()); !slices.Equal(got, want) {
		t.Errorf("read %d titles, want %d", len(got), len(want))
	}
}

func TestABodyIsReadOnlyIfItIsWhole(t *testing.T) {
	for content, want := range map[[2]int64]string{{2, 3}: "one", {2, 1 << 50}: "", {2, -1}: ""} {
		html, err := (&oldItem{Content: content}).html(strings.NewReader("<<one>>"))
		if err != nil {
			t.Fatal(err)
		}
		if html != want {
			t.Errorf("%v gives %q, want %q", content, html, want)
		}
	}
}

const stateWithBatches = `{"version":1,"feeds":{"f":{"queue":[{"id":"a"},{"id":"b"}],"unprinted":{"backlog":5},
"seen":"AQAAAAAAAAACAAAAAAAAAAMAAAAAAAAABAAAAAUAAAAGAAAABwAB"}},
"batches":[{"id":"one","items":["a"],"counts":{"f":{"backlog":3}}},{"id":"two","items":["a","b"]}]}`

func TestTheStateOfAFeedIsReadWhole(t *testing.T) {
	old, err := decodeState([]byte("\ufeff" + stateWithBatches))
	if err != nil {
		t.Fatal(err)
	}
	cursor := old.Feeds["f"]
	got := fmt.Sprint(cursor.Queue, cursor.Unprinted, old.Batches[0].Counts, old.Batches[1].Items, cursor.marks())
	if want := "[{a} {b}] map[backlog:5] map[f:map[backlog:3]] [a b] [{1 {2 3 4 5 6} 65543}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The line is as the first release wrote it.
func TestEveryFieldOfALineIsRead(t *testing.T) {
	_, item := cutLastLine([]byte(`{"key":"00000001abcde","id":"00000001","status":"new",` +
		`"arrived":"2027-01-02T00:00:00Z",` +
		`"feed":"f","feed_name":"Blog","title":"T","link":"L","published":"2027-01-01T00:00:00Z","author":"A",` +
		`"enclosure":"E","comments":"C","content":[2,3],"text_sum":"9","first":{"id":"i","feed":"n","link":"l"}}`))
	got := fmt.Sprintln(item.Status, item.Arrived.Day(), item.Feed, item.FeedName, item.Title, item.Link,
		item.Published.Day(), item.Author, item.Enclosure, item.Comments, item.Content, item.TextSum, *item.First)
	if want := "new 2 f Blog T L 1 A E C [2 3] 9 {i n l}\n"; got != want {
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
		_, err := decodeState([]byte(text))
		if err == nil {
			t.Errorf("%s is accepted", text)
		}
		if errors.Is(err, errOtherFormat) != isOther {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzFiles checks that whatever precedes a whole line in the archive, that line is read.
func FuzzFiles(f *testing.F) {
	f.Add(stateWithBatches)
	f.Add(line(2, "Other"))
	f.Fuzz(func(t *testing.T, text string) {
		if state, err := decodeState([]byte(text)); err == nil {
			for _, cursor := range state.Feeds {
				cursor.marks()
			}
		}
		titles := allTitles(text + "\n" + line(1, "Last"))
		if len(titles) == 0 || titles[len(titles)-1] != "Last" {
			t.Errorf("read %q", titles)
		}
	})
}
