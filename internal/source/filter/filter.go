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

// Keeps reports whether an item passes rules: it matches no exclude rule and, if there are include rules,
// one of them.
func Keeps(rules []Rule, item *feed.Item) bool {
	body := sync.OnceValue(func() string { return prose.Text(item.Body.HTML()) })
	restricted, included := false, false
	for i := range rules {
		switch rule := &rules[i]; {
		case len(rule.Include) > 0:
			restricted = true
			included = included || rule.matches(item, body)
		case rule.matches(item, body):
			return false
		}
	}
	return included || !restricted
}

func (r *Rule) matches(item *feed.Item, body func() string) bool {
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
	for _, matcher := range r.matchers {
		if slices.ContainsFunc(values, matcher) {
			return true
		}
	}
	return false
}
