package config

import (
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/net/http/httpguts"
)

// Feed is one entry of per_feed: the settings of a single feed.
type Feed struct {
	Feed      string            `yaml:"feed"`
	Public    bool              `yaml:"public"` // what only looks like a secret in its URL is none
	Headers   map[string]string `yaml:"headers"`
	UserAgent string            `yaml:"user_agent"`
	Articles  bool              `yaml:"articles"` // fetch the article of each new item

	header http.Header
}

// Compile checks the entry.
func (f *Feed) Compile() error {
	if f.Feed == "" {
		return errors.New("say which feed this is for, with `feed:` and its id or URL")
	}
	if !httpguts.ValidHeaderFieldValue(f.UserAgent) {
		return errors.New("user_agent must be one line of text")
	}
	f.header = http.Header{}
	for name, value := range f.Headers {
		if err := addHeader(f.header, name, value); err != nil {
			return fmt.Errorf("headers %w", err)
		}
	}
	return nil
}

// Header returns the headers as they are sent. Compile must have been called.
func (f *Feed) Header() http.Header { return f.header }

// NeedsExactFeed reports whether the entry may name its feed only by id or URL.
// A name often comes from a feed's own title, so a stranger's feed could take it.
func (f *Feed) NeedsExactFeed() bool { return f.Public || len(f.Headers) > 0 }
