package state

import "context"

// LockIngest keeps two ingests from judging the same items. It does not wait, since one may take minutes.
func (s *Store) LockIngest(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "ingest", 0)
}

// WordedTopics returns the interests for which a model has been asked for words.
func (db *DB) WordedTopics() ([]string, error) {
	var topics []string
	err := db.meta("worded", &topics)
	return topics, err
}

// SetWordedTopics saves what WordedTopics returns.
func (tx *Tx) SetWordedTopics(topics []string) error { return tx.setMeta("worded", topics) }
