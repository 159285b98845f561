package triage

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Ranking is items grouped into stories, best first.
type Ranking struct {
	Interests []lists.Interest
	Stories   []*Story

	pages    skill.KnownPages
	history  *history
	openings map[string]string // by item id
}

// Story is the reports of one event, and what it has to do with the owner. Its strings are plain text.
type Story struct {
	Items   []*state.Item // the first leads
	Excerpt string        // of the first
	Outlets int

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

// Ranker groups items into stories and orders them, by what the owner has said and kept.
type Ranker struct {
	db        *state.DB
	feeds     *skill.Feeds
	vault     vault.Vault
	interests func() ([]lists.Interest, error)
	now       func() time.Time
	warn      skill.Warner
}

// NewRanker returns the ranker of a workspace.
func NewRanker(w *skill.Workspace) *Ranker {
	return &Ranker{db: w.DB, feeds: w.Feeds, vault: w.Vault, interests: w.Core.Interests, now: w.Now, warn: w.Warn}
}

// Rank groups any items into stories and orders them for the owner. It changes nothing.
func (r *Ranker) Rank(items []*state.Item) (*Ranking, error) {
	interests, err := r.interests()
	if err != nil {
		// A file that cannot be read must not stop the heartbeat.
		r.warn.Printf("ranking without the interests: %v", err)
	}
	ranking := &Ranking{Interests: interests, openings: map[string]string{}}
	if len(items) == 0 {
		return ranking, nil
	}
	// The vault is read while the archive is.
	pages := sync.OnceValue(func() skill.KnownPages { return skill.ReadPages(r.vault) })
	go pages()
	defer pages()

	// Feeds are stored as they answer. The ranking must not depend on that.
	order := r.feeds.Order()
	items = slices.SortedStableFunc(slices.Values(items), func(a, b *state.Item) int {
		return cmp.Or(a.Arrived.Compare(b.Arrived), order(a.Feed, b.Feed))
	})
	ranked, openings, err := r.describe(items, skill.ExcerptLength)
	if err != nil {
		return nil, err
	}
	ranking.history, err = r.readHistory(items, pages)
	if err != nil {
		return nil, err
	}
	ranking.pages = pages()
	for i, item := range items {
		ranking.openings[item.ID] = openings[i]
		ranked[i].Cited = ranking.history.outcomes[item.Number] == rank.Kept
	}

	owner := rank.Owner{Choices: ranking.history.choices, Pages: ranking.pages.ForRanking()}
	owner.Unseen, err = r.readUnseen(slices.Concat(items, ranking.history.items))
	if err != nil {
		return nil, err
	}
	for _, interest := range interests {
		owner.Interests = append(owner.Interests,
			rank.Interest{Text: interest.Text, Words: interest.Words, Not: interest.Not})
	}
	for _, found := range rank.Stories(ranked, owner) {
		ranking.Stories = append(ranking.Stories, ranking.newStory(found, items))
	}
	return ranking, nil
}

func (r *Ranking) newStory(found rank.Story, items []*state.Item) *Story {
	story := &Story{
		Outlets:   found.Outlets,
		Sunk:      found.Sunk,
		Pages:     r.pages.NamesOf(found.Pages),
		Continues: r.continuation(found.Earlier),
	}
	var links []string
	for _, member := range found.Members {
		story.Items = append(story.Items, items[member])
		links = append(links, skill.CitedAs(items[member]))
	}
	story.Excerpt = r.openings[story.Items[0].ID]
	story.RecordedIn = r.pages.Citing(links...)
	if !found.Sunk && len(found.Interests) > 0 {
		story.Interest = &r.Interests[found.Interests[0]]
		for _, interest := range found.Interests {
			story.Interests = append(story.Interests, r.Interests[interest])
		}
	}
	pages := r.pagesFor(story, found)
	if len(pages) > 0 {
		story.Page = pages[0]
	}
	if len(pages) > 1 {
		story.OtherPage = pages[1]
	}
	story.Why = r.reasons(story, found)
	story.ForYou = !found.Sunk && len(story.Why) > 0
	if story.Outlets > 1 {
		story.Why = append(story.Why, prose.Count(story.Outlets, "outlet"))
	}
	return story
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
func (r *Ranking) pagesFor(story *Story, found rank.Story) []*vault.PageInfo {
	var pages []*vault.PageInfo
	add := func(page *vault.PageInfo) {
		isSame := func(other *vault.PageInfo) bool { return other.Name == page.Name }
		if page != nil && !slices.ContainsFunc(pages, isSame) {
			pages = append(pages, page)
		}
	}
	for _, interest := range found.Interests {
		if r.Interests[interest].Page != "" && !found.Sunk {
			add(r.pages.Named(r.Interests[interest].Page))
		}
	}
	if story.Continues != nil {
		for _, name := range story.Continues.Pages {
			add(r.pages.Named(name))
		}
	}
	for _, mentioned := range found.Pages {
		add(r.pages.Writable(r.pages.All[mentioned]))
	}
	return pages
}

// reasons gives the stated interests if a story has any, and otherwise our guesses.
func (r *Ranking) reasons(story *Story, found rank.Story) []string {
	const longestTopic = 60
	why := []string{}
	for _, interest := range found.Interests[:min(len(found.Interests), 3)] {
		topic := prose.Truncate(r.Interests[interest].Text, longestTopic)
		if found.Sunk {
			topic = "not wanted: " + topic
		}
		why = append(why, topic)
	}
	if len(why) > 0 {
		return why
	}
	if found.Follows {
		why = append(why, "continues a story that you recorded")
	}
	for _, interest := range found.Near {
		why = append(why, "close to "+prose.Truncate(r.Interests[interest].Text, longestTopic))
	}
	if len(story.Pages) > 0 {
		why = append(why, "mentions "+story.Pages[0])
	}
	if found.LikeKept {
		why = append(why, "like items that you kept")
	}
	if found.GoodFeed {
		why = append(why, "from a feed that you often cite")
	}
	return why
}
