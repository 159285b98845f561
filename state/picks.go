package state

import "context"

// Pick is a story that an ingest has decided to record. It is saved until it is recorded,
// so that a run which is cut short leaves the next one nothing to pay for again or to write twice.
type Pick struct {
	Page      string   `json:"page"`
	IDs       []string `json:"ids"`           // of its items, the leading one first
	Positions []int64  `json:"positions"`     // of its news, which waits meanwhile
	Was       string   `json:"was,omitempty"` // what a changed item used to say
	Note      *Note    `json:"note,omitempty"`
}

// Note is what is to be written for a Pick. Its texts are Markdown.
type Note struct {
	IDs     []string `json:"ids"`
	Text    string   `json:"text,omitempty"`
	Now     string   `json:"now,omitempty"`
	Summary string   `json:"summary,omitempty"`
}

// LockIngest keeps two ingests from judging the same items. It does not wait, since one may take minutes.
func (s *Store) LockIngest(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "ingest", 0)
}

// Picks returns the saved picks of which some news still waits.
func (db *DB) Picks() ([]*Pick, error) {
	var saved, open []*Pick
	if err := db.meta("picks", &saved); err != nil {
		return nil, err
	}
	for _, pick := range saved {
		waits, err := value[bool](db, `
			SELECT true FROM news WHERE position IN (SELECT value FROM json_each(?)) AND +outcome = 'waiting'`,
			asJSON(pick.Positions))
		if err != nil {
			return nil, err
		}
		if waits {
			open = append(open, pick)
		}
	}
	return open, nil
}

// SavePicks replaces the saved picks.
func (tx *Tx) SavePicks(picks []*Pick) error { return tx.setMeta("picks", picks) }
