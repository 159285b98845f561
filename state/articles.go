package state

import "time"

// ArticleTries returns how often the article of an item was asked for in vain.
func (db *DB) ArticleTries(item *Item) (int, error) {
	return value[int](db, "SELECT tries FROM article_tries WHERE item = ?", item.Number)
}

// AddArticleTries counts failures to get the article of an item.
func (tx *Tx) AddArticleTries(item *Item, tries int) error {
	return tx.exec(`
		INSERT INTO article_tries (item, tries) SELECT number, ? FROM items WHERE number = ?
		ON CONFLICT (item) DO UPDATE SET tries = tries + excluded.tries`,
		tries, item.Number)
}

// ItemsLackingArticle returns up to limit new items of some feeds that arrived since a time, have a link or a
// transcript but no article, and were tried fewer than mostTries times. Those tried least come first, then the latest.
func (db *DB) ItemsLackingArticle(feedIDs []string, since time.Time, mostTries, limit int) ([]*Item, error) {
	const tries = "coalesce((SELECT tries FROM article_tries WHERE item = number), 0)"
	return db.itemsWhere(`
		cited IN (0, 1) AND arrived >= ? AND status = 'new' AND (link <> '' OR extras LIKE '%"transcript":%')
		AND feed IN (SELECT value FROM json_each(?))
		AND NOT EXISTS (SELECT 1 FROM articles WHERE item = number) AND `+tries+` < ?
		ORDER BY `+tries+`, number DESC LIMIT ?`,
		since.UnixMilli(), asJSON(feedIDs), mostTries, limit)
}
