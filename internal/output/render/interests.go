package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/interests"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Interests prints the interests as interests.txt has them.
func (p Printer) Interests(all []lists.Interest, from int) error {
	return list[lists.Interest]{
		key:   "interests",
		rows:  all,
		text:  func(interest lists.Interest) string { return interest.String() + "\n" },
		empty: "(no interests) Add one with: " + p.Voice.Say(call("interest add").with("<text>", "TOPIC")),
		again: call("interest list"),
		from:  from,
	}.print(p)
}

// InterestChange prints the result of an edit to one interest.
func (p Printer) InterestChange(change interests.Edited) error {
	text := change.Result + ": " + change.String() + "\n"
	if change.Companion != "" {
		text += fmt.Sprintf("%s is the owner's page, so notes go on its companion, %s.\n",
			wikiLinks([]string{change.Page}), wikiLinks([]string{change.Companion}))
	}
	if change.FewWords {
		text += "It has few words, so many of its stories will be missed. Add it again with " +
			p.Voice.Option("words") + ": about ten synonyms and names.\n"
	}
	if change.Undelivered {
		text += "There is no webhook in config.yaml, so what matches the alert only leads the triage.\n"
	}
	return p.Print(text, change)
}

// interestsLine opens a triage, so that the agent can judge the lines as the owner would.
func interestsLine(all []lists.Interest) string {
	const longest = 600 // characters, of each list
	var wanted, unwanted []string
	for _, interest := range all {
		if interest.Not {
			unwanted = append(unwanted, interest.Text)
		} else {
			wanted = append(wanted, interest.Text)
		}
	}
	var sentences []string
	if len(wanted) > 0 {
		sentences = append(sentences, "Interests: "+prose.Truncate(strings.Join(wanted, "; "), longest)+".")
	}
	if len(unwanted) > 0 {
		sentences = append(sentences, "Not: "+prose.Truncate(strings.Join(unwanted, "; "), longest)+".")
	}
	if len(sentences) == 0 {
		return ""
	}
	return prose.Escape(strings.Join(sentences, " ")) + "\n\n"
}

// Stats prints a line for each feed: its items, those cited, and a bar for each recent week.
func (p Printer) Stats(stats []subscriptions.FeedStats, from int) error {
	line := func(feed subscriptions.FeedStats) string {
		name := cmp.Or(prose.Escape(feed.Name), feed.URL)
		if feed.Disabled {
			name += " (disabled)"
		}
		return fmt.Sprintf("%s %s %s — %s, %d cited\n",
			feed.ID, bars(feed.Weeks[:]), name, prose.Count(feed.Items, "item"), feed.Cited)
	}
	return list[subscriptions.FeedStats]{
		key:   "feeds",
		rows:  stats,
		text:  line,
		empty: "(no feeds) Add one with: " + p.Voice.Say(addCall("URL")),
		again: call("list").with("--stats", true),
		from:  from,
	}.print(p)
}

// bars draws counts in proportion to the largest. Only a count of 0 is a dot.
func bars(counts []int) string {
	heights := []rune("·▁▂▃▄▅▆▇█")
	largest := max(1, slices.Max(counts))
	var drawn strings.Builder
	for _, count := range counts {
		drawn.WriteRune(heights[(count*(len(heights)-1)+largest-1)/largest])
	}
	return drawn.String()
}
