package state

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// headersFile is apart from feeds.txt, which people share and export, and from
// config.yaml, which only the owner writes.
const headersFile = "headers.json"

// FeedHeaders are the request headers that a feed was added with. Their values are secrets.
type FeedHeaders struct {
	// Origin is the scheme, host and port that they were given for. A feed's id does not tell http from https.
	Origin string      `json:"origin"`
	Header http.Header `json:"header"`
}

// Headers returns the stored headers by feed id.
func (s *Store) Headers() (map[string]FeedHeaders, error) {
	byFeed := map[string]FeedHeaders{}
	data, err := files.ReadIfExists(s.Path(headersFile))
	if err != nil || len(data) == 0 {
		return byFeed, err
	}
	// The decoder's own error could quote a part of a value.
	if json.Unmarshal(data, &byFeed) != nil || byFeed == nil {
		path := s.Path(headersFile)
		return nil, fmt.Errorf("%s is damaged; delete it, and add its feeds again with their headers", path)
	}
	return byFeed, nil
}

// EditHeaders changes the stored headers under their lock.
func (s *Store) EditHeaders(ctx context.Context, edit func(byFeed map[string]FeedHeaders)) error {
	unlock, err := s.lock(ctx, "feeds", lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	byFeed, err := s.Headers()
	if err != nil {
		return err
	}
	edit(byFeed)
	data, err := json.MarshalIndent(byFeed, "", "  ")
	if err != nil {
		return err
	}
	return files.Replace(s.Path(headersFile), append(data, '\n'), files.Private)
}
