package render

import (
	"cmp"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/save"
	"github.com/rss-ingest/rss-ingest/state"
)

// Saved prints a saved page as a fetch would, and what becomes of it.
func (p Printer) Saved(saved save.Saved) error {
	draw := func(int) string {
		state := "; it waits in the queue until it is recorded or acknowledged"
		if len(saved.RecordedIn) > 0 {
			state = ""
		}
		return p.either(saved.Result+": "+saved.ID+state+"\n\n"+itemMarkdown(saved.ShownItem), saved)
	}
	// It has been saved, so it is printed even if it cannot be made to fit.
	_, _ = p.fitShrinking(1, draw, func() bool { return shrink(&saved.ShownItem) })
	return p.write(draw(1))
}

// titleOf gives an untitled post, as on Mastodon, its opening words when its excerpt is not shown.
func titleOf(item skill.ShownItem) string {
	if item.Title == "" && item.Excerpt == "" && item.Opening != "" {
		return prose.Escape(prose.Truncate(item.Opening, 80))
	}
	return prose.Escape(cmp.Or(item.Title, "(untitled)"))
}

func dateOf(item skill.ShownItem) string {
	if item.Published == nil {
		return "(no date)"
	}
	return item.Published.Format(time.DateOnly)
}

func dateAndLink(item skill.ShownItem) string {
	if target := prose.URL(item.Link); target != "" {
		return dateOf(item) + " — " + target
	}
	return dateOf(item)
}

// isOneLine reports whether an item is printed as a single line, because the agent has had it or a copy before.
func isOneLine(item skill.ShownItem) bool { return item.Updated || item.DuplicateOf != nil }

// itemMarkdown ends with a blank line.
func itemMarkdown(item skill.ShownItem) string {
	if item.Updated {
		return updateLine(item) + "\n"
	}
	if first := item.DuplicateOf; first != nil {
		return "- same story as " + strings.TrimSpace(first.ID+" "+prose.NameAndURL(first.Feed, first.Link)) +
			": " + titleOf(item) + ", " + dateAndLink(item) + " (id " + item.ID + ")\n\n"
	}

	var out strings.Builder
	field := func(label, value string) {
		if value != "" {
			out.WriteString("- " + label + value + "\n")
		}
	}
	out.WriteString("### " + titleOf(item) + "\n")
	field("", dateAndLink(item))
	field("id: ", item.ID)
	field("enclosure: ", prose.URL(item.Enclosure))
	if item.Comments != item.Link {
		field("comments: ", prose.URL(item.Comments))
	}
	for _, other := range item.AlsoIn {
		field("also in: ", prose.NameAndURL(other.Feed, other.Link))
	}
	field("pages: ", wikiLinks(item.Pages))
	field("recorded in: ", wikiLinks(item.RecordedIn))
	if item.Excerpt != "" {
		out.WriteString("\n> " + prose.Escape(item.Excerpt) + "\n")
	}
	return out.String() + "\n"
}

// updateLine tells of a change to an item that the agent has had.
func updateLine(item skill.ShownItem) string {
	line := "- updated: " + titleOf(item) + ", " + dateAndLink(item) + " (id " + item.ID + ")"
	if len(item.RecordedIn) > 0 {
		line += "; recorded in " + wikiLinks(item.RecordedIn)
	}
	if item.NowInDoubt {
		line += ", whose Now may rest on it"
	}
	if item.Excerpt != "" {
		line += "; it now says: " + prose.Escape(item.Excerpt)
	}
	if item.Was != "" {
		line += " — it no longer says: " + prose.Escape(item.Was)
	}
	return line + "\n"
}

// shrink makes an item that alone exceeds the budget smaller, and reports false when it cannot. show has the rest.
func shrink(item *skill.ShownItem) bool {
	hasExtras := len(item.Pages) > 0 || len(item.RecordedIn) > 0 || item.Enclosure != "" || item.Comments != ""
	switch {
	case item.Excerpt != "" || item.Was != "":
		item.Excerpt = ""
		item.Was = ""
	case len(item.Title) > 200 || hasExtras:
		item.Title = prose.Truncate(item.Title, 50)
		item.Pages = []string{}
		item.RecordedIn = []string{}
		item.Enclosure = ""
		item.Comments = ""
	case len(item.AlsoIn) > 0:
		// The copies stay queued.
		item.AlsoIn = []state.Copy{}
	case item.Link != "":
		item.Link = ""
	default:
		return false
	}
	return true
}

func wikiLinks(pages []string) string { return someLinks(pages, len(pages)) }

// someLinks links up to limit pages, and counts the rest.
func someLinks(pages []string, limit int) string {
	links := make([]string, len(pages))
	for i, page := range pages {
		links[i] = "[[" + page + "]]"
	}
	return prose.Some(links, limit)
}
