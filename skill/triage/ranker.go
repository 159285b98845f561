package triage

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/output/alert"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Ranker groups items into stories and orders them, by what the owner has said and kept.
type Ranker struct {
	db        *state.DB
	feeds     *skill.Feeds
	grouper   grouping.Grouper
	pages     func() skill.KnownPages
	interests func() ([]lists.Interest, error)
	now       func() time.Time
	warn      skill.Warner
	// forQueue adds what only the agent needs: excerpts, and alerts, which take reading each item whole.
	forQueue bool
}

// NewRanker returns the ranker of a workspace.
func NewRanker(w *skill.Workspace) *Ranker {
	return &Ranker{
		db: w.DB, feeds: w.Feeds, grouper: w.Grouper, pages: w.Pages, interests: w.Core.Interests,
		now: w.Now, warn: w.Warn,
	}
}

// Ranking is items grouped into stories, best first.
type Ranking struct {
	Interests []lists.Interest
	Stories   []*RankedStory

	pages   skill.KnownPages
	history *history
	alerts  []string // for each item, the topic of the alert that it matches, or ""
}

// Rank groups any items into stories and orders them for the owner. It changes nothing.
func (r *Ranker) Rank(items []*state.Item) (*Ranking, error) {
	interests, err := r.interests()
	if err != nil {
		// A file that cannot be read must not stop the heartbeat.
		r.warn.Printf("ranking without the interests: %v", err)
	}
	ranking := &Ranking{Interests: interests}
	if len(items) == 0 {
		return ranking, nil
	}
	// The vault is read while the archive is.
	go r.pages()
	defer r.pages()

	// Feeds are stored as they answer. The ranking must not depend on that.
	order := r.feeds.Order()
	items = slices.SortedStableFunc(slices.Values(items), func(a, b *state.Item) int {
		return cmp.Or(a.Arrived.Compare(b.Arrived), order(a.Feed, b.Feed))
	})
	length := grouping.LeadLength
	var rules []alert.Rule
	if r.forQueue {
		length = skill.ExcerptLength
		rules = alert.RulesOf(interests)
	}
	candidates, openings, err := r.grouper.Describe(items, length)
	if err != nil {
		return nil, err
	}
	ranking.history, err = r.readHistory(items)
	if err != nil {
		return nil, err
	}
	ranking.alerts, err = alert.Match(r.db, rules, items)
	if err != nil {
		return nil, err
	}
	ranking.pages = r.pages()
	for i, item := range items {
		candidates[i].Cited = ranking.history.outcomes[item.Number] == rank.Kept
		candidates[i].Alerted = ranking.alerts[i] != ""
	}

	owner := rank.Owner{
		Interests: grouping.DescribeInterests(interests),
		Choices:   ranking.history.choices,
		Unused:    ranking.history.unused,
		Pages:     ranking.pages.ForRanking(),
	}
	owner.Unseen, err = r.readUnseen(items, ranking.history)
	if err != nil {
		return nil, err
	}
	for _, placing := range rank.Stories(candidates, owner) {
		ranking.Stories = append(ranking.Stories, ranking.newStory(grouping.NewGroup(placing, items, openings)))
	}
	return ranking, nil
}
