package filter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

func TestWhichRuleDropsAnItem(t *testing.T) {
	item := &feed.Item{
		Title: "Going to the Pier", Link: "https://a.example/deals/1",
		Extras: feed.Extras{Author: "Ames", Categories: []string{"Travel"}},
		Body:   feed.HTMLBody(`<p class="sponsor">The tide was high.</p>`),
	}
	words := strings.Fields
	for name, c := range map[string]struct {
		rules []Rule
		want  string
	}{
		"no rules":             {nil, ""},
		"in any case":          {[]Rule{{Exclude: words("ferry PIER")}}, "exclude: PIER"},
		"whole words":          {[]Rule{{Exclude: words("go")}}, ""},
		"text, and not markup": {[]Rule{{Exclude: words("sponsor tide")}}, "exclude: tide"},
		"no link by default":   {[]Rule{{Exclude: words("deals")}}, ""},
		"a named field":        {[]Rule{{Exclude: words("travel"), In: words("Category")}}, "exclude: travel"},
		"a pattern":            {[]Rule{{Exclude: words(`/deals/\d`), Regex: true, In: words("link")}}, `exclude: /deals/\d`},
		"one include is all":   {[]Rule{{Include: words("ferry")}, {Include: words("pier")}}, ""},
		"no include matches":   {[]Rule{{Include: words("ferry")}, {Include: words("dock")}}, "include: ferry, dock"},
		"exclude wins":         {[]Rule{{Include: words("pier")}, {Exclude: words("tide")}}, "exclude: tide"},
	} {
		for i := range c.rules {
			if err := c.rules[i].Compile(); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if got := Against(c.rules, item); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestABadRuleSaysWhy(t *testing.T) {
	for want, rule := range map[string]Rule{
		"either include or exclude": {Include: []string{"a"}, Exclude: []string{"b"}},
		"is not one of":             {Include: []string{"a"}, In: []string{"body"}},
		"is empty":                  {Exclude: []string{" "}},
		"missing closing )":         {Exclude: []string{"(a"}, Regex: true},
	} {
		if err := rule.Compile(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
