package poll

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// Hide returns text as it is stored: without this source's secrets, those of the other subscriptions,
// and those that a parameter's name gives away.
func (s *FeedSource) Hide(text string) string {
	return secret.HideByName(s.pool().Hide(s.Secrets.Hide(text)))
}

func (s *FeedSource) pool() secret.Pool {
	if s.Pool == nil {
		return secret.Pool{}
	}
	return s.Pool()
}

// hideSecrets is the one place where a feed's own words lose their secrets, so nothing that is shown has them.
func (s *FeedSource) hideSecrets(document *feed.Feed) {
	document.Title = s.Hide(document.Title)
	document.MovedTo = s.Hide(document.MovedTo)
	for i, warning := range document.Warnings {
		document.Warnings[i] = s.Hide(warning)
	}
	for i := range document.Items {
		s.hideInItem(&document.Items[i])
	}
}

func (s *FeedSource) hideInItem(item *feed.Item) {
	// A token that is the link's own is needed to read the article, and is not known from anywhere else.
	if signed := s.pool().Hide(s.Secrets.Hide(item.Link)); signed != secret.HideByName(signed) {
		item.SignedLink = signed
	}
	if signed := s.pool().Hide(s.Secrets.Hide(item.Enclosure)); secret.IsSigned(signed) {
		item.SignedEnclosure = signed
	}
	item.GUID = s.Secrets.Hide(item.GUID) // only a hash of it is kept
	item.Transcript = s.Secrets.HideToRestore(item.Transcript)
	item.Title = s.Hide(item.Title)
	item.Link = s.Hide(item.Link)
	item.RewriteShown(s.Hide)
	if s.Secrets.Any() {
		html := item.Body.HTML()
		if hidden := s.Secrets.Hide(html); hidden != html {
			item.Body = feed.HTMLBody(hidden)
		}
	}
	item.Body = item.Body.Rewritten(s.pool().Hide).Rewritten(secret.HideByName)
}

// aliases leads from the hash that a guid or link may have had to the one that it has now.
//
// Items are remembered by what is left once secrets are hidden, so that a new
// token changes nothing. But what is hidden changes when the owner marks a feed
// as public or gives it a header, and the first release hid less.
type aliases map[uint64]uint64

// aliasesOf needs the items as the feed wrote them, before their secrets are hidden.
func (s *FeedSource) aliasesOf(items []feed.Item) aliases {
	formerSets := []secret.Set{{}}
	if asPrivate := secret.In(s.URL, false); asPrivate.Any() {
		formerSets = append(formerSets, secret.In(s.URL, true), asPrivate)
	}
	found := aliases{}
	for _, former := range formerSets {
		for i := range items {
			item := &items[i]
			if before, now := former.Hide(item.GUID), s.Secrets.Hide(item.GUID); before != now {
				found[feed.Sum(before)] = feed.Sum(now)
			}
			if before, now := former.Hide(item.Link), s.Hide(item.Link); before != now {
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
