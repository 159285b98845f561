package alert

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Rule is the alert of one interest.
type Rule struct {
	Topic string
	Query text.Query
}

// RulesOf returns the alerts of those interests that have one.
func RulesOf(interests []lists.Interest) []Rule {
	var rules []Rule
	for _, interest := range interests {
		if interest.Alert != "" {
			rules = append(rules, Rule{Topic: interest.Text, Query: text.ParseQuery(interest.Alert)})
		}
	}
	return rules
}

// Match returns, for each item, the topic of the first rule that its title and whole text meet, or "".
func Match(db *state.DB, rules []Rule, items []*state.Item) ([]string, error) {
	if len(rules) == 0 {
		return make([]string, len(items)), nil
	}
	const atOnce = 500 // bounds the memory that long texts take
	var topics []string
	for chunk := range slices.Chunk(items, atOnce) {
		texts, err := db.Texts.Convert(chunk, prose.Text)
		if err != nil {
			return nil, err
		}
		reports := make([]report, len(chunk))
		for i, item := range chunk {
			reports[i] = report{title: item.Title, text: texts[i]}
		}
		topics = append(topics, parallel.Map(reports, func(r report) string { return r.firstMet(rules) })...)
	}
	return topics, nil
}

type report struct{ title, text string }

func (r report) firstMet(rules []Rule) string {
	for _, rule := range rules {
		if rule.Query.Matches(rule.Query.Count(r.title, r.text)) {
			return rule.Topic
		}
	}
	return ""
}
