package render

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/summarize"
)

// FitSummaries returns a function that keeps as many summaries as fit in a format,
// taking the newest of each feed in turn.
func (p Printer) FitSummaries(format string) func([]*summarize.Record) []*summarize.Record {
	return func(summaries []*summarize.Record) []*summarize.Record {
		byTurn := slices.Clone(summaries)
		slices.SortStableFunc(byTurn, func(a, b *summarize.Record) int { return a.Turn - b.Turn })
		first := func(count int) []*summarize.Record {
			kept := append([]*summarize.Record{}, byTurn[:count]...)
			slices.SortFunc(kept, func(a, b *summarize.Record) int {
				return cmp.Or(a.FeedPlace-b.FeedPlace, a.Turn-b.Turn)
			})
			return kept
		}
		return first(p.fit(len(summaries), func(shown int) string { return formatSummaries(first(shown), format) }))
	}
}

// Summaries prints summaries as json, jsonl, csv or markdown.
func (p Printer) Summaries(summaries []*summarize.Record, format string) error {
	return p.write(formatSummaries(summaries, format))
}

func formatSummaries(summaries []*summarize.Record, format string) string {
	var out strings.Builder
	switch format {
	case "jsonl":
		for _, summary := range summaries {
			out.WriteString(jsonLine(summary))
		}
	case "csv":
		rows := [][]string{{
			"feedUrl", "feedTitle", "title", "link", "pubDate",
			"summary", "summaryLength", "summaryMethod", "scrapedAt",
		}}
		for _, s := range summaries {
			rows = append(rows, asText(s.FeedURL, s.FeedTitle, s.Title, s.Link, s.PubDate,
				s.Summary, s.SummaryLength, s.SummaryMethod, s.ScrapedAt))
		}
		out.WriteString("\uFEFF")              // without this mark, Excel does not read the file as UTF-8
		_ = csv.NewWriter(&out).WriteAll(rows) // a Builder never fails
	case "markdown":
		for i, summary := range summaries {
			if i == 0 || summary.FeedPlace != summaries[i-1].FeedPlace {
				out.WriteString("## " + prose.Escape(cmp.Or(summary.FeedTitle, link.Bare(summary.FeedURL))) + "\n\n")
			}
			item := skill.ShownItem{Title: summary.Title, Link: summary.Link, Excerpt: summary.Summary}
			if published := date.Parse(summary.PubDate); !published.IsZero() {
				item.Published = &published
			}
			out.WriteString(itemMarkdown(item))
		}
	default:
		return jsonLine(summaries)
	}
	return out.String()
}

// asText puts an apostrophe before what a spreadsheet would run as a formula.
func asText(cells ...string) []string {
	for i, cell := range cells {
		if strings.IndexAny(cell, "=+-@＝＋－＠") == 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}
