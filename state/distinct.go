package state

import "github.com/rss-ingest/rss-ingest/internal/sets"

// Distinct returns each of some items once, in their order.
func Distinct(items []*Item) []*Item {
	return sets.DistinctBy(items, func(item *Item) int64 { return item.Number })
}

// ItemsOf returns the item of each piece of news.
func ItemsOf(news []News) []*Item {
	items := make([]*Item, len(news))
	for i := range news {
		items[i] = news[i].Item
	}
	return items
}
