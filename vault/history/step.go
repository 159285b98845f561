// Package history remembers what the program wrote in a vault.
//
// The log is a list of steps, each about one piece of one page. Replaying it
// gives the pieces that are ours. To undo or retract something, the vault replays
// the log with and without it, and takes the difference out of the pages. No page
// is ever put back from a copy over later edits.
package history

import (
	"strconv"
	"strings"
	"time"
)

// Change is the steps of one command, which are undone together.
type Change struct {
	ID      string
	Command string
	Time    time.Time
	Vault   string // the folder that it changed
	Undone  bool
}

// Action is what a step did.
type Action string

const (
	// Put wrote a piece, or relied on one that was ours already.
	Put Action = "put"
	// Amend changed the text of a piece from Old, or its spacing, and left it the same piece.
	Amend Action = "amend"
	// Forget gave up a piece, which is no longer on the page or no longer ours.
	Forget Action = "forget"
	// Retract cancelled the step whose number is Target.
	Retract Action = "retract"
	// Rename moved a page to To. Undoing it takes a second Rename, so it always holds.
	Rename Action = "rename"
	// Merge moved the pieces of a page to To. Old is the page's text, and Text what took its place.
	Merge Action = "merge"
)

// Step is one row of the log.
type Step struct {
	Number int64  `json:"-"` // steps are numbered in the order of their making
	Change string `json:"-"` // "" for a step that no undo cancels
	Action Action `json:"-"`
	Page   string `json:"-"`
	Key    string `json:"-"` // tells the piece from the others of its page

	Text    string  `json:"text,omitempty"`
	Old     string  `json:"old,omitempty"`
	Spacing Spacing `json:"spacing,omitzero"`
	// Fresh says that the page had no such piece before this step.
	Fresh bool `json:"fresh,omitempty"`
	// Carried marks text that a merge brought along, and that we did not write.
	Carried bool `json:"carried,omitempty"`

	Note  string `json:"note,omitempty"` // the id of the note that the piece came with
	Cites []Cite `json:"cites,omitempty"`

	Target int64  `json:"target,omitempty"`
	To     string `json:"to,omitempty"`
	// Displaced is where the pieces of an earlier page with the name To wait until a Rename is undone.
	Displaced string `json:"displaced,omitempty"`
	// Linked is the pages that linked to To before a Rename gave a page that name.
	Linked []string `json:"linked,omitempty"`
	// OverStub says that those links led to a stub, whose place the page took.
	OverStub bool `json:"over_stub,omitempty"`
	// Pieces is what was ours in the Old text of a merged page.
	Pieces []Piece `json:"pieces,omitempty"`
}

// Aside names no real page. It is where the pieces of a merge that was later undone wait until
// the undo renames them back, since another page may have had their page's name meanwhile.
func (s Step) Aside() string { return asidePrefix + strconv.FormatInt(s.Number, 10) }

// IsAside reports whether a page is no real one, but the Aside of a step.
func IsAside(page string) bool { return strings.HasPrefix(page, asidePrefix) }

const asidePrefix = "/aside/"

// Spacing is what was inserted around a piece to set it apart, and goes when it goes.
type Spacing struct {
	EndedLine  bool   `json:"ended_line,omitempty"` // the page's last line had no line break
	Closer     string `json:"closer,omitempty"`     // ended a code fence or comment that was open
	BlankAbove bool   `json:"blank_above,omitempty"`
	BlankBelow bool   `json:"blank_below,omitempty"`
}

// Cite names a feed item that a piece rests on.
type Cite struct {
	Item string `json:"item"`
	Feed string `json:"feed,omitempty"`
}

// FramePrefix starts the key of a frame: a file, heading or frontmatter key that was
// made to hold pieces. A frame outlives its change, and goes when it is empty.
const FramePrefix = "frame/"
