package subscriptions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/mail"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// errOwnersMailbox also holds for the owner's own import: an OPML list may be a stranger's.
var errOwnersMailbox = errors.New("only the owner subscribes to a mailbox, with `add` in their own command line")

// What is read of a mailbox.
const (
	ReadsListMail = "list mail"
	ReadsAllMail  = "all mail"
)

// AddMailbox is Add for a folder of mail, and only the owner's command line offers it.
// It calls askPassword if a server's address has none. For a mailbox that is subscribed to, it renews the password.
func AddMailbox(
	ctx context.Context, s *skill.Skill, request AddRequest, askPassword func() (string, error),
) (Added, error) {
	if s.Owner != nil {
		return Added{}, skill.Usagef("%w", errOwnersMailbox)
	}
	if request.Page || request.Selector != "" || len(request.Headers) > 0 {
		return Added{}, skill.Usagef("--page, --selector and --header are not for a mailbox")
	}
	address, err := mail.ParseAddress(request.URL)
	if err != nil {
		return Added{}, skill.Usagef("%w", err)
	}
	if mail.LacksPassword(address) {
		password, err := askPassword()
		if err != nil {
			return Added{}, err
		}
		address.User = url.UserPassword(address.User.Username(), password)
	}
	wanted, err := lists.NewSource(cmp.Or(prose.Clean(request.Name), mail.Title(address)), address.String())
	if err != nil {
		return Added{}, err
	}
	wanted.Starred = request.Starred

	ctx, cancel := skill.WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (Added, error) {
		return addMailbox(ctx, w, wanted, !request.NoCheck)
	})
}

func addMailbox(ctx context.Context, w *skill.Workspace, wanted lists.Subscription, check bool) (Added, error) {
	var added Added
	if check {
		var err error
		added.Reads, err = checkMailbox(ctx, w, w.Feeds.NewSource(wanted, state.Cursor{}))
		if err != nil {
			return Added{}, err
		}
	}
	source, result, err := subscribe(ctx, w, wanted)
	if err != nil {
		return Added{}, err
	}
	added.FeedChange = FeedChange{Feed: newFeed(source), Result: result}
	noteFirstTry(ctx, w, source)
	return added, nil
}

// checkMailbox opens the folder, and says what will be read of it. A server that does not answer is an
// error too, unlike a feed's: with a mistyped host, every poll would offer the password to a stranger.
func checkMailbox(ctx context.Context, w *skill.Workspace, source *poll.FeedSource) (string, error) {
	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()
	folder, err := poll.OpenMailbox(ctx, source, w.Core.WebOptions())
	if err != nil {
		return "", fmt.Errorf("%s: %s; nothing was added", source.Secrets.Masked(), source.Secrets.Hide(err.Error()))
	}
	defer folder.Close()
	if folder.IsInbox() {
		return ReadsListMail, nil
	}
	return ReadsAllMail, nil
}
