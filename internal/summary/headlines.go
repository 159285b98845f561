package summary

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	maxHeadlines     = 5
	maxHeadlineChars = 140
)

// headlines is the overview that needs no model: as many leading titles as fit.
func headlines(articles []Article, maxChars int, lang string) string {
	var titles []string
	for _, article := range articles {
		title := prose.Clean(article.Title)
		if countWords(title) == 0 {
			title = Extract(title, article.HTML, 1)
		}
		if title = prose.Truncate(title, maxHeadlineChars); title != "" && !slices.Contains(titles, title) {
			if titles = append(titles, title); len(titles) == maxHeadlines {
				break
			}
		}
	}
	for count := len(titles); count > 0; count-- {
		if text := listHeadlines(titles[:count], len(articles)-count, lang); utf8.RuneCountInString(text) <= maxChars {
			return text
		}
	}
	return CutAtSentence(strings.Join(titles[:min(1, len(titles))], ""), maxChars)
}

func listHeadlines(titles []string, others int, lang string) string {
	lead, separator, more := "In the news: “%s”", "”; “", "; and %d more"
	stop := "."
	if lang == "zh" {
		lead, separator, more, stop = "要闻：“%s”", "”；“", "；另有 %d 条", "。"
	}
	text := fmt.Sprintf(lead, strings.Join(titles, separator))
	if others > 0 {
		text += fmt.Sprintf(more, others)
	}
	return text + stop
}
