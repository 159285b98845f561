package state

import (
	"context"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/files"
)

const maxInterestsFile = 2 << 20

// InterestsPath is where interests.txt is, or would be.
func (s *Store) InterestsPath() string { return s.Path("interests.txt") }

// Interests reads interests.txt. A missing file is an empty list.
func (s *Store) Interests() (*InterestList, error) {
	data, err := files.ReadIfExists(s.InterestsPath())
	if err != nil {
		return nil, err
	}
	if len(data) > maxInterestsFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes", s.InterestsPath(), maxInterestsFile)
	}
	text, err := prose.DecodeFile(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.InterestsPath(), err)
	}
	return ParseInterests(string(text)), nil
}

// EditInterests applies edit to interests.txt under its lock.
func (s *Store) EditInterests(ctx context.Context, edit func(*InterestList) error) error {
	unlock, err := s.lock(ctx, "interests", lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	list, err := s.Interests()
	if err != nil {
		return err
	}
	before := list.String()
	if err := edit(list); err != nil || list.String() == before {
		return err
	}
	return files.Replace(s.InterestsPath(), []byte(list.String()), files.Private)
}
