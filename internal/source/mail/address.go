package mail

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

const inbox = "INBOX"

// None of these errors quotes the address, which may hold a password.
var (
	errNotIMAP    = errors.New("a mailbox on a server is written imaps://NAME:PASSWORD@HOST/FOLDER")
	errNotMaildir = errors.New("a Maildir is written maildir:///PATH, with three slashes and its whole path")
	errCleartext  = errors.New("imap:// has no TLS, so it is only for a server on this machine; write imaps://")
	errTwoHosts   = errors.New("it is unclear which part of the mailbox's address is the host; " +
		"write an @ in the password or the folder as %40")
)

// ParseAddress reads a mailbox's address as people type it: the name, password and folder
// need no escapes, though they may have them. Its String is a valid URL, and parses to the same.
func ParseAddress(typed string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(typed), ":")
	scheme = strings.ToLower(scheme)
	rest, hasSlashes := strings.CutPrefix(rest, "//")
	if scheme == "maildir" {
		if !hasSlashes || !strings.HasPrefix(rest, "/") {
			return nil, errNotMaildir
		}
		return &url.URL{Scheme: scheme, Path: path.Clean(link.Unescape(rest))}, nil
	}

	login, place, _ := cutLast(rest, "@")
	name, password, hasPassword := strings.Cut(login, ":")
	host, folder, _ := strings.Cut(place, "/")
	address, err := url.Parse(scheme + "://" + strings.ToLower(host))
	if err != nil {
		return nil, errNotIMAP
	}
	if !hasSlashes || name == "" || address.Hostname() == "" || strings.ContainsAny(host, "?#") {
		return nil, errNotIMAP
	}
	// A wrong guess here would send the password to another server.
	if holdsHostAndFolder(login) {
		return nil, errTwoHosts
	}
	if scheme == "imap" && !isThisMachine(address.Hostname()) {
		return nil, errCleartext
	}

	address.User = url.User(link.Unescape(name))
	if hasPassword && password != "" {
		address.User = url.UserPassword(link.Unescape(name), link.Unescape(password))
	}
	folder = strings.Trim(link.Unescape(folder), "/")
	if strings.EqualFold(cmp.Or(folder, inbox), inbox) {
		folder = inbox
	}
	address.Path = "/" + folder
	address.RawPath = strings.ReplaceAll(address.EscapedPath(), "@", "%40")
	return address, nil
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return "", text, false
	}
	return text[:at], text[at+len(separator):], true
}

// holdsHostAndFolder reports whether what was taken for a login has "@HOST/" in it.
func holdsHostAndFolder(login string) bool {
	for _, rest := range strings.Split(login, "@")[1:] {
		host, _, hasFolder := strings.Cut(rest, "/")
		address, err := url.Parse("//" + host)
		if err != nil {
			continue
		}
		isHost := strings.Contains(address.Hostname(), ".") || address.Port() != "" || isThisMachine(address.Hostname())
		if hasFolder && isHost {
			return true
		}
	}
	return false
}

func isThisMachine(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	return host == "localhost" || address.IsLoopback()
}

// LacksPassword reports whether an address is that of a server, and has no password for it.
func LacksPassword(address *url.URL) bool {
	_, hasPassword := address.User.Password()
	return address.User != nil && !hasPassword
}

// Title names a mailbox by its folder. It leaves out a folder that is named after the owner's address.
func Title(address *url.URL) string {
	folder := strings.TrimPrefix(path.Base(address.Path), ".")
	if strings.Contains(folder, "@") {
		folder = "Mail"
	}
	if address.Host == "" {
		return folder
	}
	return folder + " at " + address.Hostname()
}
