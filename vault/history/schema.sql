CREATE TABLE changes (
    id       TEXT PRIMARY KEY,
    position INTEGER NOT NULL, -- changes are in the order of their latest writes
    time     INTEGER NOT NULL, -- Unix milliseconds
    undone   INTEGER NOT NULL,
    moves    INTEGER NOT NULL, -- it is a merge or a rename
    detail   TEXT NOT NULL     -- Change, as JSON
);
CREATE INDEX changes_in_order ON changes (position);
CREATE INDEX changes_by_time ON changes (time);
CREATE INDEX changes_that_move ON changes (position) WHERE moves;

-- The columns are the fields of Write.
CREATE TABLE writes (
    number       INTEGER PRIMARY KEY,
    change       TEXT NOT NULL,
    page         TEXT NOT NULL,
    key          TEXT NOT NULL,
    text         TEXT NOT NULL,
    old          TEXT NOT NULL,
    replaces     INTEGER NOT NULL,
    note         TEXT NOT NULL,
    cancelled_by TEXT NOT NULL
);
CREATE INDEX writes_by_key ON writes (key, page);
CREATE INDEX writes_by_page ON writes (page);
CREATE INDEX writes_by_change ON writes (change);
CREATE INDEX writes_by_note ON writes (note) WHERE note != '';
CREATE INDEX writes_cancelled ON writes (cancelled_by) WHERE cancelled_by != '';

CREATE TABLE cites (
    write INTEGER NOT NULL,
    item  TEXT NOT NULL,
    feed  TEXT NOT NULL
);
CREATE UNIQUE INDEX cites_by_write ON cites (write, item);
CREATE INDEX cites_by_item ON cites (item);
CREATE INDEX cites_by_feed ON cites (feed);

CREATE TABLE patches (
    number INTEGER PRIMARY KEY,
    change TEXT NOT NULL,
    page   TEXT NOT NULL,
    detail TEXT NOT NULL -- Patch, as JSON
);
CREATE INDEX patches_by_change ON patches (change);

-- At most one row: an Update, as JSON, whose files are being moved into place.
CREATE TABLE IF NOT EXISTS pending (detail TEXT NOT NULL);
