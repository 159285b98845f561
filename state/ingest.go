package state

import "context"

// LockIngest keeps two ingests from judging the same items. It does not wait, since one may take minutes.
func (s *Store) LockIngest(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "ingest", 0)
}
