package main

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestTheMailPasswordCanStayOffTheCommandLine(t *testing.T) {
	t.Parallel()
	w, box := newWorkspace(t), newIMAPBox(t, "News")
	box.deliver(issue("Tides", time.Hour))
	holds(t, w.exits(2, "add", box.addressWith("")).stderr, "needs a password", "standard input")
	add := w.command("add", box.addressWith(""))
	add.Stdin = strings.NewReader(mailPassword + "\r\n")
	holds(t, w.ended(0, add).stdout, "imap://***@"+box.relay+"/News")
	w.prints("Tides")
}

func TestARefusedMailLoginSaysWhatToDo(t *testing.T) {
	inEachMailbox(t, "News", func(t *testing.T, w *workspace, box mailbox) {
		server, isIMAP := box.(*imapBox)
		if !isIMAP {
			return
		}
		wrong := server.addressWith(":wrong-word")
		refusal := w.exits(1, "add", wrong).stderr
		holds(t, refusal, "refused the login", "app password", "nothing was added")
		holds(t, w.exits(1, "add", box.address()+"letters").stderr, "refused to open that folder", "News")

		// The password is changed later, and mail comes in meanwhile.
		w.write(stateFile("feeds.txt"), "My letters|"+wrong+" # a remark\n")
		box.deliver(issue("Tides", time.Hour))
		refusal += w.exits(1).stderr + w.ok("status")
		holds(t, refusal, "My letters: the server refused the login", "run add again")
		lacks(t, refusal, "wrong-word", "home.example")
		holds(t, w.ok("add", box.address()), "changed: My letters")
		holds(t, w.read(stateFile("feeds.txt")), "/News # a remark\n")
		w.prints("Tides")
		holds(t, w.ok("add", box.address()), "already subscribed")
	})
}

func TestTheMailPasswordTravelsOnlyOverVerifiedTLS(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	certified := httptest.NewTLSServer(nil) // only for its certificate
	certified.Close()
	config := certified.TLS.Clone()
	config.NextProtos = nil
	address := fmt.Sprintf("imaps://%s:%s@%s", ownersAddress, mailPassword, serveIMAP(t, config))
	holds(t, w.exits(1, "add", address).stderr, "certificate", "nothing was added")

	w.write("trusted.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})))
	w.env = append(w.env, "SSL_CERT_FILE="+filepath.Join(w.dir, "trusted.pem"))
	if runtime.GOOS == "linux" { // other systems ignore that variable
		holds(t, w.ok("add", address), "added: INBOX at 127.0.0.1", "It is an inbox")
		w.prints()
	}
	holds(t, w.exits(2, "add", "--no-check", "imap://name:word@mail.example/News").stderr, "write imaps://")
}

func TestOnlyTheOwnerSubscribesToAMailbox(t *testing.T) {
	t.Parallel()
	w, box, sent := newWorkspace(t), newIMAPBox(t, "News"), newMaildir(t, "Sent")
	box.deliver(issue("Tides", time.Hour))
	sent.deliver(issue("Private", time.Hour))
	holds(t, w.connect().call("rss_add", fmt.Sprintf(`{"url": %q}`, sent.address()), true), "only the owner")
	a := w.installForAgent()

	lacks(t, a.refused("add", box.address()), "s3same")
	a.refused("add", "--no-check", sent.address())
	holds(t, a.connect().call("rss_add", fmt.Sprintf(`{"url": %q}`, box.address()), true), "only the owner")
	w.write("list.opml", fmt.Sprintf(`<opml><body><outline xmlUrl=%q/></body></opml>`, sent.address()))
	holds(t, a.does("import", "list.opml"), "0 added", "only the owner")
	lacks(t, a.tries("summarize", sent.address())+a.tries("save", sent.address()), "Private")

	w.write(stateFile("feeds.txt"), sent.address()+"\n"+strings.ReplaceAll(box.address(), " ", "%20")+"\n")
	for _, printed := range []string{a.tries(), a.tries("--since", "all"), finish(w.command()).stderr} {
		holds(t, printed, "not approved")
		lacks(t, printed, "Private", "s3same")
	}
	equal(t, box.takeTraffic(), "")

	a.ownerRuns("add", box.address())
	printed := a.does()
	same(t, headings(printed), []string{"Tides"})
	a.refused("add", box.addressWith(":another"))
}

func TestASelectorCannotBringInAMailbox(t *testing.T) {
	t.Parallel()
	w, sent := newWorkspace(t), newMaildir(t, "Sent")
	w.ok("add", "--no-check", newSite(t).page("/", "Nothing."), "--selector", `a[title="|`+sent.address()+` #"]`)
	lacks(t, w.ok("list"), "— maildir:")
	holds(t, w.ok("list"), "http://127.0.0.1")
}
