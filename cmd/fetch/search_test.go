package main

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func saying(title, text string) post {
	p := fresh(title)
	p.text = text
	return p
}

// finds returns the titles that a search lists, with "~" before each of the closest.
func (w *workspace) finds(args ...string) string {
	w.Helper()
	type found struct {
		Items []struct {
			Title   string
			Closest bool
		}
	}
	var titles []string
	for _, item := range decode[found](w, w.ok(slices.Concat([]string{"search", "--json"}, args)...)).Items {
		if item.Closest {
			item.Title = "~" + item.Title
		}
		titles = append(titles, item.Title)
	}
	return strings.Join(titles, ",")
}

// holdWriteLock stands in for another run that is writing.
func (w *workspace) holdWriteLock() (release func()) {
	lock := flock.New(filepath.Join(w.dir, stateFile("state.lock")))
	w.must(lock.Lock())
	return func() { w.must(lock.Unlock()) }
}

// indexed counts the rows of the search index.
func (w *workspace) indexed() (count int) {
	w.Helper()
	db, err := sql.Open("sqlite", w.databasePath())
	w.must(err)
	defer db.Close()
	w.must(db.QueryRow("SELECT count(*) FROM search").Scan(&count))
	return count
}

func searchablePosts() []post {
	return []post{
		saying("Journal", "SQLite keeps a write-ahead log, and replicates it."),
		saying("Order", "<b>Post</b>gres: ahead of each write comes a log."),
		saying("Languages", "Ported from C++ to C# on .NET, in v3.5.0."),
		saying("Plain", "Written in C, with a net gain. The WHO agrees."),
		saying("Address", `<a href="https://x.example/postgres">A link</a><script>sqlite()</script> about Cafés`),
		saying("周报", "本周的数据库新闻，还有小猫"),
	}
}

func TestQueriesFindTheSameWithAndWithoutTheIndex(t *testing.T) {
	w, _ := oneFeed(t, searchablePosts()...)
	w.ok()
	check := func() {
		for query, want := range map[string]string{
			"replication":             "Journal",
			"postgres":                "Order",
			`"write ahead log"`:       "Journal",
			"log -sqlite":             "Order",
			`-"write ahead" log`:      "Order",
			"cafe OR mysql":           "Address",
			"c++ c# .NET 3.5.0":       "Languages",
			"c":                       "Plain",
			"WHO":                     "Plain",
			"数据库":                     "周报",
			"猫":                       "周报",
			"sqlite replica logs":     "~Journal,~Order",
			"sqlite mysql -replicate": "",
			"does sqlite keep a log?": "Journal,~Order",
			`title:sqlite* NEAR( "^`:  "~Journal",
			"nothing":                 "",
		} {
			got := w.finds(query)
			if got != want {
				t.Errorf("%s found %q, want %q", query, got, want)
			}
		}
	}
	release := w.holdWriteLock()
	check()
	equal(t, w.indexed(), 0)
	release()
	check()
	equal(t, w.indexed(), 6)
}

func TestAQueryMayBeTypedAsSeveralArguments(t *testing.T) {
	w, _ := oneFeed(t, searchablePosts()...)
	w.ok()
	equal(t, w.finds("log", "-sqlite"), "Order")
	equal(t, w.finds("-hype", "log", "-postgres", "--since", "1d"), "Journal")
	equal(t, w.finds("write ahead", "log"), "Journal")
	equal(t, w.finds("log", "-write ahead"), "Order")
	holds(t, w.exits(2, "search", "-log").stderr, "give a word")
	holds(t, w.exits(2, "search", "log", "--newest", "1d").stderr, "--newest")
	holds(t, w.exits(2, "search", strings.Repeat("word ", 201)).stderr, "at most 1000 characters")
}

func TestAResultShowsItsSnippetAndWhereItIsRecorded(t *testing.T) {
	text := strings.Repeat("Something else. ", 900) + "Here the *quokka* [appears](x)." + strings.Repeat(" More.", 90)
	w, _ := oneFeed(t, saying("Animals", text))
	id := w.fetch().Items[0].ID
	w.ok("vault", "add", "Zoo", id)

	output := w.ok("search", "quokkas")
	holds(t, output, "- "+id+" Animals — Blog, ", "\n  recorded in: [[Zoo]]\n", `  > …Here the \*quokka\* \[appears\]`)
	lacks(t, output, "closest", "Something else")
	same(t, w.fetch("search", "quokka").Items[0].RecordedIn, []string{"Zoo"})
	holds(t, w.ok("search", "quokka", "wombat"), "No item matches the whole query. These are the closest:\n- "+id)
	holds(t, w.connect().use("rss_search", `{"query": "quokka -wombat"}`), "[[Zoo]]", "Here the")
}

func TestEveryPageOfTheClosestSaysSo(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 45, nil)...)
	w.ok()
	all, count := w.pages(24000, "search", "post,wombat")
	equal(t, count, 3)
	equal(t, strings.Count(all, "These are the closest"), 3)
	for _, p := range series("Post", 45, nil) {
		equal(t, strings.Count(all, p.link+"\n"), 1)
	}
}

func TestTheLatestItemsAreListedByAnHonestDate(t *testing.T) {
	early := []post{aged("Next year", -365*day), aged("Old", 9*day)}
	w, s := oneFeed(t, early...)
	w.ok()
	w.ageDatabase(day)
	s.publish("/feed", append(early, aged("Today", time.Hour), aged("This morning", 5*time.Hour))...)
	w.ok()
	titles := func(args ...string) (titles []string) {
		for _, item := range w.fetch(append([]string{"list", "--items"}, args...)...).Items {
			titles = append(titles, item.Title)
		}
		return titles
	}
	same(t, titles(), []string{"Today", "This morning", "Next year", "Old"})
	same(t, titles("--limit", "1"), []string{"Today"})
	same(t, titles("--limit", "1", "--from", "2"), []string{"Next year"})
	same(t, titles("--since", "2d"), []string{"Today", "This morning", "Next year"})
}

func TestSearchTakesAFolder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/a", saying("Outside", "quokka")),
		"# folder: Animals", s.publish("/b", saying("Inside", "A quokka")))
	w.ok()
	equal(t, w.finds("quokka", "--feed", "Animals"), "Inside")
}
