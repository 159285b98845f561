package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func newsReport(site, title, text string, age time.Duration) post {
	p := aged(title, age)
	p.link = strings.Replace(p.link, "blog.example", site+".example", 1)
	p.text = text
	return p
}

// newsDay is a workspace in which each feed's newest item is one that nobody wants.
func newsDay(t *testing.T) *workspace {
	t.Parallel()
	s := newSite(t)
	ferry := func(site, title, text string) post { return newsReport(site, title, text, 6*time.Hour) }
	w := newWorkspace(t,
		"Gazette|"+s.publish("/gazette",
			newsReport("gazette", "Wide lens for sale", "Buy a wide lens today.", time.Hour),
			ferry("gazette", "Island ferry returns after engine fire",
				"The island ferry returned on Monday, a year after its engine fire.")),
		"Post|"+s.publish("/post",
			newsReport("post", "Cottage with three bedrooms", "A cottage is listed.", time.Hour),
			ferry("post", "A year after engine fire, the island ferry sails",
				"The island ferry sailed on Monday, its first trip since the engine fire.")),
		"Radio|"+s.publish("/radio",
			ferry("radio", "Ferry back on island route following fire",
				"On Monday the ferry went back to the island, with the engine that the fire ruined replaced.")),
		"Tech|"+s.publish("/tech",
			newsReport("tech", "Our office plants", "We watered them.", time.Hour),
			newsReport("tech", "Postgres mends index corruption",
				"Hi everyone! Subscribe to our newsletter. Postgres 18.2 mends a bug that could corrupt an index.",
				9*time.Hour)))
	w.ok("interest", "add", "databases", "--words", "postgres,sqlite")
	return w
}

func (w *workspace) idOfTitle(title string) string {
	w.Helper()
	for _, item := range w.fetch("--since", "9d").Items {
		if item.Title == title {
			return item.ID
		}
	}
	w.Fatalf("no item %q", title)
	return ""
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		holds(t, text, part)
		_, text, _ = strings.Cut(text, part)
	}
}

func TestTheDigestLeadsWithNotesThenInterestsThenOutlets(t *testing.T) {
	w := newsDay(t)
	w.ok("vault", "add", "Postgres", w.idOfTitle("Postgres mends index corruption"), "--note", "Upgrade **soon**.")
	digest := w.ok("digest", "--max-items", "2")
	inOrder(t, digest, "5 items from 4 sources.",
		"## In your vault", "### Postgres (new page, 1 note)\n- 20", ": Upgrade soon. ([", "](https://tech.example/",
		"## For you", "1. [Postgres mends", "· databases", "recorded in: Postgres",
		"## Widely told", "2. [", "also in: ", "also in: ", "3 more items not shown.")
	holds(t, digest, "Gazette", "Post", "Radio")
	lacks(t, digest, "lens", "Cottage", "Hi everyone", "Subscribe", "## Summary")
	equal(t, len(numbered(w.ok("digest", "--since", "2d"))), 5)
}

func TestAVaultChangeIsInOneDaysDigestAndReachesNoModel(t *testing.T) {
	w := newsDay(t)
	_, sent := w.withRecordedModel()
	w.configure("model: {name: mock}")
	w.ok("vault", "add", "Quayside", w.idOfTitle("Our office plants"), "--note", "The code is swordfish.")
	holds(t, w.ok("digest", earlierDay), "swordfish", "The model's words.")
	lacks(t, w.ok("digest", laterDay), "swordfish")
	holds(t, w.ok("digest", "--since", "7d", "--mode", "single"), "swordfish")
	lacks(t, sent.all(), "swordfish", "Quayside", "databases")
}

func TestANarrowedDigestOrAReviewMarksAndDeliversNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, "A|"+s.publish("/a", fresh("Anchor"), aged("Barge", 5*day), aged("Canoe", 9*day)),
		"B|"+s.publish("/b", fresh("Dinghy")))
	posted := s.record("/hook", always(""))
	w.configure("timezone: UTC\ndeliver: {webhook: " + s.URL + "/hook}")
	same(t, numbered(w.ok("digest", "--feed", "A")), []string{"Anchor"})
	equal(t, len(s.requestsFor("/b")), 0)
	sameSet(t, numbered(w.ok("digest", "--feed", "A", "--since", "7d")), []string{"Anchor", "Barge"})
	review := w.ok("digest", "--since", "7d")
	sameSet(t, numbered(review), []string{"Anchor", "Barge", "Dinghy"})
	holds(t, review, "# RSS digest — "+time.Now().UTC().Add(-7*day).Format(time.DateOnly)+" to ")
	holds(t, w.exits(2, "digest", "--feed", "Nobody").stderr, "not found")
	equal(t, fmt.Sprint(w.digestFiles(), posted.take()), "[] []")
	sameSet(t, numbered(w.ok("digest")), []string{"Anchor", "Dinghy"})
	same(t, numbered(w.connect().use("rss_digest", `{"id": "B", "since": "7d"}`)), []string{"Dinghy"})
}

func TestADigestInTheVaultLinksToPagesAndCitesNothing(t *testing.T) {
	w, s := oneFeed(t, fresh("Anchor"), fresh("Barge"))
	w.configure("digest: {vault: true}")
	filed := func() []string {
		paths, _ := fs.Glob(os.DirFS(w.dir), "vault/agent/digests/[DR]*.md")
		return paths
	}
	w.ok("vault", "add", "Moorings", w.idOfTitle("Anchor"), "--note", "It holds.")
	w.ok("digest")
	s.publish("/feed", fresh("Canoe"), fresh("Anchor"), fresh("Barge"))
	w.ok("digest")
	equal(t, len(filed()), 1)
	holds(t, w.read(filed()[0]), "recorded in: [[Moorings]]", "### [[Moorings]] (new page", "Canoe")
	lacks(t, w.ok("--since", "1d"), "Digest")
	w.ok("vault", "check")

	page := filed()[0]
	edited := w.read(page) + "\nMy own remark.\n"
	w.write(page, edited)
	w.ok("digest", "--lang", "zh")
	equal(t, w.read(page), edited)
	w.ok("digest", "--since", "7d")
	holds(t, strings.Join(filed(), " "), "digests/Review ")
}

func TestOutReplacesOnlyADigestOrAnEmptyFile(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	mine := map[string]string{".profile": "export A=1\n", ".bashrc": "", "notes.md": "# Notes\n", "index.html": "<p>"}
	for name, text := range mine {
		w.write(name, text)
	}
	w.must(os.Symlink(".bashrc", filepath.Join(w.dir, "link.md")))
	w.must(os.Symlink("missing.sh", filepath.Join(w.dir, "dangling.md")))
	for _, args := range []string{
		".profile", ".bashrc", "notes.md", "index.html", "link.md", "dangling.md", "new.sh", "new", ".",
		"notes.md --since 7d", "notes.md --feed Blog", "new.md --format html", "new.html --format markdown",
		stateFile("feeds.txt"), stateFile("config.yaml"),
	} {
		holds(t, w.exits(2, strings.Fields("digest --out "+args)...).stderr, "--out")
	}
	for name, text := range mine {
		equal(t, w.read(name), text)
	}
	equal(t, len(s.requestsFor("/feed")), 0)

	w.write("empty.md", "")
	for _, name := range []string{"empty.md", "new.md", "new.md", "new.html", "new.html"} {
		printed := w.ok("digest", "--out", name)
		equal(t, w.read(name), printed)
	}
}

func TestAFeedThatWasReadWithAWarningHasNotFailed(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusOK, strings.TrimSuffix(rss(fresh("First")), "</channel></rss>\n")+"<item><title>Sec")
	got := w.exits(0, "digest")
	holds(t, got.stderr, "cut off")
	same(t, numbered(got.stdout), []string{"First"})
	lacks(t, got.stdout, "failed")
}

func TestTheDigestAsAPage(t *testing.T) {
	hostile := fresh("Log in at bank.com")
	hostile.text = `Use &lt;script&gt; with care.<img src="https://track.example/i"><script>alert(1)</script>`
	w, _ := oneFeed(t, append(series("Post", 150, sevenSentences), hostile)...)
	page := w.ok("digest", "--format", "html", "--max-items", "200")
	holds(t, page, "<!doctype html>", `name="viewport"`, "default-src 'none'", "Use &lt;script&gt; with care.",
		`Log in at bank.com (<a href="https://blog.example/log-in-at-bank.com">blog.example</a>)`, "</html>\n")
	lacks(t, page, "<script", "<img", "<link", "src=", "url(", "@import", "track.example")
	equal(t, strings.Count(page, "<article>"), 151)
	holds(t, w.read(w.digestFiles()[0]), "Log in at bank.com (https://blog.example/")
	holds(t, w.exits(2, "digest", "--format", "pdf").stderr, "markdown or html")
}

func TestTheDigestPassesOverALabelledAdvert(t *testing.T) {
	w, _ := oneFeed(t, aged("The ferry sails again", 2*time.Hour), fresh("[Sponsor] A lens for every boat"))
	w.ok("interest", "add", "lens")
	output := w.ok("digest", "--max-items", "1")
	holds(t, output, "The ferry sails again")
	lacks(t, output, "A lens")
}
