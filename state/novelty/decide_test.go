package novelty

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

var firstPoll = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

const longText = "The council voted on Monday to rebuild the harbour wall, which the winter storms broke in two " +
	"places. Work starts in spring and the ferry will use the north pier until it is done."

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

// reader polls one feed, and keeps what the store would.
type reader struct {
	now     time.Time
	past    Past
	marks   []Mark
	archive map[uint64]post
	lost    bool
	cited   bool
	reads   int
}

func newReader() *reader {
	return &reader{now: firstPoll, archive: map[uint64]post{}}
}

func (r *reader) decide(posts ...post) Decision {
	sighting := Sighting{FeedID: "feed", Now: r.now, FirstSight: 24 * time.Hour, Remembered: !r.lost}
	for _, p := range posts {
		sighting.Items = append(sighting.Items, p.item())
	}
	sighting.Stored = func(key uint64) *StoredItem {
		r.reads++
		stored, found := r.archive[key]
		if !found {
			return nil
		}
		return &StoredItem{Version: Version{Title: stored.title, HTML: stored.html}, Cited: r.cited}
	}
	return Decide(r.past, r.marks, sighting)
}

// poll applies a decision and returns the names of its fates.
func (r *reader) poll(posts ...post) string {
	decision := r.decide(posts...)
	var names []string
	for i, fate := range decision.Fates {
		names = append(names, []string{"known", "repeat", "new", "old", "backlog", "updated", "edited"}[fate])
		if fate != Known && fate != Repeat {
			r.archive[decision.Keys[i]] = posts[i]
		}
	}
	r.marks = decision.Marks
	r.past.Changed = r.now
	r.lost = false
	return strings.Join(names, " ")
}

func (r *reader) wants(t *testing.T, want string, posts ...post) {
	t.Helper()
	got := r.poll(posts...)
	if got != want {
		t.Fatalf("got %q, want %q for %v", got, want, posts)
	}
}

type changeCase struct {
	name          string
	before, after []post
	want          string
}

func one(name string, before, after post, want string) changeCase {
	return changeCase{name, []post{before}, []post{after}, want}
}

var changeCases = []changeCase{
	one("a reused guid and link",
		post{"g", "l", "Foo 1.0 released", "The first release.", 1},
		post{"g", "l", "Foo 1.1 security fix", "Upgrade now.", 2}, "new"),
	one("a reused guid and link, on the same date",
		post{"g", "l", "Welcome", "Our first post.", 1}, post{"g", "l", "We moved", "A new site.", 1}, "new"),
	one("a reused guid and a long template",
		post{"g", "l", "Foo 1.0", "Foo 1.0. " + longText, 0},
		post{"g", "l", "Foo 1.1", "Foo 1.1. " + longText, 0}, "new"),
	one("a reused guid and no text",
		post{"1", "", "Alice joined", "", 0}, post{"1", "", "Bob joined", "", 0}, "new"),
	one("a reused guid and a stock phrase",
		post{"1", "", "Pier closed", "Read more", 1}, post{"1", "", "Ferry late", "Read more", 2}, "new"),
	one("a reused guid and no title",
		post{"1", "", "", "Lunch was good", 1}, post{"1", "", "", "Off to the station", 2}, "new"),
	one("an update",
		post{"g", "l", "Status", "All is well", 1}, post{"g", "l", "Status", "The east region is down", 2}, "updated"),
	one("an update with no guid",
		post{"", "l", "Status", "All is well", 1}, post{"", "l", "Status", "The east region is down", 2}, "updated"),
	one("a material change on the same date",
		post{"g", "l", "Status", "All is well", 1}, post{"g", "l", "Status", "The east region is down", 1}, "edited"),
	one("a material change with no date",
		post{"g", "l", "Status", "All is well", 0}, post{"g", "l", "Status", "The east region is down", 0}, "edited"),
	one("typos in title and text",
		post{"g", "l", "Harbuor news", "We recevie mail", 1},
		post{"g", "l", "Harbour news", "We receive mail", 2}, "edited"),
	one("a new headline",
		post{"g", "l", "Wall to be rebuilt", longText, 1}, post{"g", "l", "Ferry moves north", longText, 2}, "edited"),
	one("a new headline and a light edit",
		post{"g", "l", "Wall to be rebuilt", longText, 1},
		post{"g", "l", "Ferry moves north", longText + " Nobody objected.", 1}, "edited"),
	one("a new headline, more text and a later date",
		post{"g", "l", "Wall to be rebuilt", longText, 1},
		post{"g", "l", "Ferry moves north", longText + " Nobody objected.", 2}, "updated"),
	one("a new figure in the headline",
		post{"g", "l", "12 boats lost", longText, 1}, post{"g", "l", "15 boats lost", longText, 2}, "updated"),
	one("a later date alone", post{"g", "l", "A", "Text", 1}, post{"g", "l", "A", "Text", 2}, "known"),
	one("other markup", post{"g", "l", "A", "<p>Text</p>", 1}, post{"g", "l", "A", "<div>Text</div>", 2}, "known"),
	one("headline, slug and guid change",
		post{"g", "wall", "Wall to be rebuilt", longText, 1}, post{"h", "ferry", "Ferry moves", longText, 1}, "edited"),
	one("they change, with the slug in an href",
		post{"g", "wall", "Wall to be rebuilt", `<a href="/wall">` + longText + "</a>", 1},
		post{"h", "ferry", "Ferry moves", `<a href="/ferry">` + longText + "</a>", 1}, "edited"),
	one("two items share a short text and a date",
		post{"g", "wall", "Wall", "Read more", 1}, post{"h", "ferry", "Ferry", "Read more", 1}, "new"),
	one("two episodes share a long text",
		post{"g", "wall", "Wall", longText, 1}, post{"h", "ferry", "Ferry", longText, 2}, "new"),
	one("a token in the guid, the link and an href",
		post{"g?t=1", "l?t=1", "Paid", `<a href="/p?t=1">Listen</a>`, 1},
		post{"g?t=2", "l?t=2", "Paid", `<a href="/p?t=2">Listen</a>`, 1}, "known"),
	one("a token in the visible text too",
		post{"g?t=1", "l?t=1", "Paid", "At https://a.example/p?t=1", 1},
		post{"g?t=2", "l?t=2", "Paid", "At https://a.example/p?t=2", 1}, "edited"),
	one("an alert that comes again",
		post{"1", "a", "Alert", "db down", 1}, post{"2", "b", "Alert", "db down", 2}, "new"),
	one("another alert at the same moment",
		post{"1", "a", "Alert", "db down", 1}, post{"2", "b", "Alert", "api down", 1}, "new"),
	{
		"guids by position",
		[]post{{"1", "", "Pier", "It is closed", 0}, {"2", "", "Ferry", "It runs late", 0}},
		[]post{{"1", "", "Storm", "Stay in", 0}, {"2", "", "Pier", "It is closed", 0}},
		"new known",
	},
	{
		"guids by position, all replaced",
		[]post{{"1", "", "Pier", "It is closed", 1}, {"2", "", "Ferry", "It runs late", 1}},
		[]post{{"1", "", "Storm", "Stay in", 1}, {"2", "", "Market", "Fresh fish", 1}},
		"new new",
	},
	{
		"guids by position, and one title",
		[]post{{"1", "", "Alert", "db down", 2}, {"2", "", "Alert", "api down", 1}},
		[]post{{"1", "", "Alert", "dns down", 3}, {"2", "", "Alert", "db down", 2}},
		"new known",
	},
	{
		"items that differ only in their links",
		[]post{{"", "2", "Upload", "See the link", 1}, {"", "1", "Upload", "See the link", 1}},
		[]post{{"", "3", "Upload", "See the link", 1}, {"", "2", "Upload", "See the link", 1}},
		"new known",
	},
}

func TestChangedItems(t *testing.T) {
	for _, test := range changeCases {
		t.Run(test.name, func(t *testing.T) {
			r := newReader()
			r.poll(test.before...)
			r.wants(t, test.want, test.after...)
			if want := len(test.before) + strings.Count(test.want, "new"); len(r.archive) != want {
				t.Errorf("the items have %d keys, want %d", len(r.archive), want)
			}
			r.poll()
			r.wants(t, strings.TrimSpace(strings.Repeat("known ", len(test.after))), test.after...)
		})
	}
}

func TestACitedItemThatIsCorrectedStaysOneItem(t *testing.T) {
	for _, test := range []changeCase{
		one("a toll", post{"g", "l", "12 boats lost", "Gales sank 12.", 1},
			post{"g", "l", "15 boats lost", "Gales sank 15.", 1}, "edited"),
		one("a verdict", post{"g", "l", "Mayor charged with fraud", "She was charged.", 1},
			post{"g", "l", "Mayor cleared of fraud", "She was cleared.", 2}, "updated"),
		one("the next release", post{"g", "l", "Foo 1.0", "Get 1.0.", 1}, post{"g", "l", "Foo 1.1", "Get 1.1.", 2}, "new"),
		one("another post", post{"g", "l", "Welcome", "First post.", 1}, post{"g", "l", "We moved", "New site.", 1}, "new"),
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newReader()
			r.cited = true
			r.poll(test.before...)
			r.wants(t, test.want, test.after...)
		})
	}
}

func TestAReusedGUIDGoesOnWorking(t *testing.T) {
	r := newReader()
	r.wants(t, "new", post{"g", "l", "Running", "All is well", 1})
	r.wants(t, "new", post{"g", "l", "Outage", "The east regoin is down", 2})
	r.wants(t, "edited", post{"g", "l", "Outage!", "The east region is down", 3})
	r.wants(t, "updated", post{"g", "l", "Outage!", "Both regions are down", 4})
	r.wants(t, "new", post{"g", "l", "Running", "All is well", 5})
	if len(r.archive) != 3 {
		t.Errorf("three items have %d keys", len(r.archive))
	}
}

func TestAStaleCopyDoesNotRepeatAnUpdate(t *testing.T) {
	first, second := post{"g", "l", "Status", "All is well", 1}, post{"g", "l", "Status", "All is down", 2}
	r := newReader()
	r.poll(first)
	r.wants(t, "updated", second)
	r.wants(t, "edited", first)
	r.wants(t, "edited", second)
}

func TestABackfillAndAPollAgreeOnKeys(t *testing.T) {
	first, second := post{"g", "l", "Foo 1.0", "The first release.", 1}, post{"g", "l", "Foo 1.1", "Upgrade now.", 2}
	polled := newReader()
	polled.poll(first)
	want := polled.decide(second).Keys[0]

	backfilled := newReader()
	firstKey := backfilled.decide(first).Keys[0]
	backfilled.archive[firstKey] = first
	if got := backfilled.decide(second).Keys[0]; got != want || got == firstKey {
		t.Errorf("the second item has the key %d, want %d; the first has %d", got, want, firstKey)
	}
	first.html = "The frist release."
	if got := backfilled.decide(first).Keys[0]; got != firstKey {
		t.Error("an edit changed the key")
	}
}

func TestAnItemThatHasLeftTheArchive(t *testing.T) {
	for _, test := range []changeCase{
		one("an update", post{"g", "l", "Status", "Well", 1}, post{"g", "l", "Status", "Down", 2}, "new"),
		one("another item", post{"g", "l", "One", "Well", 1}, post{"g", "l", "Two", "Down", 2}, "new"),
		one("an edit", post{"g", "l", "One", "Well", 1}, post{"g", "l", "Two", "Down", 1}, "known"),
		one("a token", post{"g1", "l1", "One", "t=1", 1}, post{"g2", "l2", "One", "t=2", 1}, "known"),
		{
			"dates of the build",
			[]post{{"a", "a", "A", "a &lt; b", 1}, {"b", "b", "B", "b &lt; c", 1}},
			[]post{{"a", "a", "A", "a < b", 2}, {"b", "b", "B", "b < c", 2}},
			"known known",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newReader()
			r.poll(test.before...)
			clear(r.archive)
			r.wants(t, test.want, test.after...)
		})
	}
}

func TestMarksFromAnotherReadingOfTheSameFeed(t *testing.T) {
	posts := []post{
		{"g", "l", "Why is <input> blank?", "<p>It has no value.</p>", 1},
		{"", "m", "Litres", "<p>10<sup>6</sup> litres</p>", 2},
		{"", "", "Note", "<p>Neither guid nor link</p>", 3},
		{"", "", "Note", "<p>The same again, but undated</p>", 0},
		{"", "", "", "<p>Only text</p>", 0},
	}
	for name, misread := range map[string]func(*Mark){
		"text":          func(m *Mark) { m.Text++ },
		"text and date": func(m *Mark) { m.Text, m.Date = m.Text+1, 0 },
		"text and link": func(m *Mark) { m.Text, m.Link = m.Text+1, m.Link*3 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader()
			r.poll(posts...)
			for i := range r.marks {
				misread(&r.marks[i])
			}
			r.wants(t, "known known known known known", posts...)
		})
	}
}

func TestAfterTheMarksAreLost(t *testing.T) {
	r := newReader()
	r.poll(post{"a", "a", "Read", "", 1})
	r.marks = nil
	r.lost = true
	r.now = r.now.AddDate(0, 0, 9)
	posts := []post{{"b", "b", "Since", "", 61}, {"a", "a", "Read", "", 1}, {"c", "c", "Undated", "", 0}}
	r.wants(t, "new old backlog", posts...)
	r.wants(t, "known known known", posts...)
}

func numbered(from, count, minute int) []post {
	posts := make([]post, count)
	for i := range posts {
		name := fmt.Sprint(from + i)
		posts[i] = post{name, name, "Post " + name, "Text " + name, minute}
	}
	return posts
}

func TestKnownItemsAreNotReadFromTheArchive(t *testing.T) {
	r := newReader()
	r.poll(numbered(0, 50, 1)...)
	r.reads = 0
	before := slices.Clone(r.marks)
	r.decide(append(numbered(50, 1, 2), numbered(1, 49, 1)...)...)
	if r.reads != 1 {
		t.Errorf("one new item took %d reads", r.reads)
	}
	if !slices.Equal(r.marks, before) {
		t.Error("Decide changed its marks")
	}
}

func BenchmarkDecide(b *testing.B) {
	r := newReader()
	r.poll(numbered(0, 50, 1)...)
	posts := append(numbered(50, 3, 2), numbered(0, 47, 1)...)
	for b.Loop() {
		r.decide(posts...)
	}
}
