package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

var errClosed = errors.New("the server closed the connection")

var errLogin = errors.New("the server refused the login: check the name and password, and run add again, which asks " +
	"for a password that is left out. Gmail and Fastmail need an app password; from Outlook.com, forward the mail")

// imapFolder is a folder on a server, opened with EXAMINE.
type imapFolder struct {
	client   *imapclient.Client
	limits   Limits
	name     string
	selected *imap.SelectData

	ctx      context.Context // its end closes the connection
	hangUp   context.CancelCauseFunc
	patience *time.Timer // hangs up on a server that keeps us waiting
}

func openIMAP(ctx context.Context, address *url.URL, limits Limits) (Folder, error) {
	if LacksPassword(address) {
		return nil, errors.New("the mailbox has no password; run add again, which asks for it")
	}
	f := &imapFolder{limits: limits, name: strings.TrimPrefix(address.Path, "/")}
	f.ctx, f.hangUp = context.WithCancelCause(ctx)
	f.patience = time.AfterFunc(limits.Timeout, func() { f.hangUp(fmt.Errorf("timed out after %s", limits.Timeout)) })
	if err := f.ask(func() error { return f.open(address) }); err != nil {
		f.hangUp(nil)
		return nil, err
	}
	return f, nil
}

// ask runs an exchange with the server within the time limit, and gives its error in plain words.
func (f *imapFolder) ask(exchange func() error) error {
	f.patience.Reset(f.limits.Timeout)
	defer f.patience.Stop()
	err := exchange()
	if err == nil {
		return nil
	}
	if cause := context.Cause(f.ctx); cause != nil {
		return cause
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errClosed
	}
	// A server's words may quote the login.
	return errors.New(prose.Truncate(withoutAddresses(prose.Clean(err.Error())), 500))
}

func (f *imapFolder) open(address *url.URL) error {
	connection, err := connect(f.ctx, address)
	if err != nil {
		return err
	}
	context.AfterFunc(f.ctx, func() { _ = connection.Close() })
	f.client = imapclient.New(connection, nil)
	if err := f.client.WaitGreeting(); err != nil {
		return err
	}

	password, _ := address.User.Password()
	err = f.client.Login(address.User.Username(), password).Wait()
	if isRefusal(err) {
		return errLogin
	}
	if err != nil {
		return err
	}
	f.selected, err = f.client.Select(f.name, &imap.SelectOptions{ReadOnly: true}).Wait()
	if isRefusal(err) {
		return f.noSuchFolder()
	}
	return err
}

// connect returns a connection over which a password may go: one with verified TLS, or to this machine.
func connect(ctx context.Context, address *url.URL) (net.Conn, error) {
	if address.Scheme == "imaps" {
		server := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "993"))
		return new(tls.Dialer).DialContext(ctx, "tcp", server)
	}
	connection, err := new(net.Dialer).DialContext(ctx, "tcp",
		net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "143")))
	if err != nil {
		return nil, err
	}
	// It is the resolver that decides what "localhost" means.
	if host, _, _ := net.SplitHostPort(connection.RemoteAddr().String()); !isThisMachine(host) {
		_ = connection.Close()
		return nil, errCleartext
	}
	return connection, nil
}

// isRefusal reports whether the server has said no, and does not blame a passing fault of its own.
func isRefusal(err error) bool {
	answer, answered := errors.AsType[*imap.Error](err)
	return answered && answer.Code != imap.ResponseCodeUnavailable
}

// noSuchFolder names the folders that there are, since a mail program often shows them under other names.
func (f *imapFolder) noSuchFolder() error {
	const mostNamed = 20
	folders, _ := f.client.List("", "*", nil).Collect()
	var names []string
	for _, folder := range folders {
		names = append(names, folder.Mailbox)
	}
	return fmt.Errorf("the server refused to open that folder; it has: %s", prose.Some(names, mostNamed))
}

func (f *imapFolder) IsInbox() bool { return f.name == inbox }

func (f *imapFolder) Version() string {
	if f.selected.UIDNext == 0 {
		return ""
	}
	return fmt.Sprint(f.selected.UIDValidity, f.selected.UIDNext, f.selected.NumMessages)
}

// nameOf includes UIDVALIDITY, as a UID means another message once that has changed.
func (f *imapFolder) nameOf(uid imap.UID) string {
	return fmt.Sprintf("%d/%d", f.selected.UIDValidity, uid)
}

func uidOf(name string) imap.UID {
	_, digits, _ := strings.Cut(name, "/")
	uid, _ := strconv.ParseUint(digits, 10, 32)
	return imap.UID(uid)
}

func (f *imapFolder) List() (names []string, err error) {
	err = f.ask(func() error {
		found, err := f.client.UIDSearch(&imap.SearchCriteria{}, nil).Wait()
		if err != nil {
			return err
		}
		for _, uid := range slices.Backward(found.AllUIDs()) {
			names = append(names, f.nameOf(uid))
		}
		return nil
	})
	return names, err
}

func (f *imapFolder) Read(names []string) ([]Message, error) {
	whole := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: f.limits.MaxSize}}
	if !f.IsInbox() {
		return f.fetch(names, whole)
	}

	// Personal mail is not even downloaded.
	headers, err := f.fetch(names, &imap.FetchItemBodySection{
		Peek: true, Specifier: imap.PartSpecifierHeader, HeaderFields: listFields,
	})
	var personal []Message
	var wanted []string
	for _, header := range headers {
		if isListMail(header.Data) {
			wanted = append(wanted, header.Name)
		} else {
			personal = append(personal, Message{Name: header.Name})
		}
	}
	if err != nil {
		return personal, err
	}
	if len(wanted) == 0 {
		return personal, nil
	}
	messages, err := f.fetch(wanted, whole)
	return append(personal, messages...), err
}

func (f *imapFolder) fetch(names []string, section *imap.FetchItemBodySection) (messages []Message, err error) {
	var uids imap.UIDSet
	for _, name := range names {
		uids.AddNum(uidOf(name))
	}
	err = f.ask(func() error {
		command := f.client.Fetch(uids, &imap.FetchOptions{
			InternalDate: true, RFC822Size: true, BodySection: []*imap.FetchItemBodySection{section},
		})
		for answer := command.Next(); answer != nil; answer = command.Next() {
			got, err := answer.Collect()
			if err != nil {
				f.hangUp(errClosed)
				return errors.Join(err, command.Close())
			}
			f.patience.Reset(f.limits.Timeout)
			// A server answers with no text for a message that has just been deleted.
			if len(got.BodySection) == 0 || got.BodySection[0].Bytes == nil {
				continue
			}
			messages = append(messages, Message{
				Name:     f.nameOf(got.UID),
				Received: got.InternalDate,
				Data:     got.BodySection[0].Bytes,
				Cut:      got.RFC822Size > f.limits.MaxSize,
			})
		}
		err := command.Close()
		if err != nil && len(messages) > 0 {
			// The library takes the end of the connection for the end of a message.
			messages = messages[:len(messages)-1]
		}
		return err
	})
	return messages, err
}

func (f *imapFolder) Close() {
	f.client.Logout() // its answer is not worth a round trip
	f.hangUp(nil)
}
