-- Format 3. Times are milliseconds since 1970, and hashes are stored as signed integers.

-- The archive: every item that a feed listed, printed or not.
CREATE TABLE items (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE, -- the shortest free beginning of key
    key        TEXT NOT NULL,
    feed       TEXT NOT NULL,
    feed_name  TEXT NOT NULL,
    status     TEXT NOT NULL,        -- new, backlog, filtered or backfill
    arrived    INTEGER NOT NULL,
    dated      INTEGER NOT NULL,     -- when it was published or, if undated, when it arrived
    undated    INTEGER NOT NULL,
    title      TEXT NOT NULL,
    link       TEXT NOT NULL,
    text_sum   INTEGER NOT NULL,
    extras     TEXT,                 -- JSON: author, enclosure, comments, categories, date, transcript, signed_link
    first_id   TEXT,                 -- an earlier copy of the same report
    first_feed TEXT,
    first_link TEXT,
    indexed    INTEGER NOT NULL DEFAULT 0, -- its present text is in the table search
    cited      INTEGER NOT NULL DEFAULT 0, -- kept past retention, because a page cites it
    wanted     INTEGER NOT NULL DEFAULT 0, -- the owner saved or starred it
    link_sum   INTEGER NOT NULL DEFAULT 0  -- a hash of link that is the same however that is written
);
CREATE INDEX items_by_date ON items (dated, feed, undated);
CREATE INDEX items_unindexed ON items (number) WHERE indexed = 0;
CREATE INDEX items_by_arrival ON items (cited, arrived);
CREATE INDEX items_by_link ON items (link_sum);
CREATE INDEX items_wanted ON items (number) WHERE wanted = 1;
CREATE INDEX cited_by_link ON items (link, feed, title) WHERE cited = 1;

-- An item's HTML, compressed, and what the item said before its last material change.
CREATE TABLE bodies (
    item           INTEGER PRIMARY KEY,
    html           BLOB NOT NULL,
    previous       BLOB,
    previous_title TEXT NOT NULL DEFAULT ''
);

-- The main text of the page that an item links to, as compressed HTML.
CREATE TABLE articles (
    item INTEGER PRIMARY KEY,
    html BLOB NOT NULL
);

-- How often an item's article was asked for in vain.
CREATE TABLE article_tries (
    item  INTEGER PRIMARY KEY,
    tries INTEGER NOT NULL
);

-- What the agent is to be told, and what became of it. The rows that wait are the queue.
CREATE TABLE news (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    item     INTEGER NOT NULL,
    kind     TEXT NOT NULL,    -- new, update or edit
    outcome  TEXT NOT NULL,    -- waiting, printed, acked, cleared, filtered or expired
    queued   INTEGER NOT NULL,
    decided  INTEGER,          -- while a wanted item waits: when a plain fetch printed it
    story    TEXT              -- once a triage has seen it: the id of the item that first led its story
);
CREATE INDEX news_by_item ON news (item);
CREATE INDEX news_by_story ON news (story) WHERE story IS NOT NULL;
CREATE INDEX news_waiting ON news (kind, queued) WHERE outcome = 'waiting';

-- Counts of items that were not queued, of which the agent has not yet been told.
CREATE TABLE notices (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    feed   TEXT NOT NULL,
    kind   TEXT NOT NULL, -- backlog, filtered or expired
    count  INTEGER NOT NULL,
    UNIQUE (feed, kind)
);

-- What was printed and can still be acknowledged. The last three columns are JSON.
CREATE TABLE batches (
    number    INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    positions TEXT NOT NULL,
    notices   TEXT NOT NULL,
    view      TEXT NOT NULL
);

-- The feeds of which something was stored.
CREATE TABLE feeds (
    id       TEXT PRIMARY KEY,
    revision INTEGER NOT NULL, -- counts the documents that polls have stored
    changed  INTEGER,          -- when the last whole one was read
    served   INTEGER NOT NULL DEFAULT 0 -- higher for a feed whose items left the queue later
) WITHOUT ROWID;

-- The identities of the items that each feed has listed.
CREATE TABLE seen (
    feed     TEXT NOT NULL,
    key      INTEGER NOT NULL,
    guid     INTEGER NOT NULL,
    link     INTEGER NOT NULL,
    title    INTEGER NOT NULL,
    text     INTEGER NOT NULL,
    date     INTEGER NOT NULL,
    unlisted INTEGER NOT NULL, -- the day since 1970 on which the feed dropped it, or 0
    PRIMARY KEY (feed, key)
) WITHOUT ROWID;

-- The last daily digests, in the order in which they were begun.
CREATE TABLE digests (
    number INTEGER PRIMARY KEY,
    record TEXT NOT NULL -- JSON
);

-- Single values, as JSON.
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- The search index: the terms of each item, by its number. It holds no text. body comes
-- first because FTS5 spends two more bytes on each term of any later column. about is the feed's name, the
-- author and the categories. language says whose rules made the terms, and is empty for English.
CREATE VIRTUAL TABLE search USING fts5(
    body, title, about, language, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#.'"
);

-- An item leaves the index when it changes or is deleted, so the index may lag but is never wrong.
CREATE TRIGGER title_changed AFTER UPDATE OF title ON items WHEN new.title <> old.title BEGIN
    UPDATE items SET indexed = 0 WHERE number = new.number;
END;
CREATE TRIGGER body_changed AFTER UPDATE OF html ON bodies WHEN new.html <> old.html BEGIN
    UPDATE items SET indexed = 0 WHERE number = new.item;
END;
CREATE TRIGGER article_saved AFTER INSERT ON articles BEGIN
    UPDATE items SET indexed = 0 WHERE number = new.item;
END;
CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN
    UPDATE items SET indexed = 0 WHERE number = old.item;
END;
CREATE TRIGGER item_unindexed AFTER UPDATE OF indexed ON items WHEN old.indexed AND NOT new.indexed BEGIN
    DELETE FROM search WHERE rowid = old.number;
END;
CREATE TRIGGER item_deleted AFTER DELETE ON items WHEN old.indexed BEGIN
    DELETE FROM search WHERE rowid = old.number;
END;
