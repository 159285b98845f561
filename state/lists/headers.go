package lists

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
)

// FeedHeaders are the request headers that a feed was added with. Their values are secrets.
type FeedHeaders struct {
	// Origin is the scheme, host and port that they were given for. A feed's id does not tell http from https.
	Origin string      `json:"origin"`
	Header http.Header `json:"header"`
}

// headerList is headers.json, by feed id. It is apart from feeds.txt, which people
// share and export, and from config.yaml, which only the owner writes.
type headerList map[string]FeedHeaders

var headersFile = listFile[headerList]{
	name:    "headers.json",
	lock:    "feeds.lock",
	maxSize: 16 << 20,
	parse:   parseHeaders,
}

func parseHeaders(text string) (headerList, error) {
	byFeed := headerList{}
	if text == "" {
		return byFeed, nil
	}
	// The decoder's own error could quote a part of a value.
	if json.Unmarshal([]byte(text), &byFeed) != nil || byFeed == nil {
		return nil, errors.New("the file is damaged; delete it, and add its feeds again with their headers")
	}
	return byFeed, nil
}

func (l headerList) String() string {
	data, _ := json.MarshalIndent(l, "", "  ") // strings always encode
	return string(data) + "\n"
}

// Headers returns the stored headers by feed id.
func (f Folder) Headers() (map[string]FeedHeaders, error) { return headersFile.read(f) }

// EditHeaders changes the stored headers under their lock.
func (f Folder) EditHeaders(ctx context.Context, edit func(byFeed map[string]FeedHeaders)) error {
	return headersFile.edit(ctx, f, func(byFeed headerList) error {
		edit(byFeed)
		return nil
	})
}
