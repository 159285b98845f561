// Package vault reads and edits a folder of Markdown pages that belongs to a person.
//
// The page is the truth. Every operation starts from what a page holds now (package page), wherever that
// page is by now (package catalog). The log (package history) only says which of that text we wrote, and
// whether it still stands. Only such text is replaced or removed; an entry in other words is marked.
package vault

import (
	"cmp"
	"crypto/rand"
	"path"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// NoteIDLength is the length of the id of a Timeline entry.
const NoteIDLength = page.IDLength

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

func (v Vault) list() (*catalog.Index, error) {
	agent := path.Clean(cmp.Or(v.AgentFolder, "agent"))
	return catalog.List(catalog.Folders{Dir: v.Dir, Agent: agent, Writable: v.Writable, Cache: v.StateDir})
}

// Run is a change that spans several calls of Record, so that one Undo takes them all back.
type Run struct {
	ID      string
	Command string // what the log calls it
}

// NewRun returns a Run with a new id. That is longer than a note's, so that neither is taken for the other.
func NewRun(command string) Run {
	return Run{ID: "c" + page.Checksum(rand.Text())[:NoteIDLength], Command: command}
}

// Source is where a note came from.
type Source struct {
	URL   string
	Title string
	Date  string // YYYY-MM-DD

	// The rest is known for feed items only.
	Outlet string // its feed's name or its sender; with a URL, cited only as far as it names that site
	Item   string // the item's id and
	Feed   string // its feed's, for Retract
	Text   string // what the note's figures and quotations are looked up in
	// FormerText is what the item said before it changed. A note may compare the two.
	FormerText string
	Credits    string // the names of its feed and its author, which a note may give
}

// Evidence returns what a note that cites the source is checked against. It is empty if we lack its text.
func (s Source) Evidence() []verify.CitedText {
	if s.Text == "" {
		return nil
	}
	evidence := []verify.CitedText{{ID: cmp.Or(s.Item, s.URL), Text: s.Text, Date: s.Date, Credits: s.Credits}}
	if s.FormerText != "" {
		evidence = append(evidence, verify.CitedText{Text: s.FormerText, IsEarlier: true})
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
	Unchecked  []string     `json:"unchecked,omitempty"` // the sources whose text we lack for a check
	Marked     []string     `json:"marked,omitempty"`    // the ids of the entries that a new one corrects or overtakes
	// Unresolved says that something which was to be taken back may still show as true. Remark says what.
	Unresolved bool   `json:"unresolved,omitempty"`
	Twin       string `json:"twin,omitempty"`   // a page whose name is much like this new one's
	Remark     string `json:"remark,omitempty"` // what was not done as asked, or needs care
	Change     string `json:"change,omitempty"` // the id that Undo takes
	Diff       string `json:"diff,omitempty"`   // only in a dry run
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

// Unresolved returns the names of the pages on which something that was to be taken back may still show as true.
func (r Report) Unresolved() []string {
	var names []string
	for _, result := range r.Pages {
		if result.Unresolved {
			names = append(names, result.Page)
		}
	}
	return names
}
