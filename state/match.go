package state

import "github.com/rss-ingest/rss-ingest/internal/feed"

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

// of returns identity with only these fields, and whether it has them all.
func (f fields) of(identity feed.Identity) (part feed.Identity, present bool) {
	var has fields
	if f&byGUID != 0 && identity.GUID != 0 {
		part.GUID, has = identity.GUID, has|byGUID
	}
	if f&byLink != 0 && identity.Link != 0 {
		part.Link, has = identity.Link, has|byLink
	}
	if f&byTitle != 0 && identity.Title != 0 {
		part.Title, has = identity.Title, has|byTitle
	}
	if f&byText != 0 && identity.Text != 0 {
		part.Text, has = identity.Text, has|byText
	}
	if f&byDate != 0 && identity.Date != 0 || f&byMoment != 0 && identity.Date%3600 != 0 {
		part.Date, has = identity.Date, has|f&(byDate|byMoment)
	}
	return part, has == f
}

// A likeness is one way for a changed item to be one that we have seen. The two
// must agree in some fields, and be the only item and the only mark that do.
type likeness struct {
	present fields // equal, and not missing
	equal   fields // equal, or missing from both
	sole    fields // not shared with another item or mark
	// listed is the fewest items that the document must list: a feed of one item often reuses its guid or link.
	listed int
	// matched is the fewest items that must match in this way: then the feed was rebuilt, and it is no coincidence.
	matched int
}

// likenesses go from strong to weak. Feeds reuse guids and links, and a repeat is better than a loss.
var likenesses = []likeness{
	// An edit, under the same guid and link.
	{present: byGUID, equal: byLink},
	{equal: byGUID | byLink | byTitle | byText},
	{present: byLink, equal: byGUID | byText, sole: byLink, listed: 2},
	{present: byLink, equal: byGUID | byTitle, sole: byTitle},
	{present: byLink, equal: byGUID | byDate, sole: byLink},
	// The guid changed.
	{present: byLink, equal: byTitle | byText | byDate},
	{present: byTitle | byDate, equal: byLink | byText},
	{present: byLink | byMoment, equal: byTitle},
	{present: byLink, equal: byTitle | byDate, sole: byLink, listed: 2},
	// The link changed.
	{present: byGUID, equal: byTitle, sole: byGUID},
	{present: byGUID | byMoment, sole: byGUID},
	{present: byGUID | byDate, sole: byGUID, listed: 2},
	// Every build gives new guids and dates, or the site moved.
	{present: byLink | byTitle, equal: byText, sole: byLink, matched: 2},
	{present: byTitle | byText | byDate, matched: 2},
}

// match returns the index of each item's mark, or -1. Items are distinct, and no mark is given twice.
func match(items []feed.Identity, marks []Mark) []int {
	matched, taken := make([]int, len(items)), make([]bool, len(marks))
	known := make([]feed.Identity, len(marks))
	exact := make(map[feed.Identity]int, len(marks))
	for i, m := range marks {
		known[i], exact[m.Identity] = m.Identity, i+1
	}
	var unmatched []int
	for i, item := range items {
		if matched[i] = exact[item] - 1; matched[i] >= 0 {
			taken[matched[i]] = true
		} else {
			unmatched = append(unmatched, i)
		}
	}
	if len(unmatched) == 0 || len(items)-len(unmatched) == len(marks) {
		return matched
	}
	for _, like := range likenesses {
		if len(items) < like.listed {
			continue
		}
		pairs := like.pairs(items, known, unmatched)
		for i, m := range pairs {
			if matched[i] >= 0 || taken[m] {
				delete(pairs, i)
			}
		}
		for i, m := range pairs {
			if len(pairs) >= like.matched {
				matched[i], taken[m] = m, true
			}
		}
	}
	return matched
}

// pairs maps those of the wanted items that have this likeness to the index of their mark.
func (like likeness) pairs(items, known []feed.Identity, wanted []int) map[int]int {
	agreed, pairs := like.present|like.equal, map[int]int{}
	inItems, inKnown := agreed.soleHolders(items, wanted, items), agreed.soleHolders(items, wanted, known)
	soleInItems, soleInKnown := like.sole.soleHolders(items, wanted, items), like.sole.soleHolders(items, wanted, known)
	for _, i := range wanted {
		_, present := like.present.of(items[i])
		part, _ := agreed.of(items[i])
		sole, _ := like.sole.of(items[i])
		if present && inItems[part] > 0 && inKnown[part] > 0 && (like.sole == 0 || soleInItems[sole] > 0 && soleInKnown[sole] > 0) {
			pairs[i] = inKnown[part] - 1
		}
	}
	return pairs
}

// soleHolders looks up the wanted items' values of f in among. It gives 1 + the
// index of the one identity that has a value, 0 if none has, and -1 if several have.
func (f fields) soleHolders(items []feed.Identity, wanted []int, among []feed.Identity) map[feed.Identity]int {
	if f == 0 {
		return nil
	}
	holders := make(map[feed.Identity]int, len(wanted))
	for _, i := range wanted {
		part, _ := f.of(items[i])
		holders[part] = 0
	}
	for i, identity := range among {
		part, _ := f.of(identity)
		if holder, isWanted := holders[part]; holder != 0 {
			holders[part] = -1
		} else if isWanted {
			holders[part] = i + 1
		}
	}
	return holders
}
