package poll

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// hideSecrets is the one place where a feed's own words lose its secrets, so nothing that is stored or shown has them.
func hideSecrets(document *feed.Feed, secrets secret.Set) {
	if !secrets.Any() {
		return
	}
	document.Title = secrets.Hide(document.Title)
	document.MovedTo = secrets.Hide(document.MovedTo)
	for i, warning := range document.Warnings {
		document.Warnings[i] = secrets.Hide(warning)
	}
	for i := range document.Items {
		item := &document.Items[i]
		fields := []*string{&item.GUID, &item.Title, &item.Link, &item.Enclosure, &item.Comments, &item.Author}
		for _, field := range fields {
			*field = secrets.Hide(*field)
		}
		for j, category := range item.Categories {
			item.Categories[j] = secrets.Hide(category)
		}
		html := item.Body.HTML()
		if hidden := secrets.Hide(html); hidden != html {
			item.Body = feed.HTMLBody(hidden)
		}
	}
}

// aliases leads from the hash that a guid or link may have had to the one that it has now.
//
// Items are remembered by what is left once secrets are hidden, so that a new
// token changes nothing. But what is hidden changes when the owner marks a feed
// as public or gives it a header, and the first release hid less.
type aliases map[uint64]uint64

// aliasesOf needs the items as the feed wrote them, and the secrets that are about to be hidden.
func aliasesOf(items []feed.Item, subscriptionURL string, secrets secret.Set) aliases {
	asPrivate := secret.In(subscriptionURL, false)
	if !secrets.Any() && !asPrivate.Any() {
		return nil
	}
	found := aliases{}
	for _, former := range []secret.Set{{}, secret.In(subscriptionURL, true), asPrivate} {
		for i := range items {
			item := &items[i]
			if before, now := former.Hide(item.GUID), secrets.Hide(item.GUID); before != now {
				found[feed.Sum(before)] = feed.Sum(now)
			}
			if before, now := former.Hide(item.Link), secrets.Hide(item.Link); before != now {
				found[feed.Sum(link.Canonical(before))] = feed.Sum(link.Canonical(now))
			}
		}
	}
	return found
}

// update returns a copy of the marks, with the hashes that their items have now.
func (a aliases) update(marks []novelty.Mark) []novelty.Mark {
	marks = slices.Clone(marks)
	for i := range marks {
		marks[i].GUID = cmp.Or(a[marks[i].GUID], marks[i].GUID)
		marks[i].Link = cmp.Or(a[marks[i].Link], marks[i].Link)
	}
	return marks
}
