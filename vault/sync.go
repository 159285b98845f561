package vault

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// sync edits the page from having one set of pieces to having another. It is how
// changes are undone: what a person has edited since stays, and is theirs from then on.
func (d *draft) sync(had, want history.Pieces) {
	d.plan.state[d.page] = want
	wanted := want.InOrder()
	newerThan := func(piece history.Piece) []history.Piece {
		return wanted[1+slices.IndexFunc(wanted, func(other history.Piece) bool { return other.Key == piece.Key }):]
	}
	stillCited := d.citedAfter(had, want)
	// Newest first, since a piece can take its spacing along only when those after it are gone.
	for _, piece := range slices.Backward(had.InOrder()) {
		next, isWanted := want[piece.Key]
		switch {
		case history.IsFrame(piece.Key) || isWanted && next.Text == piece.Text:
		case isWanted && d.replace(piece, next.Text, newerThan(next)):
			d.noteChanged(piece)
		case isWanted:
			d.keep(piece)
		case isSourceOf(stillCited, piece):
		case d.remove(piece):
			d.noteChanged(piece)
			d.removeFrames(piece.Key == nowPiece)
		default:
			d.keep(piece)
		}
	}
	for _, piece := range wanted {
		if _, wasThere := had[piece.Key]; !wasThere && !history.IsFrame(piece.Key) {
			d.restore(piece, newerThan(piece))
		}
	}
	d.removeFrames(false)
}

// citedAfter returns the keys of the URLs in the entries that a sync will leave on the page.
func (d *draft) citedAfter(had, want history.Pieces) map[string]bool {
	cited := map[string]bool{}
	for _, lines := range d.entries() {
		entry := d.linesOf(lines)
		piece, isOurs := had[keyOf(entryPiece, entryID(entry))]
		if isOurs && want[piece.Key].Text != piece.Text && d.has(piece) {
			continue
		}
		for url := range urlsIn(entry) {
			cited[urlKey(url)] = true
		}
	}
	return cited
}

func isSourceOf(cited map[string]bool, piece history.Piece) bool {
	return isSource(piece.Key) && cited[nameOf(piece.Key)]
}

func (d *draft) noteChanged(piece history.Piece) {
	if id := entryID(piece.Text); kindOf(piece.Key) == entryPiece && id != "" {
		d.result.Notes = append(d.result.Notes, id)
	}
}

// keep leaves a piece that could not be taken out or replaced, and says so.
func (d *draft) keep(piece history.Piece) {
	if _, isWanted := d.ours()[piece.Key]; isWanted {
		d.forget(piece.Key)
	}
	kind := kindOf(piece.Key)
	if d.isTaken(piece) || kind == prosePiece && d.exists() {
		d.remark(describePiece(piece) + " was edited since, and stays")
	} else if kind == entryPiece {
		d.remark(describePiece(piece) + " had been deleted, or moved to another page")
	}
}

func describePiece(piece history.Piece) string {
	switch kind := kindOf(piece.Key); kind {
	case entryPiece:
		return "note " + nameOf(piece.Key)
	case nowPiece:
		return "Now"
	case summaryKey:
		return "the summary"
	case prosePiece, linePiece:
		return `the text "` + prose.Truncate(prose.Clean(piece.Text), 40) + `"`
	case listedPiece, sourcesKey:
		return "a source"
	default:
		return "one of the " + kind
	}
}

// restore brings back a piece, unless something else has taken its place.
func (d *draft) restore(piece history.Piece, newer []history.Piece) {
	if isSource(piece.Key) && d.has(piece) {
		return // it stayed for an entry that still cited it
	}
	if d.isTaken(piece) {
		d.forget(piece.Key)
		return
	}
	if d.deleted || !d.exists() && d.text == "" {
		d.newFrames = append(d.newFrames, history.Piece{Key: pageFrame})
	}
	d.deleted = false
	_, err := d.insert(piece, newer)
	if err != nil {
		d.forget(piece.Key)
		d.remark(describePiece(piece) + " could not be put back: " + err.Error())
	} else {
		d.noteChanged(piece)
	}
	d.logFrames()
}

// removeFrames takes out the headings, keys, frontmatter and file that we made, and that are empty now.
func (d *draft) removeFrames(nowIsGone bool) {
	frames := history.Pieces{}
	for key, piece := range d.ours() {
		if history.IsFrame(key) {
			frames[key] = piece
		}
	}
	for _, frame := range slices.Backward(frames.InOrder()) {
		var isGone bool
		switch {
		case strings.HasPrefix(frame.Key, sectionFrame):
			isGone = d.removeHeading(frame, nowIsGone)
		case strings.HasPrefix(frame.Key, fieldFrame):
			isGone = d.removeField(frame)
		case frame.Key == frontFrame:
			isGone = d.removeFront(frame)
		case frame.Key == pageFrame:
			d.deleted = isBlank(strings.TrimPrefix(d.text, byteOrderMark))
			isGone = d.deleted
		}
		if isGone {
			d.forget(frame.Key)
		}
	}
}
