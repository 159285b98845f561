// Package vault reads and edits a folder of Markdown pages that belongs to a person.
//
// A page is never encoded again. Each edit splices text in or out, and is written
// only when the page then parses as expected. What we write is made of pieces, such
// as a Timeline entry or a tag, and package history remembers each one. A piece is
// replaced or removed only while the page still has it as we wrote it.
package vault

import (
	"cmp"
	"path"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
)

// MaxPageSize is the size in bytes of the largest page that is read or written.
const MaxPageSize = 4 << 20

// Vault is a folder of Markdown pages. The folder need not exist yet.
type Vault struct {
	Dir string
	// AgentFolder is the folder of our own pages, with forward slashes. It is "agent" if empty.
	AgentFolder string
	// Writable lists the folders that may be changed besides agent/; "." is all of them.
	Writable []string
	// StateDir is a private folder for the log of changes and the cache. Without it, neither is kept.
	StateDir string
	// Run, if set, makes one change of everything that is recorded through this value.
	Run Run
	// Now, if set, is the clock that dates the changes.
	Now func() time.Time
	// Warn, if set, is told of a problem that stopped nothing.
	Warn func(message string)
}

func (v Vault) now() time.Time {
	if v.Now == nil {
		return time.Now()
	}
	return v.Now()
}

func (v Vault) agentFolder() string { return path.Clean(cmp.Or(v.AgentFolder, "agent")) }

func (v Vault) newPageFolder() string { return v.agentFolder() + "/pages/rss" }

// digestFolder holds pages that only tell of items. They count as neither citations nor hints.
func (v Vault) digestFolder() string { return v.agentFolder() + "/digests" }

// IsAgentPage reports whether a path in the vault is under the agent's folder.
func (v Vault) IsAgentPage(page string) bool { return isUnder(page, v.agentFolder()) }

// Run is a change that spans several calls of Record, so that one Undo takes them all back.
type Run struct {
	ID      string
	Command string // what the log calls it
}

// NewRun returns a Run with a new id.
func NewRun(command string) Run { return Run{ID: newChangeID(), Command: command} }

// Source is where a note came from.
type Source struct {
	URL   string
	Title string
	Date  string // YYYY-MM-DD

	// The rest is known for feed items only.
	Outlet string // the name that an entry cites it by; without it, the URL's host
	Item   string // the item's id and
	Feed   string // its feed's, for Retract
	Text   string // what the note's figures and quotations are looked up in
	// FormerText is what the item said before it changed. A note may compare the two.
	FormerText string
	Credits    string // the names of its feed and its author, which a note may give
}

// Evidence returns what a note that cites the source is checked against. It is empty if we lack its text.
func (s Source) Evidence() []verify.Source {
	if s.Text == "" {
		return nil
	}
	evidence := []verify.Source{{ID: cmp.Or(s.Item, s.URL), Text: s.Text, Date: s.Date, Credits: s.Credits}}
	if s.FormerText != "" {
		evidence = append(evidence, verify.Source{Text: s.FormerText, IsEarlier: true})
	}
	return evidence
}

// Entry is what to record on one page.
type Entry struct {
	Page     string
	Note     string // with Sources it becomes a Timeline entry, and without them prose
	Replaces string // the id of the Timeline entry whose place Note takes
	Now      string // how things stand
	Summary  string
	Tags     []string
	Sources  []Source

	// Corrects and Overtakes each name an entry of the page, which stays and is marked with a link to Note.
	Corrects, Overtakes string
	// KeepNewerNow leaves the page's Now, with a remark, if that rests on newer news than Sources.
	KeepNewerNow bool
	// NowSources is what Now rests on besides Sources. They date and check it, and are not listed for its sake.
	NowSources []Source
}

// The values of Result.Action.
const (
	Created   = "created"
	Updated   = "updated"
	Unchanged = "unchanged"
	Removed   = "removed"
)

// Result says what a call did to one page.
type Result struct {
	Page       string       `json:"page"` // resolves to this page inside [[ ]]
	Path       string       `json:"path"` // relative to the vault, with forward slashes
	Action     string       `json:"action"`
	Added      int          `json:"added"`           // sources that were not yet recorded in full
	Notes      []string     `json:"notes,omitempty"` // the ids of the entries that were written or taken out
	Unverified []Unverified `json:"unverified,omitempty"`
	Twin       string       `json:"twin,omitempty"`   // a page whose name is much like this new one's
	Remark     string       `json:"remark,omitempty"` // what was not done as asked, or needs care
	Change     string       `json:"change,omitempty"` // the id that Undo takes
	Diff       string       `json:"diff,omitempty"`   // only in a dry run
}

// Unverified is a figure or quotation that the cited items do not have.
type Unverified struct {
	Note    string `json:"note,omitempty"` // the id of its entry; "" if it is in Now
	Problem string `json:"problem"`
}

// Report says what Undo, Retract, Merge or Rename did.
type Report struct {
	Change string   `json:"change,omitempty"` // the change that was made or, by Undo, reversed
	Pages  []Result `json:"pages"`
	// Cited says, for each item that an Undo or Retract concerned, whether a page of ours still rests on it.
	Cited map[string]bool `json:"-"`
}

func unverified(note string, misses []verify.Miss) []Unverified {
	var found []Unverified
	for _, miss := range misses {
		found = append(found, Unverified{Note: note, Problem: miss.Message()})
	}
	return found
}
