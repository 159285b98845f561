package novelty

import (
	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

const (
	// longTextWords is more than two items share by chance, or by filling in a short template.
	longTextWords = 20
	// lightEditShare is how much of a long text stays under a light edit.
	lightEditShare = 0.75
)

// wording is an item's title and text as a reader sees them.
type wording struct {
	title, text string
	hasBody     bool // even if it shows no text, as with a lone image or link
	cited       bool
}

func wordingOf(title, html string) *wording {
	return &wording{title: title, text: prose.Text(html), hasBody: html != ""}
}

func (e *entry) read() *wording {
	if e.wording == nil {
		e.wording = wordingOf(e.item.Title, e.item.Body.HTML())
	}
	return e.wording
}

// textSum leaves out the queries of addresses that are written in the text, as they may hold a token.
func (w *wording) textSum() uint32 {
	if !w.hasBody {
		return 0
	}
	return uint32(xxhash.Sum64String(link.ReplaceIn(w.text, link.Bare)))
}

func (w *wording) isLong() bool {
	return len(text.Words(w.text)) >= longTextWords
}

// storedWording returns nil for an item that the archive lacks.
func (s *Sighting) storedWording(key uint64) *wording {
	if s.Stored == nil {
		return nil
	}
	item := s.Stored(key)
	if item == nil {
		return nil
	}
	stored := wordingOf(item.Title, item.HTML)
	stored.cited = item.Cited
	return stored
}

// circumstances are what is known of two versions of an item, apart from their words.
type circumstances struct {
	hasLink   bool
	sameDate  bool // both have a date, and it is the same
	laterDate bool
	restamped bool // most items of the feed have new dates
	rebuilt   bool // and they are too many for each to have been updated
	replaced  bool // another item has since had the earlier version's guid and link
}

func circumstancesOf(e *entry, mark Mark) circumstances {
	latest := e.Date
	if !e.item.Updated.IsZero() {
		latest = max(latest, uint32(e.item.Updated.Unix()))
	}
	return circumstances{
		hasLink:   e.Link != 0,
		sameDate:  mark.Date != 0 && e.Date == mark.Date,
		laterDate: mark.Date != 0 && latest > mark.Date,
	}
}

// fateOfChange judges an entry that a rule has paired with a mark. It returns New if they are two items after all.
func fateOfChange(e *entry, mark Mark, known circumstances, sighting *Sighting) Fate {
	sameTitle := e.Title == mark.Title
	sameText := e.Text == mark.Text
	if known.replaced && !known.sameDate && (known.laterDate || (mark.Date == 0 && !sameText)) {
		return New // such as "All is well" again, after an outage
	}
	if sameTitle && sameText {
		return Known
	}
	if stored := sighting.storedWording(mark.Key); stored != nil {
		return compareWordings(stored, e.read(), known)
	}

	// The earlier text has left the archive, so hashes and dates must do.
	switch {
	case known.sameDate, sameText && e.Text != 0:
		return Known
	case !sameTitle:
		return New
	case known.laterDate && !known.restamped:
		return New // an update, with nothing left to update
	}
	return Known
}

// compareWordings returns Known, Edited or Updated for two versions of one item, and New for two items.
func compareWordings(before, after *wording, known circumstances) Fate {
	if before.title == after.title && before.text == after.text && before.hasBody == after.hasBody {
		return Known
	}
	title := facts.Compare(before.title, after.title)
	body := facts.Compare(before.text, after.text)
	untitled := before.title == "" && after.title == ""
	stockPhrase := !known.hasLink && !body.Material && !isLong(body)
	textSaysNothing := body.Shorter == 0 || stockPhrase

	switch {
	case before.cited && known.hasLink && isCorrection(before, after, title, body):
		// As a new item, it would leave the page unwarned.
	case title.Material && textSaysNothing:
		otherTitle := title.ReplacesFigures || sharedOfShorter(title) <= 0.5
		if otherTitle && (!known.hasLink || !known.sameDate) {
			return New
		}
	case title.Material && body.Material:
		if title.ReplacesFigures || !isLightEdit(body) {
			return New
		}
		if !known.sameDate {
			return Updated // it may be another item from the same template, so it must not pass in silence
		}
	case untitled && body.Material:
		if !known.sameDate && !textSaysNothing && sharedOfShorter(body) <= 0.5 {
			return New
		}
	}
	if known.laterDate && saysSomethingNew(title, body, known) {
		return Updated
	}
	return Edited
}

// isCorrection reports whether the later of two items keeps much of the earlier's title or text,
// and is not the next release or episode.
func isCorrection(before, after *wording, title, body facts.Change) bool {
	keepsMuch := sharedOfShorter(title) >= 0.5 || sharedOfShorter(body) >= 0.5
	return keepsMuch && !facts.ReadEdition(before.title, "").Differs(facts.ReadEdition(after.title, ""))
}

// SaysSomethingElse reports whether an edit is worth a line to someone who follows the item's topic.
// editsInFeed is how many items of its feed were edited with it, itself included.
func SaysSomethingElse(before, after Version, editsInFeed int) bool {
	title := facts.Compare(before.Title, after.Title)
	body := facts.Compare(prose.Text(before.HTML), prose.Text(after.HTML))
	return title.Material || saysSomethingNew(title, body, circumstances{rebuilt: editsInFeed >= minRebuilt})
}

// saysSomethingNew reports whether the changes to one item are worth a line.
func saysSomethingNew(title, body facts.Change, known circumstances) bool {
	// With little text the title is the news: "Service is up", and then "Service is down".
	if title.ReplacesFigures || (replacesWords(title) && !isLong(body)) {
		return true
	}
	// Where each build dates every item anew, a few words that give way to others are an advert or a teaser.
	rotates := known.rebuilt && replacesWords(body) && isLightEdit(body)
	return body.Material && !rotates
}

func isLong(change facts.Change) bool { return change.Shorter >= longTextWords }

// replacesWords reports whether each text has words that the other lacks, so that neither only adds to the other.
func replacesWords(change facts.Change) bool {
	return change.Material && change.Shared < change.Shorter
}

func sharedOfShorter(change facts.Change) float64 {
	return float64(change.Shared) / float64(max(1, change.Shorter))
}

// isLightEdit reports whether most of a long text has stayed.
func isLightEdit(change facts.Change) bool {
	return isLong(change) && float64(change.Shared) >= lightEditShare*float64(change.Longer)
}
