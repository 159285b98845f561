// Package filter decides which new items are kept from the agent, by the user's rules.
package filter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/prose"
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
		if r.In[i] = strings.ToLower(field); !slices.Contains(fields, r.In[i]) {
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
	words := prose.Fold(prose.Clean(pattern))
	if words == "" {
		return nil, errors.New("a pattern is empty")
	}
	if !r.Regex {
		return func(text string) bool { return prose.CountWord(prose.Fold(text), words) > 0 }, nil
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.MustCompile("(?i)" + pattern).MatchString, nil
}

// Keeps reports whether an item passes rules: it matches no exclude rule and, if there are include rules, one of them.
func Keeps(rules []Rule, item *feed.Item) bool {
	text := sync.OnceValue(func() string { return prose.Text(item.Body.HTML()) })
	restricted, included := false, false
	for i := range rules {
		switch rule := &rules[i]; {
		case len(rule.Include) > 0:
			restricted, included = true, included || rule.matches(item, text)
		case rule.matches(item, text):
			return false
		}
	}
	return included || !restricted
}

func (r *Rule) matches(item *feed.Item, text func() string) bool {
	var values []string
	for _, field := range r.In {
		switch field {
		case "title":
			values = append(values, item.Title)
		case "text":
			values = append(values, text())
		case "link":
			values = append(values, item.Link)
		case "author":
			values = append(values, item.Author)
		case "category":
			values = append(values, item.Categories...)
		}
	}
	return slices.ContainsFunc(r.matchers, func(matcher func(string) bool) bool { return slices.ContainsFunc(values, matcher) })
}
