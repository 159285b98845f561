package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Piece is something on a page that the log accounts for.
type Piece struct {
	Key     string  `json:"key"`
	Text    string  `json:"text,omitempty"`
	Old     string  `json:"old,omitempty"`
	Spacing Spacing `json:"spacing,omitzero"`
	Carried bool    `json:"carried,omitempty"`
	// First and Last are the numbers of the first and last step that put it there.
	First int64 `json:"first"`
	Last  int64 `json:"last"`

	Cites []Cite `json:"-"` // of all those steps that wrote this text
}

// Pieces is the pieces of one page by their keys.
type Pieces map[string]Piece

// InOrder returns the pieces, oldest first.
func (p Pieces) InOrder() []Piece {
	return slices.SortedFunc(maps.Values(p), func(a, b Piece) int { return cmp.Compare(a.First, b.First) })
}

// State is the pieces of each page by its path.
type State map[string]Pieces

// Replay returns what the steps leave on the pages, were the undone changes never made.
func Replay(steps []Step, undone map[string]bool) State {
	retracted := Retracted(steps, undone)
	state := State{}
	// Spacing is a fact about the page, so it passes on even from a step that is cancelled.
	type slot struct{ page, key string }
	spacing := map[slot]Spacing{}
	for _, step := range steps {
		if step.Fresh {
			spacing[slot{step.Page, step.Key}] = step.Spacing
		}
		if step.Action == Merge && undone[step.Change] {
			step = Step{Action: Rename, Page: step.Page, To: step.Aside()}
		}
		alwaysHolds := step.Action == Rename || IsFrame(step.Key)
		if !alwaysHolds && (undone[step.Change] || retracted[step.Number]) {
			continue
		}
		if step.Action == Put {
			step.Spacing = spacing[slot{step.Page, step.Key}]
		}
		state.Apply(step)
	}
	return state
}

// Retracted returns the numbers of the steps that a retraction cancels. Those may be retractions too.
func Retracted(steps []Step, undone map[string]bool) map[int64]bool {
	retracted := map[int64]bool{}
	for _, step := range slices.Backward(steps) {
		if step.Action == Retract && !undone[step.Change] && !retracted[step.Number] {
			retracted[step.Target] = true
		}
	}
	return retracted
}

// Of returns the pieces of a page, as a map that later steps keep up to date.
func (s State) Of(page string) Pieces {
	if s[page] == nil {
		s[page] = Pieces{}
	}
	return s[page]
}

// Apply takes one step.
func (s State) Apply(step Step) {
	pieces := s.Of(step.Page)
	switch step.Action {
	case Put:
		pieces.put(step)
	case Amend:
		piece, found := pieces[step.Key]
		if found && piece.Text == step.Old {
			piece.Text = step.Text
			if step.Fresh {
				piece.Spacing = step.Spacing
				piece.First = step.Number
			}
			pieces[step.Key] = piece
		}
	case Forget:
		delete(pieces, step.Key)
	case Rename, Merge:
		s.move(step)
	}
}

func (p Pieces) put(step Step) {
	piece, found := p[step.Key]
	if !found || step.Fresh {
		piece.First = step.Number
		piece.Spacing = step.Spacing
	}
	if piece.Text != step.Text {
		piece.Cites = nil
	}
	piece.Key = step.Key
	piece.Text = step.Text
	piece.Old = step.Old
	piece.Carried = step.Carried
	piece.Last = step.Number
	piece.Cites = append(piece.Cites, step.Cites...)
	p[step.Key] = piece
}

// move hands the pieces of a page to another, whose own come first. The frames of a merged page go with its file.
func (s State) move(step Step) {
	from, to := s.Of(step.Page), s.Of(step.To)
	for key, piece := range from {
		delete(from, key)
		if step.Action == Merge && IsFrame(key) {
			continue
		}
		kept, isTaken := to[key]
		if isTaken && !IsFrame(key) {
			kept.Cites = append(kept.Cites, piece.Cites...)
			piece = kept
		}
		to[key] = piece
	}
}

// IsFrame reports whether a key is that of a frame.
func IsFrame(key string) bool { return strings.HasPrefix(key, FramePrefix) }

// Follow returns where the page of a step is after the later steps.
func Follow(page string, later []Step, undone map[string]bool) string {
	for _, step := range later {
		switch {
		case step.Page != page:
		case step.Action == Merge && undone[step.Change]:
			page = step.Aside()
		case step.Action == Merge || step.Action == Rename:
			page = step.To
		}
	}
	return page
}
