package scrape

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// isPostType reports whether a schema.org type is something published: BlogPosting, NewsArticle and their kin.
func isPostType(name string) bool {
	return strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "Posting") ||
		strings.HasSuffix(name, "Episode")
}

// structured returns the posts that the page's JSON-LD lists.
func (p *page) structured() []entry {
	var entries []entry
	for _, script := range p.head.Structured {
		var data any
		if json.Unmarshal([]byte(script), &data) == nil {
			entries = p.appendPosts(entries, data)
		}
	}
	entries = sets.DistinctBy(entries, func(e entry) string { return e.name })
	return slices.DeleteFunc(entries, func(e entry) bool { return e.name == pageKey(p.address.String()) })
}

func (p *page) appendPosts(entries []entry, data any) []entry {
	if values, isArray := data.([]any); isArray {
		for _, value := range values {
			entries = p.appendPosts(entries, value)
		}
		return entries
	}
	object, _ := data.(map[string]any)
	kind := field(object, "@type")
	if object == nil || kind == "BreadcrumbList" {
		return entries
	}
	_, wrapsObject := object["item"].(map[string]any)
	if isPostType(kind) || (kind == "ListItem" && !wrapsObject) {
		address := cmp.Or(field(object, "url"), field(object, "mainEntityOfPage"), field(object, "item"))
		e := entry{
			title:     prose.Title(cmp.Or(field(object, "headline"), field(object, "name"))),
			link:      feed.Resolve(p.base, cmp.Or(address, field(object, "@id"))),
			published: date.Parse(field(object, "datePublished")),
			body:      html.EscapeString(prose.Title(field(object, "description"))),
		}
		e.name = pageKey(e.link)
		if e.title != "" && e.link != "" {
			entries = append(entries, e)
		}
		return entries
	}
	holders := []string{"@graph", "mainEntity", "itemListElement", "item", "blogPost", "blogPosts", "hasPart"}
	for _, key := range holders {
		entries = p.appendPosts(entries, object[key])
	}
	return entries
}

// field returns a value as text. JSON-LD may wrap any value in an array, and give an address as an object's id.
func field(object map[string]any, key string) string {
	value := object[key]
	if values, isArray := value.([]any); isArray && len(values) > 0 {
		value = values[0]
	}
	if inner, isObject := value.(map[string]any); isObject {
		value = inner["@id"]
	}
	text, _ := value.(string)
	return text
}

// withStructured completes the list that a reader sees from the one that the page declares. Where they have nothing
// in common, the declared one wins only if its entries are dated, since sites also declare their menus.
func withStructured(visible list, declared []entry) list {
	places := map[string]int{}
	for i, e := range visible.entries {
		places[pageKey(e.link)] = i
	}
	var missing []entry
	for _, e := range declared {
		i, isVisible := places[pageKey(e.link)]
		if !isVisible {
			missing = append(missing, e)
			continue
		}
		shown := &visible.entries[i]
		shown.published = cmp.Or(e.published, shown.published)
		shown.body = cmp.Or(shown.body, e.body)
	}
	switch {
	case len(missing) < len(declared):
		visible.entries = append(visible.entries, missing...)
	case len(declared) > 1 && (len(visible.entries) == 0 || !declared[0].published.IsZero()):
		return list{entries: declared, layout: "JSON-LD"}
	}
	return visible
}
