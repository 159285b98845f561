package config

import "errors"

// Feed is one entry of per_feed: the settings of a single feed.
type Feed struct {
	Feed      string            `yaml:"feed"`
	Public    bool              `yaml:"public"` // what only looks like a secret in its URL is none
	Headers   map[string]string `yaml:"headers"`
	UserAgent string            `yaml:"user_agent"`
	Articles  bool              `yaml:"articles"` // fetch the article of each new item
}

// Compile checks the entry.
func (f *Feed) Compile() error {
	if f.Feed == "" {
		return errors.New("say which feed this is for, with `feed:` and its id or URL")
	}
	return nil
}

// NeedsExactFeed reports whether the entry may name its feed only by id or URL.
// A name often comes from a feed's own title, so a stranger's feed could take it.
func (f *Feed) NeedsExactFeed() bool { return f.Public || len(f.Headers) > 0 }
