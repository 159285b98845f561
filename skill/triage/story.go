package triage

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// longestTopic is how many characters of an interest a reason gives.
const longestTopic = 60

// RankedStory is the reports of one event, and what it has to do with the owner. Its strings are plain text.
type RankedStory struct {
	Items    []*state.Item // the first leads
	Openings []string      // of each item
	Outlets  int

	Alert  bool // it matches the alert of its Interest
	ForYou bool // there is some reason to think that the owner wants it
	Sunk   bool // it is about a topic that the owner does not want
	Why    []string
	// Interest is the best of those whose words the story holds, or nil. It is never a guess.
	Interest *lists.Interest
	// Interests are all of those, the best first.
	Interests []lists.Interest

	// Page is where its notes belong, or nil. It may be written. If it does not exist yet, it has no Path.
	Page       *vault.PageInfo
	OtherPage  *vault.PageInfo // the next best, which may be the closer topic; or nil
	Pages      []string        // all that it mentions, best first
	RecordedIn []string        // those that cite one of its items
	Continues  *Continuation
}

// Continuation is an earlier report of a story's event.
type Continuation struct {
	Item    *state.Item
	Pages   []string // that cite it
	Skipped bool
}

func (r *Ranking) newStory(group grouping.Group) *RankedStory {
	placing := group.Placing
	story := &RankedStory{
		Items:     group.Items,
		Openings:  group.Openings,
		Outlets:   placing.Outlets,
		Sunk:      placing.Sunk,
		Pages:     r.pages.NamesOf(placing.Pages),
		Continues: r.continuation(placing.Earlier),
	}
	if interest, found := r.alertOf(placing.Members); found {
		story.Alert = true
		others := slices.DeleteFunc(placing.Matches, func(match rank.Match) bool { return match.Interest == interest })
		placing.Matches = slices.Insert(others, 0, rank.Match{Interest: interest})
	}
	var links []string
	for _, item := range story.Items {
		links = append(links, skill.CitedAs(item))
	}
	story.RecordedIn = r.pages.Citing(links...)
	if !placing.Sunk && len(placing.Matches) > 0 {
		story.Interest = &r.Interests[placing.Matches[0].Interest]
		for _, match := range placing.Matches {
			story.Interests = append(story.Interests, r.Interests[match.Interest])
		}
	}
	pages := r.pagesFor(story, placing)
	if len(pages) > 0 {
		story.Page = pages[0]
	}
	if len(pages) > 1 {
		story.OtherPage = pages[1]
	}
	story.Why = r.reasons(story, placing)
	story.ForYou = !placing.Sunk && len(story.Why) > 0
	if story.Outlets > 1 {
		story.Why = append(story.Why, prose.Count(story.Outlets, "outlet"))
	}
	return story
}

// alertOf returns the interest whose alert one of these items matches.
func (r *Ranking) alertOf(members []int) (interest int, found bool) {
	for _, member := range members {
		if topic := r.alerts[member]; topic != "" {
			return slices.IndexFunc(r.Interests, func(i lists.Interest) bool { return i.Text == topic }), true
		}
	}
	return 0, false
}

// continuation chooses among the earlier reports of a story: one that was kept, or else the closest.
func (r *Ranking) continuation(earlier []int) *Continuation {
	if len(earlier) == 0 {
		return nil
	}
	kept := slices.IndexFunc(earlier, func(choice int) bool { return r.history.choices[choice].Outcome == rank.Kept })
	chosen := earlier[max(kept, 0)]
	item := r.history.items[chosen]
	return &Continuation{
		Item:    item,
		Pages:   r.pages.Citing(skill.CitedAs(item)),
		Skipped: r.history.choices[chosen].Outcome == rank.Skipped,
	}
}

// pagesFor returns the writable pages for a story: those of its interests, then
// those that have its earlier report, then those that it mentions.
func (r *Ranking) pagesFor(story *RankedStory, placing rank.Placing) []*vault.PageInfo {
	var pages []*vault.PageInfo
	add := func(page *vault.PageInfo) {
		isSame := func(other *vault.PageInfo) bool { return other.Name == page.Name }
		if page != nil && !slices.ContainsFunc(pages, isSame) {
			pages = append(pages, page)
		}
	}
	for _, match := range placing.Matches {
		name := r.Interests[match.Interest].Page
		if name != "" && !placing.Sunk && !match.IsAside {
			add(r.pages.ForNotesOn(name))
		}
	}
	if story.Continues != nil {
		for _, name := range story.Continues.Pages {
			add(r.pages.Named(name))
		}
	}
	for _, mentioned := range placing.Pages {
		add(r.pages.Writable(r.pages.All[mentioned]))
	}
	return pages
}

// reasons gives what the owner asked for if a story has any of that, and otherwise our guesses.
func (r *Ranking) reasons(story *RankedStory, placing rank.Placing) []string {
	const mostInterests = 3
	why := []string{}
	if story.Items[0].Wanted {
		why = append(why, "saved or starred")
	}
	for _, match := range placing.Matches[:min(len(placing.Matches), mostInterests)] {
		topic := prose.Truncate(r.Interests[match.Interest].Text, longestTopic)
		if placing.Sunk {
			topic = "not wanted: " + topic
		}
		why = append(why, topic)
	}
	if len(why) > 0 {
		return why
	}
	if placing.Follows && len(story.Continues.Pages) > 0 {
		why = append(why, "continues a story that you recorded")
	}
	for _, interest := range placing.Near {
		why = append(why, "close to "+prose.Truncate(r.Interests[interest].Text, longestTopic))
	}
	if len(story.Pages) > 0 {
		why = append(why, "mentions "+story.Pages[0])
	}
	if placing.LikeKept {
		why = append(why, "like items that you kept")
	}
	if placing.GoodFeed {
		why = append(why, "from a feed that you often cite")
	}
	return why
}

// dissenters returns a few of the reports whose headlines disagree with the first one's.
func dissenters(reports []*state.Item) []*state.Item {
	const most = 2
	majority, minority := grouping.SplitSides(reports)
	if slices.Contains(minority, reports[0]) {
		// The lead is the odd one out, so what must be shown is what the others say.
		return majority[:1]
	}
	minority = sets.DistinctBy(minority, func(item *state.Item) string { return item.Title })
	return minority[:min(len(minority), most)]
}
