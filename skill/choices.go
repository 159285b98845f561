package skill

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/rank"
	"github.com/rss-ingest/rss-ingest/internal/tfidf"
	"github.com/rss-ingest/rss-ingest/state"
)

// The ranker learns from a bounded history, so that its cost does not grow with the archive.
const (
	maxHandled = 1500 // the latest items that the agent was given
	maxKept    = 400  // the latest that a page cites
	// searchedForCitations is among how many of the latest items we look for those that were cited by hand.
	searchedForCitations = 5000
	// enoughTexts is how many items it takes to show which words go together.
	enoughTexts = 1500
	// leadLength is how many characters of an item's text are compared.
	leadLength = 320
)

// beingRanked stands for the place of an item that is not in the history.
const beingRanked = -1

// history is the earlier items that a ranking learns from, with what became of each, in the same order.
type history struct {
	items   []*state.Item
	choices []rank.Choice
	stories map[int64]string // by item number
	// unmarked are cited, but the archive does not know yet.
	unmarked []*state.Item
	// isCited has the numbers of those cited items that are being ranked, and so are no part of the history.
	isCited map[int64]bool
}

// citedItems returns up to limit items that are noted as cited and still are, and then those among the
// latest searched items that are cited and not noted. The vault is asked, so a retraction is forgotten.
func (w *workspace) citedItems(pages knownPages, limit, searched int) (marked, unmarked []*state.Item, err error) {
	if len(pages.all) == 0 {
		return nil, nil, nil
	}
	marked, err = w.db.MarkedCited(limit)
	if err != nil {
		return nil, nil, err
	}
	marked = slices.DeleteFunc(marked, func(item *state.Item) bool {
		return item.Link != "" && !pages.cites(item.Link)
	})
	unmarked, err = w.db.UnmarkedWithLink(searched, pages.cites)
	return marked, unmarked, err
}

// readHistory leaves out the items that are being ranked. pages is called late, as it may have to wait for the vault.
func (w *workspace) readHistory(ranked []*state.Item, pages func() knownPages) (*history, error) {
	handled, err := w.db.HandledNews(maxHandled)
	if err != nil {
		return nil, err
	}
	h := &history{isCited: map[int64]bool{}}
	places := map[int64]int{}
	for _, item := range ranked {
		places[item.Number] = beingRanked
	}
	// add gives an item its outcome, and reads it if it is new to the history.
	add := func(item *state.Item, outcome rank.Outcome) error {
		place, known := places[item.Number]
		if known && outcome == rank.Kept {
			h.markKept(item, place)
		}
		if known {
			return nil
		}
		opening, err := w.openingOf(item, leadLength)
		places[item.Number] = len(h.items)
		h.items = append(h.items, item)
		h.choices = append(h.choices, rank.Choice{
			Item:    w.forRanking(item, opening),
			Outcome: outcome,
			Age:     w.Now().Sub(item.Arrived),
		})
		return err
	}

	for _, news := range handled {
		outcome := rank.Unjudged
		if news.Outcome == state.OutcomeAcked {
			outcome = rank.Skipped
		}
		if err := add(news.Item, outcome); err != nil {
			return nil, err
		}
	}
	marked, unmarked, err := w.citedItems(pages(), maxKept, searchedForCitations)
	if err != nil {
		return nil, err
	}
	h.unmarked = unmarked
	for _, item := range slices.Concat(marked, unmarked[:min(len(unmarked), maxKept)]) {
		if err := add(item, rank.Kept); err != nil {
			return nil, err
		}
	}
	h.stories, err = w.db.StoriesOf(slices.Concat(h.items, ranked))
	h.excuseSkipped(pages())
	return h, err
}

func (h *history) markKept(item *state.Item, place int) {
	if place == beingRanked {
		h.isCited[item.Number] = true
	} else {
		h.choices[place].Outcome = rank.Kept
	}
}

// readUnseen makes up for a short history with the feeds' older items, which were archived and never queued.
// On the first day they are all that can show which words go together.
func (w *workspace) readUnseen(known []*state.Item) ([]tfidf.Text, error) {
	if len(known) >= enoughTexts {
		return nil, nil
	}
	items, err := w.db.LatestBacklog(enoughTexts - len(known))
	if err != nil {
		return nil, err
	}
	var texts []tfidf.Text
	for _, item := range items {
		if slices.ContainsFunc(known, func(other *state.Item) bool { return other.Number == item.Number }) {
			continue
		}
		opening, err := w.openingOf(item, leadLength)
		if err != nil {
			return nil, err
		}
		texts = append(texts, w.forRanking(item, opening).Text)
	}
	return texts, nil
}

// excuseSkipped withdraws the verdict on items that were not unwanted after all: the other reports of a story
// that was kept, cited items past the limit on those, and every item if the vault cannot say what it cites.
func (h *history) excuseSkipped(pages knownPages) {
	keptStories := map[string]bool{}
	for i, item := range h.items {
		if h.choices[i].Outcome == rank.Kept && h.stories[item.Number] != "" {
			keptStories[h.stories[item.Number]] = true
		}
	}
	for i, item := range h.items {
		if h.choices[i].Outcome != rank.Skipped {
			continue
		}
		if pages.catalog == nil || keptStories[h.stories[item.Number]] || pages.cites(item.Link) {
			h.choices[i].Outcome = rank.Unjudged
		}
	}
}

// openingOf returns up to length characters of an item's text.
func (w *workspace) openingOf(item *state.Item, length int) (string, error) {
	html, err := w.db.HTML(item)
	return prose.Excerpt(html, length), err
}

// forRanking describes an item by its headline, its opening and the categories that its feed gave it.
func (w *workspace) forRanking(item *state.Item, opening string) rank.Item {
	const maxCategories = 5
	var described rank.Item
	described.Title = item.Title
	described.Lead = withoutAddresses(prose.Truncate(opening, leadLength))
	if item.Title == "" {
		described.Title = prose.Truncate(described.Lead, 100)
	} else if NeedsFeedName(item.Title) {
		described.Title = w.feedNameOf(item) + ": " + item.Title
	}
	for _, category := range item.Categories[:min(len(item.Categories), maxCategories)] {
		described.Lead += ". " + category
	}

	described.Feed = item.Feed
	described.Time = item.When()
	if described.Time.After(item.Arrived) {
		described.Time = item.Arrived
	}
	address, err := link.Parse(item.Link)
	if err == nil {
		described.Site = address.Hostname()
	}
	// Google News links only to itself, and ends each headline with the outlet's name.
	dash := strings.LastIndex(described.Title, " - ")
	if described.Site == "news.google.com" && dash > 0 {
		described.Site = described.Title[dash:]
		described.Title = described.Title[:dash]
	}
	described.Notice = dedupe.IsNotice(item.Title, item.Link)
	described.Original = item.ID
	if item.First != nil {
		described.Original = item.First.ID
	}
	return described
}

// NeedsFeedName reports whether a title is little but a number, as "v2.3.1" is, and says nothing without its feed.
func NeedsFeedName(title string) bool {
	const longestLabel = len("Release ")
	isNumber := func(word string) bool { return strings.ContainsAny(word, "0123456789") }
	words := strings.Fields(title)
	if len(title) > 40 || !slices.ContainsFunc(words, isNumber) {
		return false
	}
	return len(strings.Join(slices.DeleteFunc(words, isNumber), " ")) <= longestLabel
}

// withoutAddresses drops the URLs that are written out in a text. Their parts are not its words.
func withoutAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	isAddress := func(word string) bool { return strings.Contains(word, "://") }
	return strings.Join(slices.DeleteFunc(strings.Fields(text), isAddress), " ")
}
