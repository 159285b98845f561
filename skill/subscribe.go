package skill

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// feedRow is a subscription as it is shown: never with its secrets.
type feedRow struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	URL      string   `json:"url"`
	Folder   []string `json:"folder,omitempty"`
	Disabled bool     `json:"disabled"`
	Result   string   `json:"result,omitempty"`
}

func newFeedRow(entry state.Subscription, cursor *state.Cursor) feedRow {
	row := feedRow{ID: entry.ID, URL: link.Masked(entry.URL), Folder: entry.Folder, Disabled: entry.Disabled}
	if name := nameOf(entry, cursor); name != link.Bare(entry.URL) {
		row.Name = name
	}
	return row
}

func (r feedRow) nameAndURL() string {
	if r.Name == "" {
		return r.URL
	}
	return prose.Escape(r.Name) + " — " + r.URL
}

func (o Output) writeResult(result string, row feedRow, remark string) error {
	row.Result = result
	return o.writeEither(fmt.Sprintf("%s: %s (id %s)%s\n", result, row.nameAndURL(), row.ID, remark), row)
}

// AddRequest subscribes to a feed, or to the feed of a page.
type AddRequest struct {
	URL, Name string
	NoCheck   bool
}

// Add subscribes. It reads the feed only to name it, so that no item is consumed.
func (s *Skill) Add(ctx context.Context, request AddRequest, out Output) error {
	spellings, err := spellingsOf(request.URL)
	if err != nil {
		return err
	}
	list, err := s.store().FeedList()
	if err != nil {
		return err
	}
	entry, tried := spellings[0], false
	if !list.Has(entry.ID) && !request.NoCheck {
		if entry, err = s.discover(ctx, list, spellings); err != nil {
			return err
		}
		tried = true
	}
	entry.Name = cmp.Or(prose.Clean(request.Name), entry.Name)
	result, remark := "added", ""
	err = s.store().EditFeedList(ctx, func(list *state.FeedList) error {
		if !list.Add(entry) {
			result = "already subscribed"
			entry, _ = list.Find(entry.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if entry.Disabled {
		remark = ", but disabled; " + s.Spell(Call{Name: "enable"}.On("id", entry.ID))
	} else if pasted, _ := state.NewSubscription("", withScheme(request.URL)); pasted.ID != entry.ID {
		remark = ", the feed of " + prose.Clean(link.Bare(request.URL))
	}
	if tried && result == "added" {
		s.noteFirstTry(ctx, entry)
	}
	return out.writeResult(result, newFeedRow(entry, nil), remark)
}

// noteFirstTry starts the first-sight window now, however late the first fetch comes, and forgets an old 410.
func (s *Skill) noteFirstTry(ctx context.Context, entry state.Subscription) {
	tx, err := s.store().Begin(ctx)
	if err == nil {
		defer tx.Close()
		cursor := tx.Cursor(entry.ID)
		cursor.URL, cursor.FirstTried, cursor.Failure = link.Bare(entry.URL), cmp.Or(cursor.FirstTried, s.Now().UTC()), nil
		err = tx.Save()
	}
	if err != nil {
		s.Warn(err.Error())
	}
}

func withScheme(address string) string {
	address = strings.Trim(prose.Clean(address), "<>\"'")
	if user, server, isHandle := strings.Cut(strings.TrimPrefix(address, "@"), "@"); isHandle && address[0] == '@' {
		return "https://" + server + "/@" + user // Mastodon
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "//"), "/")
	name, port, _ := strings.Cut(host, ":")
	if strings.HasPrefix(host, "[") || strings.Trim(port, "0123456789") == "" && (name == "localhost" || port != "" || strings.Contains(strings.Trim(name, "."), ".")) {
		return "https://" + strings.TrimPrefix(address, "//")
	}
	if strings.HasPrefix(address, "r/") {
		return "https://www.reddit.com/" + address
	}
	return address
}

// spellingsOf returns the addresses that a pasted one may mean, likeliest first.
func spellingsOf(pasted string) ([]state.Subscription, error) {
	address := withScheme(pasted)
	entry, err := state.NewSubscription("", cmp.Or(feed.KnownFeed(address), address))
	if err != nil {
		return nil, Usagef("%q is %w", link.Bare(pasted), err)
	}
	if strings.Contains(pasted, "://") || entry.URL != address {
		return []state.Subscription{entry}, nil
	}
	plain := entry
	plain.URL = "http" + strings.TrimPrefix(entry.URL, "https")
	return []state.Subscription{entry, plain}, nil
}

// Remove unsubscribes. The cursor stays a while, so that subscribing again repeats nothing.
func (s *Skill) Remove(ctx context.Context, wanted string, out Output) error {
	return s.editFeed(ctx, wanted, "removed", out, (*state.FeedList).Remove)
}

// SetEnabled pauses a feed, or resumes it where it left off.
func (s *Skill) SetEnabled(ctx context.Context, wanted string, enabled bool, out Output) error {
	result := "disabled"
	if enabled {
		result = "enabled"
	}
	return s.editFeed(ctx, wanted, result, out, func(list *state.FeedList, entry state.Subscription) { list.SetDisabled(entry, !enabled) })
}

func (s *Skill) editFeed(ctx context.Context, wanted, result string, out Output, edit func(*state.FeedList, state.Subscription)) error {
	known, err := s.store().Load()
	if err != nil {
		return err
	}
	var entry state.Subscription
	err = s.store().EditFeedList(ctx, func(list *state.FeedList) (err error) {
		if entry, err = findFeed(list, known, wanted); err == nil {
			edit(list, entry)
		}
		return err
	})
	if err != nil {
		return err
	}
	entry.Disabled = result == "disabled"
	cursor, remark := known.Feeds[entry.ID], ""
	if cursor != nil && len(cursor.Queue) > 0 && result != "enabled" {
		remark = "; the next fetch still prints its " + prose.Count(len(cursor.Queue), "queued item")
	}
	return out.writeResult(result, newFeedRow(entry, cursor), remark)
}

// SubscribeConfigured adds the feeds that config.yaml lists, without the network.
func (s *Skill) SubscribeConfigured(ctx context.Context) error {
	if len(s.Settings.Feeds) == 0 {
		return nil
	}
	configured := state.ParseFeedList(strings.Join(s.Settings.Feeds, "\n"))
	return s.store().EditFeedList(ctx, func(list *state.FeedList) error {
		for _, entry := range configured.Feeds {
			list.Add(entry)
		}
		return nil
	})
}

// List prints the subscriptions, one line each.
func (s *Skill) List(from int, out Output) error {
	in, err := s.scope(s.store().Load, nil)
	if err != nil {
		return err
	}
	rows := make([]feedRow, len(in.list.Feeds))
	for i, entry := range in.list.Feeds {
		rows[i] = newFeedRow(entry, in.known.Feeds[entry.ID])
	}
	return listing[feedRow]{
		key: "feeds", rows: rows, again: &Call{Name: "list"}, from: from,
		empty: "(no feeds) Add one with: " + s.Spell(Call{Name: "add"}.On("url", "URL")),
		text: func(row feedRow) string {
			if row.Disabled {
				return row.ID + " " + row.nameAndURL() + " (disabled)\n"
			}
			return row.ID + " " + row.nameAndURL() + "\n"
		},
	}.print(s, out)
}
