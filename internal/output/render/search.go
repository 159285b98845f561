package render

import (
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

// Found prints a page of archived items.
func (p Printer) Found(found search.Results) error {
	if p.JSON {
		for i := range found.Items {
			found.Items[i].Excerpt = found.Items[i].Opening
		}
	}
	// Each page says where its closest items begin.
	firstClosest := max(found.Matching, found.Request.From)
	text := func(item search.Result) string {
		if item.Closest && firstClosest < len(found.Items) && item.ID == found.Items[firstClosest].ID {
			return closestNotice(found.Matching) + foundLines(item)
		}
		return foundLines(item)
	}
	return list[search.Result]{
		key:       "items",
		rows:      found.Items,
		text:      text,
		empty:     "(no items found)",
		again:     searchCall(found.Request),
		from:      found.Request.From,
		limit:     found.Request.PageSize(),
		uncounted: true,
	}.print(p)
}

func closestNotice(matching int) string {
	if matching == 0 {
		return "No item matches the whole query. These are the closest:\n"
	}
	return "\nNo other item matches the whole query. These are the closest:\n"
}

func foundLines(item search.Result) string {
	const maxPages = 5 // a link that many pages cite must not fill the output

	lines := "- " + item.ID + " " + titleOf(item.ShownItem) + " — " +
		prose.Escape(item.Feed) + ", " + dateAndLink(item.ShownItem) + "\n"
	if len(item.RecordedIn) > 0 {
		lines += "  recorded in: " + someLinks(item.RecordedIn, maxPages) + "\n"
	}
	// The quotation comes last, or Markdown would read the line after it as part of it.
	if item.Snippet != "" {
		lines += "  > " + prose.Escape(item.Snippet) + "\n"
	}
	return lines
}
