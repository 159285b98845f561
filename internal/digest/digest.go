// Package digest lays out the day's briefing. Every text it is given is untrusted, and is escaped here.
package digest

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// Digest is a briefing, ready to be written.
type Digest struct {
	Day     string   `json:"day"`
	Items   int      `json:"item_count"` // stories, shown or not
	Sources int      `json:"source_count"`
	Summary string   `json:"summary"`
	Stories []Story  `json:"items"`
	Methods []string `json:"methods"`
	Failed  []string `json:"failed_feeds"`
	File    string   `json:"file,omitempty"`
}

// Story is one numbered item.
type Story struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Source              // where it was first seen
	Published time.Time `json:"published,omitzero"`
	Sentence  string    `json:"sentence"`
	AlsoIn    []Source  `json:"also_in"`
	RepeatOf  string    `json:"repeat_of,omitempty"` // the feed that had the story on an earlier day
}

// Source is a feed's copy of a story.
type Source struct {
	Feed string `json:"feed"`
	Link string `json:"link"`
}

type labels struct {
	heading, summary, items, empty, undated, untitled, alsoIn, repeat, method, failed string
	counts                                                                            func(items, sources int) string
	rest                                                                              func(int) string
}

func labelsFor(lang string) labels {
	if lang == "zh" {
		return labels{
			heading: "RSS 每日摘要", summary: "概要", items: "条目", empty: "今天没有新条目。", undated: "无日期", untitled: "（无标题）",
			alsoIn: "另见：", repeat: "与此前 %s 的报道相同。", method: "摘要方式：%s。", failed: "获取失败的订阅源：%s。",
			counts: func(items, sources int) string {
				return fmt.Sprintf("共 %d 条，来自 %d 个来源。", items, sources)
			},
			rest: func(n int) string { return fmt.Sprintf("另有 %d 条未列出。", n) },
		}
	}
	return labels{
		heading: "RSS digest", summary: "Summary", items: "Items", empty: "No new items.", undated: "no date", untitled: "(untitled)",
		alsoIn: "also in: ", repeat: "The same story was in %s earlier.", method: "Summaries: %s.", failed: "Feeds that failed: %s.",
		counts: func(items, sources int) string {
			return prose.Count(items, "item") + " from " + prose.Count(sources, "source") + "."
		},
		rest: func(n int) string { return prose.Count(n, "more item") + " not shown." },
	}
}

// RemoveLinks leaves no URL in the items, also none that their text spells out.
func (d *Digest) RemoveLinks() {
	d.Summary = link.Remove(d.Summary)
	for i := range d.Stories {
		story := &d.Stories[i]
		story.Title, story.Sentence, story.Link = link.Remove(story.Title), link.Remove(story.Sentence), ""
		for j := range story.AlsoIn {
			story.AlsoIn[j].Link = ""
		}
	}
}

// Markdown writes the digest with labels in lang ("en" or "zh").
func (d *Digest) Markdown(lang string) string {
	text := labelsFor(lang)
	parts := []string{"# " + text.heading + " — " + d.Day}
	var footer []string
	if d.Items == 0 {
		parts = append(parts, text.empty)
	} else {
		parts = append(parts, text.counts(d.Items, d.Sources), "## "+text.summary, prose.Escape(d.Summary), "## "+text.items)
		footer = append(footer, fmt.Sprintf(text.method, prose.Escape(strings.Join(d.Methods, ", "))))
	}
	for i := range d.Stories {
		parts = append(parts, d.Stories[i].markdown(i+1, &text))
	}
	if rest := d.Items - len(d.Stories); rest > 0 {
		parts = append(parts, text.rest(rest))
	}
	if len(d.Failed) > 0 {
		footer = append(footer, fmt.Sprintf(text.failed, prose.Escape(prose.Some(d.Failed, 10))))
	}
	if len(footer) > 0 {
		parts = append(parts, "---", strings.Join(footer, " "))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (s *Story) markdown(number int, text *labels) string {
	date := text.undated
	if !s.Published.IsZero() {
		date = s.Published.Format(time.DateOnly)
	}
	marker := fmt.Sprintf("%d. ", number)
	lines := []string{marker + prose.Link(cmp.Or(s.Title, text.untitled), s.Link) + " — " + prose.Escape(s.Feed) + ", " + date}
	if s.RepeatOf != "" {
		lines = append(lines, fmt.Sprintf(text.repeat, prose.Escape(s.RepeatOf)))
	} else if s.Sentence != "" && s.Sentence != s.Title {
		lines = append(lines, prose.Escape(s.Sentence))
	}
	if len(lines) > 1 {
		lines[0] += "  " // a line break, where the digest is rendered
	}
	for _, other := range s.AlsoIn {
		lines = append(lines, "- "+text.alsoIn+prose.NameAndURL(other.Feed, other.Link))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", len(marker)))
}
