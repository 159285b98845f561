package novelty

import "github.com/rss-ingest/rss-ingest/internal/source/feed"

// fields is a set of an identity's fields.
type fields int

const (
	byGUID fields = 1 << iota
	byLink
	byTitle
	byText
	byDate
	byMoment // a date that has minutes or seconds, and so is not shared by chance
)

// of returns an identity with only these fields.
func (f fields) of(identity feed.Identity) feed.Identity {
	var part feed.Identity
	if f&byGUID != 0 {
		part.GUID = identity.GUID
	}
	if f&byLink != 0 {
		part.Link = identity.Link
	}
	if f&byTitle != 0 {
		part.Title = identity.Title
	}
	if f&byText != 0 {
		part.Text = identity.Text
	}
	if f&(byDate|byMoment) != 0 {
		part.Date = identity.Date
	}
	return part
}

// areIn reports whether an identity has all of these fields.
func (f fields) areIn(identity feed.Identity) bool {
	const secondsInHour = 3600
	return (f&byGUID == 0 || identity.GUID != 0) &&
		(f&byLink == 0 || identity.Link != 0) &&
		(f&byTitle == 0 || identity.Title != 0) &&
		(f&byText == 0 || identity.Text != 0) &&
		(f&byDate == 0 || identity.Date != 0) &&
		(f&byMoment == 0 || identity.Date%secondsInHour != 0)
}

// A matchRule is one way for a changed item to be one that we have seen. The item and
// the mark must agree in some fields, and be the only item and the only mark that do.
type matchRule struct {
	present fields // equal, and not missing
	equal   fields // equal, or missing from both
	unique  fields // not shared with another item or mark

	// latest lets several marks agree, and takes the one that the feed listed last.
	latest bool
	// longText asks for more text than two items would share by chance.
	longText bool
	// minListed is the fewest items that the document must list. A feed of one item often reuses its guid or link.
	minListed int
	// minMatched is the fewest items that must match by this rule. Then the feed was rebuilt, and it is no coincidence.
	minMatched int
}

// matchRules go from strong to weak. Feeds reuse guids and links, and a repeat is better than a loss.
var matchRules = []matchRule{
	// Only the guid changed. This comes first because some feeds number their items by position.
	{present: byLink, equal: byTitle | byText | byDate},
	{present: byTitle | byDate, equal: byLink | byText},
	{present: byTitle | byText, equal: byLink | byDate, minListed: 2},

	// An edit, under the same guid and link.
	{present: byGUID, equal: byLink, latest: true},
	{equal: byGUID | byLink | byTitle | byText},
	{present: byGUID | byTitle, equal: byLink},
	{present: byLink, equal: byGUID | byText, unique: byLink, minListed: 2},
	{present: byLink, equal: byGUID | byTitle, unique: byTitle},
	{present: byLink, equal: byGUID | byDate, unique: byLink},

	// The guid changed, and so did the text.
	{present: byLink | byMoment, equal: byTitle},
	{present: byLink, equal: byTitle | byDate, unique: byLink, minListed: 2},

	// The link changed.
	{present: byGUID, equal: byTitle, unique: byGUID},
	{present: byGUID | byMoment, unique: byGUID},
	{present: byGUID | byDate, unique: byGUID, minListed: 2},

	// Every build gives new guids and dates.
	{present: byLink | byTitle, equal: byText, unique: byLink, minMatched: 2},

	// Both guid and link changed: the site moved, or they hold a token that changes.
	{present: byTitle | byText | byDate},
	{present: byTitle | byMoment, equal: byText},
	{present: byTitle | byDate, equal: byText, minMatched: 2},
	{present: byTitle | byText, equal: byDate, minMatched: 2},
	{present: byTitle | byText, equal: byDate, longText: true},

	// A new headline gave a new guid and link.
	{present: byText | byDate, unique: byText, longText: true},
}

// rulesWithoutText stand in for a comparison of words when the archive no longer has the earlier text.
var rulesWithoutText = []matchRule{
	{present: byDate, equal: byGUID | byLink | byTitle, minListed: 2},
	{present: byTitle, equal: byGUID | byLink | byDate, minListed: 2},
	{present: byTitle | byMoment},
	{present: byTitle | byDate, minMatched: 2},
}
