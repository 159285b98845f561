// Package filter decides which new items are kept from the agent, by the user's rules.
package filter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// Rule is one entry of filters in config.yaml.
type Rule struct {
	Include []string `yaml:"include"`
	Exclude []string `yaml:"exclude"`
	Regex   bool     `yaml:"regex"`
	In      []string `yaml:"in"`
	Feed    string   `yaml:"feed"`

	matchers []func(string) bool
}

var fields = []string{"title", "text", "link", "author", "category"}

// Compile checks the rule and makes it ready for Keeps.
func (r *Rule) Compile() error {
	if (len(r.Include) == 0) == (len(r.Exclude) == 0) {
		return errors.New("give either include or exclude")
	}
	if len(r.In) == 0 {
		r.In = slices.Clone(fields[:2])
	}
	for i, field := range r.In {
		r.In[i] = strings.ToLower(field)
		if !slices.Contains(fields, r.In[i]) {
			return fmt.Errorf("in: %q is not one of %s", field, strings.Join(fields, ", "))
		}
	}
	for _, pattern := range slices.Concat(r.Include, r.Exclude) {
		matcher, err := r.matcher(pattern)
		if err != nil {
			return err
		}
		r.matchers = append(r.matchers, matcher)
	}
	return nil
}

func (r *Rule) matcher(pattern string) (func(string) bool, error) {
	words := text.Fold(prose.Clean(pattern))
	if words == "" {
		return nil, errors.New("a pattern is empty")
	}
	if !r.Regex {
		return func(value string) bool { return text.CountWord(text.Fold(value), words) > 0 }, nil
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.MustCompile("(?i)" + pattern).MatchString, nil
}

// Keeps reports whether an item passes rules.
func Keeps(rules []Rule, item *feed.Item) bool { return Against(rules, item) == "" }

// Against names the rule that drops an item, or returns "" if it passes. It passes
// if it matches no exclude rule and, where there are include rules, one of them.
func Against(rules []Rule, item *feed.Item) string {
	body := sync.OnceValue(func() string { return prose.Text(item.Body.HTML()) })
	var lacking []string
	included := false
	for i := range rules {
		rule := &rules[i]
		if len(rule.Include) > 0 {
			lacking = append(lacking, rule.Include...)
			included = included || rule.firstMatch(item, body) >= 0
		} else if at := rule.firstMatch(item, body); at >= 0 {
			return "exclude: " + rule.Exclude[at]
		}
	}
	if included || len(lacking) == 0 {
		return ""
	}
	return "include: " + prose.Some(lacking, 5)
}

// firstMatch returns the index of the first pattern that an item matches, or -1.
func (r *Rule) firstMatch(item *feed.Item, body func() string) int {
	var values []string
	for _, field := range r.In {
		switch field {
		case "title":
			values = append(values, item.Title)
		case "text":
			values = append(values, body())
		case "link":
			values = append(values, item.Link)
		case "author":
			values = append(values, item.Author)
		case "category":
			values = append(values, item.Categories...)
		}
	}
	return slices.IndexFunc(r.matchers, func(matcher func(string) bool) bool {
		return slices.ContainsFunc(values, matcher)
	})
}
