package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const aYear = 365 * 24 * time.Hour

// newSubjects polls, and returns the titles of all that is new.
func (w *workspace) newSubjects(args ...string) []string {
	w.Helper()
	var subjects []string
	for _, item := range w.fetch(append(args, "--max-bytes", "0")...).Items {
		subjects = append(subjects, item.Title)
	}
	return subjects
}

func TestMailComesOnceAndIsOnlyRead(t *testing.T) {
	inEachMailbox(t, "Café news", func(t *testing.T, w *workspace, box mailbox) {
		letters := []letter{issue("Last spring", aYear), issue("This morning", time.Hour)}
		box.deliver(letters...)
		before := box.state()
		holds(t, w.ok("add", box.address()), "added: Café news", "Every message in this folder is read")
		first := w.prints("This morning")
		holds(t, first.stdout, "## Harbour Notes\n")
		equal(t, first.stderr, "")
		holds(t, w.ok("search", "spring"), "Last spring")
		w.prints()
		equal(t, box.state(), before)

		// What is moved into the folder later is new, whatever its date. A second delivery is not.
		letters = append(letters, issue("Moved here", aYear), letters[1])
		box.deliver(letters[2:]...)
		w.prints("Moved here")

		slices.Reverse(letters)
		box.renumber(append(letters, issue("Meanwhile", time.Minute))...)
		w.prints("Meanwhile")
		same(t, w.newSubjects("--force"), nil)
		equal(t, len(w.newSubjects("--since", "all")), 4)
	})
}

func TestAnInboxGivesOnlyListMail(t *testing.T) {
	inEachMailbox(t, "INBOX", func(t *testing.T, w *workspace, box mailbox) {
		private := issue("Biopsy results", time.Hour)
		private.personal = true
		private.html += "\r\n\r\nList-Id: <quoted.example>"
		list := issue("Patch review", time.Hour)
		list.personal = true
		list.fields = []string{"list-id: <dev.lists.example>"}
		box.deliver(private, list, issue("Tides", time.Hour))
		holds(t, w.ok("add", box.address()), "It is an inbox")
		sameSet(t, w.newSubjects("--since", "all"), []string{"Patch review", "Tides"})
		sameSet(t, w.newSubjects(), []string{"Patch review", "Tides"})
		lacks(t, w.readAll("skill-state"), "Biopsy")
		if server, isIMAP := box.(*imapBox); isIMAP {
			lacks(t, server.takeTraffic(), "Biopsy")
		}
	})
}

func TestAnotherFolderGivesAllMail(t *testing.T) {
	inEachMailbox(t, "Reading", func(_ *testing.T, w *workspace, box mailbox) {
		forwarded := issue("Fwd: Tides", time.Hour)
		forwarded.personal = true
		box.deliver(forwarded)
		w.ok("add", box.address())
		w.prints("Fwd: Tides")
	})
}

func TestAQuietPollDownloadsNoMailAndABusyOneOnlyTheNew(t *testing.T) {
	inEachMailbox(t, "News", func(t *testing.T, w *workspace, box mailbox) {
		box.deliver(issue("First", time.Hour))
		w.ok("add", box.address())
		w.prints("First")
		server, isIMAP := box.(*imapBox)
		if !isIMAP {
			// A mail program has shown it. Other words in the file would come out if it were read again.
			dir := box.(*maildirBox)
			dir.must(os.Remove(filepath.Join(dir.dir, "News/new/0000000001.M1.host")))
			dir.write("News/cur/0000000001.M1.host:2,S", issue("Read again", time.Hour).String())
			w.prints()
			box.deliver(issue("Second", time.Hour))
			w.prints("Second")
			return
		}
		traffic := server.takeTraffic()
		holds(t, traffic, " EXAMINE ", "BODY.PEEK[]")
		lacks(t, traffic, " SELECT ", " STORE ")
		w.prints()
		lacks(t, server.takeTraffic(), "UID FETCH", "UID SEARCH")
		box.deliver(issue("Second", time.Hour))
		w.prints("Second")
		lacks(t, server.takeTraffic(), "About First")
	})
}

func TestABacklogOfMailIsFinishedOverSeveralPolls(t *testing.T) {
	t.Parallel()
	w, box := newWorkspace(t), newIMAPBox(t, "News")
	old, _ := issues("Old", 70, 5*24*time.Hour)
	recent, want := issues("Recent", 70, time.Hour)
	box.deliver(append(old, recent...)...)
	w.ok("add", box.address())

	box.allowance.Store(25_000)
	first := w.exits(0, "--keep", "--deadline", "4")
	holds(t, first.stderr, "messages could not be read yet; the next poll goes on")
	box.deliver(issue("Meanwhile", time.Minute))
	holds(t, finish(w.command("--keep", "--timeout", "1")).stderr, "timed out after 1s")
	box.allowance.Store(0)
	sameSet(t, w.newSubjects(), append(want, "Meanwhile"))
	equal(t, len(w.newSubjects("--since", "all", "--no-fetch")), 141)
	equal(t, w.prints().stderr, "")
}

func TestHalfAMailIsNeverStored(t *testing.T) {
	t.Parallel()
	w, box := newWorkspace(t), newIMAPBox(t, "News")
	long := issue("Long", time.Hour)
	long.html += strings.Repeat("<p>More words.</p>\r\n", 500) + "<p>The ending.</p>"
	box.deliver(long)
	w.ok("add", box.address())
	box.allowance.Store(5000)
	box.hangsUp.Store(true)
	holds(t, w.exits(1, "--keep").stderr, "the server closed the connection")
	box.allowance.Store(0)
	holds(t, w.ok("show", w.fetch().Items[0].ID), "The ending.")
}

func TestALostDatabaseRepeatsNoMail(t *testing.T) {
	inEachMailbox(t, "News", func(t *testing.T, w *workspace, box mailbox) {
		letters, subjects := issues("Issue", 120, time.Hour)
		box.deliver(letters...)
		w.ok("add", box.address())
		sameSet(t, w.newSubjects(), subjects)
		w.must(os.Remove(filepath.Join(w.dir, stateFile("items.db"))))
		box.deliver(issue("Afterwards", -time.Second))
		w.prints("Afterwards")
	})
}

func TestAMailPastTheSizeLimitIsCutAndHoldsUpNoOther(t *testing.T) {
	inEachMailbox(t, "News", func(t *testing.T, w *workspace, box mailbox) {
		long := issue("Long", time.Hour)
		long.html += strings.Repeat("<p>More words.</p>\r\n", 2000) + "<p>The ending.</p>"
		box.deliver(long, issue("Short", time.Minute))
		w.ok("add", box.address())
		w.configure("max_size: 8KiB\n")
		holds(t, w.prints("Long", "Short").stderr, "the text of 1 message is cut at the size limit")
		shown := w.ok("show", w.fetch("--since", "all").Items[0].ID)
		holds(t, shown, "About Long.", "passes the size limit")
		lacks(t, shown, "The ending")
	})
}

func TestADamagedFileInAMaildirIsReportedOnce(t *testing.T) {
	t.Parallel()
	w, box := newWorkspace(t), newMaildir(t, "News")
	box.write("News/cur/1.damaged:2,", "\x00\x01 no header here\n")
	box.write("News/tmp/2.unfinished", issue("Unfinished", time.Hour).String())
	box.deliver(issue("Whole", time.Hour))
	w.ok("add", box.address())
	holds(t, w.prints("Whole").stderr, "passed over 1 message with a damaged header")
	equal(t, w.prints().stderr, "")
	holds(t, w.exits(1, "add", "maildir://"+box.dir).stderr, "a Maildir has the folders new and cur", "nothing was added")
	holds(t, w.exits(2, "add", "maildir://Mail/News").stderr, "three slashes")
}

func TestEachSenderOfMailIsAnOutlet(t *testing.T) {
	t.Parallel()
	w, box := newWorkspace(t), newMaildir(t, "News")
	one := issue("Storm closes the Elbe ferry crossing until Friday", time.Hour)
	one.html = "<p>The Elbe ferry crossing is closed until Friday after the storm damaged its northern pier.</p>"
	one.fields = []string{"List-Post: <https://harbour.example/p/ferry-closed?r=4k2x9>"}
	other := issue("Elbe ferry crossing shut until Friday after storm", 2*time.Hour)
	other.from = "=?utf-8?q?K=C3=BCstenpost?= <post@kueste.example>"
	other.html = "<p>A storm damaged the northern pier, and the Elbe ferry crossing stays shut until Friday.</p>"
	box.deliver(one, other)
	for i, subject := range []string{"Bread prices", "Chess openings", "Garden soil", "Violin strings"} {
		box.deliver(issue(subject, time.Duration(i+3)*time.Hour))
	}
	w.ok("add", box.address())

	holds(t, w.ok("triage", "--keep", "--json"), `"outlets":2`)
	holds(t, w.ok("digest"), "Harbour Notes", "Küstenpost")
	stories := w.triage("--keep")
	w.ok("vault", "add", "Ferry", stories.idOf(one.subject), stories.idOf(other.subject), "--note", "The ferry is closed.")
	holds(t, w.readAll("vault"),
		"](https://harbour.example/p/ferry-closed)",
		other.date.UTC().Format(time.DateOnly)+" — Küstenpost: "+other.subject)
	lacks(t, w.readAll("vault"), "Küstenpost: Küstenpost")
	holds(t, w.ok("show", stories.idOf(other.subject)), "Ferry]]")
}

func TestNothingThatAMailNamesIsRequestedOrShown(t *testing.T) {
	t.Parallel()
	w, box, tracker := newWorkspace(t), newIMAPBox(t, "News"), newSite(t)
	base := strings.TrimSuffix(tracker.page("/p/tides", "The whole post."), "/p/tides")
	teaser := issue("Keep Tides for "+ownersAddress, time.Hour)
	teaser.fields = []string{"List-Post: <" + base + "/p/tides>"}
	teaser.html = fmt.Sprintf(`<img src="%[1]s/open.gif?u=77" alt="A chart of the tides">
		<p>The tide rose, says <a href="%[1]s/c/Zk81Qm2xTT7rWp0a">the port</a>…</p>
		<p>Sent to %[2]s. <a href="%[1]s/unsubscribe">Unsubscribe</a></p>`, base, ownersAddress)
	box.deliver(teaser)
	printed := w.ok("add", box.address(), "Letters")
	w.configure("per_feed:\n  - {feed: Letters, articles: true}\n")
	id := w.fetch("--keep").Items[0].ID

	full := w.exits(0, "show", "--full", id)
	equal(t, full.stderr, "")
	holds(t, full.stdout, "The tide rose, says the port", "Sent to (your address).")
	printed += full.stdout + w.connect().use("rss_show", fmt.Sprintf(`{"ids": [%q], "full": true}`, id))
	w.ok("interest", "add", "tides")
	model := w.withScript(diligent)
	for _, args := range [][]string{
		{"ingest"}, {"list"}, {"list", "--json"}, {"status", "--json"}, {"digest"}, {"search", "tide"}, {"export"},
		{"show", "--json", id}, {"remove", box.address() + "/other"}, {"remove", box.address()}, {"show", "--full", id},
	} {
		got := w.exits(0, args...)
		printed += got.stdout + got.stderr
	}
	_, sent, _ := model.take()
	holds(t, sent, "The tide rose")
	printed += sent + w.readAll("vault") + w.read(stateFile("state.json"))
	lacks(t, printed, "home.example", "reader", "s3same", "Zk81", "open.gif", "/unsubscribe")
	equal(t, tracker.requestCount(), 0)
}

func TestAForwardedLetterKeepsNoAddressOfTheOwners(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	box := newMaildir(t, "Reading")
	forwarded := issue("FW: Tides", time.Hour)
	forwarded.from = "Me <first.home@mail.example>"
	forwarded.html = `<p>From: news@harbour.example<br>To: first.home@mail.example</p><p>The tide is high.</p>` +
		`<a href="https://harbour.example/list/drop/48213">Remove me from this list</a>`
	box.deliver(forwarded)
	w.ok("add", box.address())
	shown := w.ok("show", w.fetch().Items[0].ID)
	holds(t, shown, "news@harbour.example", "To: (your address)")
	lacks(t, shown, "first.home", "48213")
}
