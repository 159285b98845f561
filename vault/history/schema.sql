CREATE TABLE IF NOT EXISTS changes (
  id      TEXT PRIMARY KEY,
  command TEXT NOT NULL,
  time    INTEGER NOT NULL, -- Unix milliseconds
  vault   TEXT NOT NULL,
  undone  INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS steps (
  number INTEGER PRIMARY KEY,
  change TEXT NOT NULL,
  action TEXT NOT NULL,
  page   TEXT NOT NULL,
  key    TEXT NOT NULL,
  detail TEXT NOT NULL -- the other fields of Step, as JSON
);
CREATE INDEX IF NOT EXISTS steps_by_piece ON steps (page, key);
CREATE INDEX IF NOT EXISTS steps_by_change ON steps (change);
CREATE INDEX IF NOT EXISTS notes ON steps (key) WHERE key GLOB 'entry/*';
CREATE INDEX IF NOT EXISTS moves ON steps (number) WHERE action IN ('rename', 'merge');

-- At most one row: the files of the latest write, as JSON, so that the next
-- writer can finish the job if this one was killed.
CREATE TABLE IF NOT EXISTS pending (detail TEXT NOT NULL);

-- At most one row: where the vault was at the latest write, also as a path from this file's folder.
CREATE TABLE IF NOT EXISTS vault (absolute TEXT NOT NULL, relative TEXT NOT NULL);
