package skill

import (
	"context"
	"encoding/json"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/filter"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// filterRules returns a function that gives the rules for a source.
// A nil source, no longer subscribed, gets the general ones.
func (s *Skill) filterRules() func(*poll.FeedSource) []filter.Rule {
	names := make([]feedName, len(s.Settings.Filters))
	for i, rule := range s.Settings.Filters {
		names[i] = newFeedName(rule.Feed)
	}
	return func(source *poll.FeedSource) []filter.Rule {
		var rules []filter.Rule
		for i, rule := range s.Settings.Filters {
			if rule.Feed == "" || (source != nil && names[i].covers(source)) {
				rules = append(rules, rule)
			}
		}
		return rules
	}
}

// filterQueue applies the filters to the items that wait, if the filters have changed since it last did.
func (p *Poller) filterQueue(ctx context.Context) error {
	fingerprint := ""
	if len(p.core.Settings.Filters) > 0 {
		rules, _ := json.Marshal(p.core.Settings.Filters) // plain strings always encode
		fingerprint = ids.Text(feed.Sum(string(rules)))
	}
	applied, err := state.FiltersMemo.Read(p.db)
	if err != nil {
		return err
	}
	if applied == fingerprint {
		return nil
	}
	rejected, err := p.rejectedByFilters()
	if err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *state.Tx) error {
		if err := tx.DropUnread(rejected, state.OutcomeFiltered, state.NoticeFiltered, p.core.Now()); err != nil {
			return err
		}
		for _, news := range rejected {
			news.Item.Status = state.StatusFiltered
			if err := tx.ReplaceItem(news.Item); err != nil {
				return err
			}
		}
		return state.FiltersMemo.Save(tx, fingerprint)
	})
}

func (p *Poller) rejectedByFilters() ([]state.News, error) {
	waiting, err := p.db.Queue.Waiting(state.KindNew, state.KindUpdate)
	if err != nil {
		return nil, err
	}
	rulesFor := p.core.filterRules()
	var rejected []state.News
	for _, news := range waiting {
		rule, err := p.ruleAgainst(news.Item, rulesFor)
		if err != nil {
			return nil, err
		}
		if rule != "" {
			rejected = append(rejected, news)
		}
	}
	return rejected, nil
}

// FilterAgainst names the filter that would drop an item today, or returns "".
func (p *Poller) FilterAgainst(item *state.Item) (string, error) {
	return p.ruleAgainst(item, p.core.filterRules())
}

func (p *Poller) ruleAgainst(item *state.Item, rulesFor func(*poll.FeedSource) []filter.Rule) (string, error) {
	rules := rulesFor(p.feeds.Source(item.Feed))
	if len(rules) == 0 || item.Wanted {
		return "", nil
	}
	html, err := p.db.Texts.HTML(item)
	asListed := &feed.Item{Title: item.Title, Link: item.Link, Extras: item.Extras, Body: feed.HTMLBody(html)}
	return filter.Against(rules, asListed), err
}
