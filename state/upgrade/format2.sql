-- Takes items.db from format 2 to format 3, in one transaction. Afterwards it must have what state/schema.sql makes.

DROP TABLE openings;
-- The stories that an ingest had picked are still in the queue.
DELETE FROM meta WHERE name = 'picks';

ALTER TABLE items ADD COLUMN wanted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN link_sum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bodies ADD COLUMN previous_title TEXT NOT NULL DEFAULT '';
DROP INDEX cited_by_link;
CREATE INDEX cited_by_link ON items (link, feed, title) WHERE cited = 1;

-- The search index has other terms and columns now. It is left empty, and catches up as it always does.
DROP TRIGGER item_unindexed;
DROP TABLE search;
UPDATE items SET indexed = 0, link_sum = link_sum(link);
CREATE INDEX items_by_link ON items (link_sum);
CREATE INDEX items_wanted ON items (number) WHERE wanted = 1;
CREATE VIRTUAL TABLE search USING fts5(
    body, title, about, language, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#.'"
);
CREATE TRIGGER item_unindexed AFTER UPDATE OF indexed ON items WHEN old.indexed AND NOT new.indexed BEGIN
    DELETE FROM search WHERE rowid = old.number;
END;
