//go:build linux

package main

import (
	"database/sql"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"time"

	_ "modernc.org/sqlite" // to backdate the archive
)

const (
	newsstandFeeds = 30
	// rareWord is in one item of each of the first rareItems editions, and in no other.
	rareWord  = "zymurgy"
	rareItems = 5
)

// A newsstand fills a workspace from feeds that list nothing but new items with each edition.
type newsstand struct {
	*stand
	seed, edition uint64
}

// publish offers an edition of so many items, in all feeds together.
func (n *newsstand) publish(items int) {
	const minBytes, maxBytes = 300, 3000 // of an item's HTML
	n.edition++
	feeds := make([][]*item, newsstandFeeds)
	for k := range items {
		author := newWriter(n.seed, n.edition<<32+uint64(k))
		body := author.article(minBytes + author.IntN(maxBytes-minBytes))
		if k == 0 && n.edition <= rareItems {
			body += "<p>" + rareWord + "</p>"
		}
		feed := k % newsstandFeeds
		feeds[feed] = append(feeds[feed], &item{
			title: author.phrase(4 + author.IntN(6)),
			link:  feedSpec{number: feed}.newLink(author),
			body:  body,
			date:  time.Now(),
		})
	}
	n.offerItems(feeds)
}

// stock makes a workspace that has read and indexed this many items, spread evenly over the retention.
func (b *bench) stock(items int) *newsstand {
	const days = 80 // safely within retention
	n := &newsstand{stand: b.newStand(), seed: b.Seed}
	log.Printf("archiving %d items", items)
	for age := days; age > 0; age-- {
		n.publish(items / days)
		start := time.Now()
		n.run("", "--brief", "--max-bytes", "0", "--deadline", "0")
		n.backdate(start, time.Duration(age)*24*time.Hour)
	}
	n.run(rareWord, "search", rareWord, "--deadline", "0")
	return n
}

// backdate moves what the last poll stored, which began at start, into the past.
func (n *newsstand) backdate(start time.Time, shift time.Duration) {
	db := must(sql.Open("sqlite", filepath.Join(n.dir, stateDir, "items.db")))
	must(db.Exec(`
		UPDATE items SET arrived = arrived - ?2, dated = dated - ?2 WHERE cited = 0 AND arrived >= ?1;
		UPDATE news SET queued = queued - ?2, decided = decided - ?2 WHERE queued >= ?1`,
		start.Truncate(time.Second).UnixMilli(), shift.Milliseconds()))
	check(db.Close())
}

// measure prints a row for the median of some runs.
func (b *bench) measure(what string, once func() (sample, string)) {
	var samples []sample
	for range b.Runs {
		cost, _ := once()
		samples = append(samples, cost)
	}
	row(what, "%s", summarize(samples))
}

// probe times a command whose output must hold want.
func (b *bench) probe(n *newsstand, label, want string, args ...string) {
	b.measure(fmt.Sprintf("%s, %s", args, label), func() (sample, string) { return n.run(want, args...) })
}

// growthRows times everyday commands on an archive and on one ten times its size.
func (b *bench) growthRows() {
	for _, items := range []int{10_000, 100_000} {
		n := b.stock(items)
		label := fmt.Sprint(items, " items archived")
		b.probe(n, label, rareWord, "search", rareWord)
		b.probe(n, label, "/posts/", "list", "--items")
		b.probe(n, label, "/posts/", "--since", "all", "--no-fetch")
		b.measure("a fetch with 30 new items, "+label, func() (sample, string) {
			n.publish(30)
			return n.run("/posts/", "--max-bytes", "0")
		})
		n.Close()
	}
}

var hitPattern = regexp.MustCompile(`(?m)^- (\w+) `)

func noteID(page int) string { return fmt.Sprintf("n%05d", page) }

// triageRows times `recall`, `show`, and `triage` without its poll, beside a large archive and a large vault.
func (b *bench) triageRows() {
	const label = "300,000 items and 10,000 pages"
	n := b.stock(300_000)
	defer n.Close()
	n.writeOwner(10_000)
	b.probe(n, label, "noted", "recall")
	b.probe(n, label, "/posts/", "recall", rareWord)
	b.probe(n, label, "/posts/", "recall", "the")
	b.probe(n, label, "/posts/", "recall", "the", "--since", "14d")
	b.probe(n, label, "old.example", "recall", "--since", "14d")
	b.probe(n, label, "old.example", "show", noteID(1))
	_, found := n.run(rareWord, "search", rareWord)
	b.probe(n, label, rareWord, "show", hitPattern.FindStringSubmatch(found)[1])
	for _, burst := range []int{100, 5000} {
		b.measure(fmt.Sprintf("`triage` of %d new items, %s", burst, label), func() (sample, string) {
			n.publish(burst)
			n.run(" ack ", "--keep")
			defer n.run("", "--no-fetch", "--brief", "--max-bytes", "0") // empties the queue
			return n.run("## For you", "triage", "--no-fetch")
		})
	}
}

// writeOwner writes ten interests and a vault, in the words that the generated items use.
func (n *newsstand) writeOwner(pages int) {
	author := newWriter(n.seed, 1)
	var interests []string
	for range 10 {
		interests = append(interests,
			fmt.Sprintf("%s | words: %s, %s", author.phrase(3), author.phrase(2), author.phrase(2)))
	}
	n.write(stateDir+"/interests.txt", interests...)
	for names := map[string]bool{}; len(names) < pages; {
		name := author.phrase(2 + author.IntN(4))
		names[name] = true
		day := time.Now().AddDate(0, 0, -author.IntN(365)).Format(time.DateOnly)
		source := fmt.Sprintf("[%s](https://old.example/posts/%d)", author.phrase(5), len(names))
		n.write("vault/agent/pages/"+name+".md",
			"---", "summary: "+author.sentence(), "---", author.sentence(), "", "## Timeline", "",
			fmt.Sprintf("- %s — %s (%s) ^%s", day, author.sentence(), source, noteID(len(names))),
			"", "## Sources", "", "- "+source)
	}
}
