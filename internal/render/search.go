package render

import (
	"cmp"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

type searchVoice interface {
	// Search is for the latest items if the request has no words.
	Search(request skill.SearchRequest) string
}

// Found prints a page of archived items.
func (p Printer) Found(found skill.Found) error {
	if p.JSON {
		for i := range found.Items {
			found.Items[i].Excerpt = found.Items[i].Opening
		}
	}
	next := func(from int) string {
		request := found.Request
		request.From = from
		return p.Voice.Search(request)
	}
	return list[skill.Item]{
		key:       "items",
		rows:      found.Items,
		text:      foundLine,
		empty:     "(no items found)",
		next:      next,
		from:      found.Request.From,
		limit:     cmp.Or(found.Request.Limit, skill.DefaultResults),
		uncounted: true,
	}.print(p)
}

func foundLine(item skill.Item) string {
	return "- " + item.ID + " " + titleOf(item) + " — " + prose.Escape(item.Feed) + ", " + dateAndLink(item) + "\n"
}
