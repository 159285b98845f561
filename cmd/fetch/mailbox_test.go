package main

import (
	"crypto/tls"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

var dovecot = flag.String("dovecot", "", "the address of a server from scripts/with-dovecot.sh, to read mail from it too")

const (
	ownersAddress = "reader@home.example"
	mailPassword  = "s3same/op#n?@ 100%" // scripts/with-dovecot.sh has it too
)

// letter is a sample message. It is a newsletter unless it is personal.
type letter struct {
	from, subject, html string
	fields              []string
	date                time.Time
	personal            bool
}

func issue(subject string, age time.Duration) letter {
	return letter{
		from:    "Harbour Notes <news@harbour.example>",
		subject: subject,
		html:    "<p>About " + subject + ".</p>",
		date:    time.Now().Add(-age),
	}
}

func issues(prefix string, count int, age time.Duration) (letters []letter, subjects []string) {
	for i := range count {
		subjects = append(subjects, fmt.Sprint(prefix, " ", i))
		letters = append(letters, issue(subjects[i], age))
	}
	return letters, subjects
}

func (l letter) String() string {
	fields := append([]string{
		"From: " + l.from,
		"To: " + ownersAddress,
		"Subject: " + l.subject,
		"Date: " + l.date.Format(time.RFC1123Z),
		fmt.Sprintf("Message-ID: <%d@harbour.example>", l.date.UnixNano()),
		"Content-Type: text/html; charset=utf-8",
	}, l.fields...)
	if !l.personal {
		fields = append(fields, "List-Unsubscribe: <https://harbour.example/u/leave>")
	}
	return strings.Join(fields, "\r\n") + "\r\n\r\n" + l.html + "\r\n"
}

// mailbox is a folder that a test delivers to.
type mailbox interface {
	address() string
	deliver(letters ...letter)
	// renumber replaces the folder with one that has these letters under other names.
	renumber(letters ...letter)
	// state describes all that a reader could change.
	state() string
}

// inEachMailbox runs a test on each kind of mailbox.
func inEachMailbox(t *testing.T, folder string, test func(*testing.T, *workspace, mailbox)) {
	t.Parallel()
	kinds := map[string]func(*testing.T) mailbox{
		"maildir": func(t *testing.T) mailbox { return newMaildir(t, folder) },
		"imap":    func(t *testing.T) mailbox { return newIMAPBox(t, folder) },
	}
	if *dovecot != "" {
		kinds["dovecot"] = func(t *testing.T) mailbox {
			return imapBoxAt(t, *dovecot, fmt.Sprintf("reader%d@home.example", time.Now().UnixNano()), folder)
		}
	}
	for name, create := range kinds {
		t.Run(name, func(t *testing.T) { test(t, newWorkspace(t), create(t)) })
	}
}

type maildirBox struct {
	*workspace
	folder    string
	delivered int
}

func newMaildir(t testing.TB, folder string) *maildirBox {
	m := &maildirBox{workspace: newWorkspace(t), folder: folder}
	m.renumber()
	return m
}

func (m *maildirBox) address() string { return "maildir://" + filepath.Join(m.dir, m.folder) }

func (m *maildirBox) deliver(letters ...letter) {
	for _, l := range letters {
		m.delivered++
		m.write(fmt.Sprintf("%s/new/%010d.M1.host", m.folder, m.delivered), l.String())
	}
}

func (m *maildirBox) renumber(letters ...letter) {
	m.must(os.RemoveAll(filepath.Join(m.dir, m.folder)))
	for _, part := range []string{"new", "cur", "tmp"} {
		m.must(os.MkdirAll(filepath.Join(m.dir, m.folder, part), 0o755))
	}
	m.deliver(letters...)
}

func (m *maildirBox) state() string {
	paths, err := filepath.Glob(filepath.Join(m.dir, m.folder, "*", "*"))
	m.must(err)
	return strings.Join(paths, "\n") + m.readAll(m.folder)
}

// imapBox is a folder on a server. The program reaches it through a relay, which notes what passes.
type imapBox struct {
	testing.TB
	client       *imapclient.Client
	user, folder string
	relay        string

	lock    sync.Mutex
	traffic strings.Builder
	// allowance, if positive, is how many bytes the server may send on a connection before it falls silent.
	allowance atomic.Int64
	hangsUp   atomic.Bool // it then closes the connection too
}

// serveIMAP starts go-imap's server, with TLS unless config is nil.
func serveIMAP(t testing.TB, config *tls.Config) string {
	user := imapmemserver.NewUser(ownersAddress, mailPassword)
	memory := imapmemserver.New()
	memory.AddUser(user)
	server := imapserver.New(&imapserver.Options{
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return memory.NewSession(), nil, nil
		},
		InsecureAuth: true,
		Logger:       log.New(io.Discard, "", 0),
	})
	if err := user.Create("INBOX", nil); err != nil {
		t.Fatal(err)
	}
	listener := listenOnLoopback(t)
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

func listenOnLoopback(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func newIMAPBox(t testing.TB, folder string) *imapBox {
	return imapBoxAt(t, serveIMAP(t, nil), ownersAddress, folder)
}

func imapBoxAt(t testing.TB, server, user, folder string) *imapBox {
	listener := listenOnLoopback(t)
	b := &imapBox{TB: t, user: user, folder: folder, relay: listener.Addr().String()}
	var err error
	b.client, err = imapclient.DialInsecure(server, nil)
	b.must(err)
	t.Cleanup(func() { _ = b.client.Close() })
	b.must(b.client.Login(user, mailPassword).Wait())
	if folder != "INBOX" {
		b.must(b.client.Create(folder, nil).Wait())
	}
	go func() {
		for {
			program, err := listener.Accept()
			if err != nil {
				return
			}
			go b.pass(program, server)
		}
	}()
	return b
}

func (b *imapBox) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *imapBox) pass(program net.Conn, address string) {
	defer func() { _ = program.Close() }()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	var answers io.Reader = server
	if allowance := b.allowance.Load(); allowance > 0 {
		answers = io.LimitReader(server, allowance)
	}
	go func() {
		_, _ = io.Copy(io.MultiWriter(b, program), answers)
		if b.hangsUp.Load() {
			_ = program.Close()
		}
	}()
	_, _ = io.Copy(io.MultiWriter(b, server), program)
}

func (b *imapBox) Write(data []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.traffic.Write(data)
}

// takeTraffic returns what has passed in both directions since the last call.
func (b *imapBox) takeTraffic() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	defer b.traffic.Reset()
	return b.traffic.String()
}

func (b *imapBox) address() string { return b.addressWith(":" + mailPassword) }

func (b *imapBox) addressWith(password string) string {
	return "imap://" + b.user + password + "@" + b.relay + "/" + b.folder
}

func (b *imapBox) deliver(letters ...letter) {
	for _, l := range letters {
		text := l.String()
		command := b.client.Append(b.folder, int64(len(text)), nil)
		_, err := io.WriteString(command, text)
		b.must(err)
		b.must(command.Close())
		_, err = command.Wait()
		b.must(err)
	}
}

func (b *imapBox) renumber(letters ...letter) {
	b.must(b.client.Delete(b.folder).Wait())
	b.must(b.client.Create(b.folder, nil).Wait())
	b.deliver(letters...)
}

func (b *imapBox) state() string {
	status, err := b.client.Status(b.folder, &imap.StatusOptions{NumMessages: true, NumUnseen: true}).Wait()
	b.must(err)
	return fmt.Sprint(*status.NumMessages, " messages, unseen: ", *status.NumUnseen)
}
