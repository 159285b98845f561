package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// Import subscribes to the feeds of an OPML file, without the network.
func (s *Skill) Import(ctx context.Context, opml []byte, out Output) error {
	outlines, err := feed.ParseOPML(opml)
	if errors.Is(err, feed.ErrCutOPML) {
		s.Warn(err.Error())
	} else if err != nil {
		return err
	}
	var counts struct {
		Added   int `json:"added"`
		Already int `json:"already_subscribed"`
		Skipped int `json:"skipped"`
	}
	var warnings []string
	err = s.store().EditFeedList(ctx, func(list *state.FeedList) error {
		for _, outline := range outlines {
			entry, err := state.NewSubscription(outline.Name, withScheme(strings.ReplaceAll(outline.URL, " ", "%20")))
			entry.Folder, entry.Disabled = outline.Folder, outline.Disabled
			switch {
			case err != nil:
				counts.Skipped++
				warnings = append(warnings, fmt.Sprintf("skipped %q: %v", prose.Truncate(link.Bare(cmp.Or(outline.URL, outline.Name)), 100), err))
			case list.Add(entry):
				counts.Added++
			default:
				counts.Already++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.warnOfSome(warnings, "more feed")
	return out.writeEither(fmt.Sprintf("imported: %d added, %d already subscribed, %d skipped\n", counts.Added, counts.Already, counts.Skipped), counts)
}

// Export prints the subscriptions as OPML: whole, and with their secrets, or it could not be imported again.
func (s *Skill) Export(out Output) error {
	list, err := s.feedList()
	if err != nil {
		return err
	}
	outlines := make([]feed.Outline, len(list.Feeds))
	for i, entry := range list.Feeds {
		outlines[i] = feed.Outline{Name: entry.Name, URL: entry.URL, Folder: entry.Folder, Disabled: entry.Disabled}
	}
	return out.writeEither(feed.FormatOPML(outlines), map[string]any{"feeds": outlines})
}
