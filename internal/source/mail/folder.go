// Package mail reads newsletters from an IMAP folder or a Maildir, and turns each into a feed's item. It changes
// nothing in a mailbox and requests nothing that a message names. What would identify the reader stays behind.
package mail

import (
	"context"
	"net/url"
	"time"
)

// maxMessage is how much of a message is read. Its text comes before its attachments, so the rest is seldom missed.
const maxMessage = 4 << 20

// Folder is an open mailbox. It knows a message by a name, which may change when the folder is renumbered.
type Folder interface {
	// IsInbox reports whether personal mail arrives here. Only list mail is then read.
	IsInbox() bool
	// Version changes whenever a message comes or goes. It is "" if the server gives no way to tell.
	Version() string
	// List returns the names of all messages, the latest first.
	List() ([]string, error)
	// Read returns those of some messages that are still there. After an error, it returns what it has got.
	Read(names []string) ([]Message, error)
	Close()
}

// Message is a message as the folder holds it.
type Message struct {
	Name     string
	Received time.Time
	Data     []byte // nil for personal mail in an inbox, which is passed over
	Cut      bool   // it is longer than Data
}

// Limits bound the reading of a folder.
type Limits struct {
	Timeout time.Duration // for each answer of a server
	MaxSize int64         // of a message
}

// Open opens a mailbox to read. When ctx ends, so does all waiting for its server.
func Open(ctx context.Context, address *url.URL, limits Limits) (Folder, error) {
	limits.MaxSize = min(limits.MaxSize, maxMessage)
	if address.Scheme == "maildir" {
		return openMaildir(address.Path, limits.MaxSize)
	}
	return openIMAP(ctx, address, limits)
}
