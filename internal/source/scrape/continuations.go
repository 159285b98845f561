package scrape

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// withContinuations adds to the best group the others that list the same sort of page: a featured post above the
// list, say, or the other sections of a front page.
func withContinuations(best *group, others []*group) *group {
	const leastQuality = 0.5 // of the best group's
	shapes := map[string]bool{}
	taken := map[string]bool{}
	boxes := make([]*node, len(best.cards))
	for i, c := range best.cards {
		shapes[shape(c.target)] = true
		taken[c.key] = true
		boxes[i] = c.box
	}
	whole := &group{cards: slices.Clone(best.cards), isLocal: best.isLocal, kind: best.kind}
	for _, other := range others {
		if other.quality < leastQuality*best.quality || other.cards[0].anchor.margin > best.cards[0].anchor.margin {
			continue
		}
		fitting := 0
		for _, c := range other.cards {
			if shapes[shape(c.target)] && !liesInItem(c.anchor, best.cards, boxes) {
				fitting++
			}
		}
		if 3*fitting < 2*len(other.cards) {
			continue
		}
		for _, c := range other.cards {
			if !taken[c.key] && !leadsToList(c) && !c.box.holds(boxes[0]) {
				taken[c.key] = true
				whole.cards = append(whole.cards, c)
			}
		}
	}
	slices.SortFunc(whole.cards, func(a, b *card) int { return cmp.Compare(a.anchor.from, b.anchor.from) })
	return whole
}

// liesInItem reports whether a link is part of one of the cards, whose boxes are given in reading order.
func liesInItem(anchor *node, cards []*card, boxes []*node) bool {
	begun := countBefore(boxes, anchor.from+1)
	if begun == 0 {
		return false
	}
	c := cards[begun-1]
	// A heading owns the text under it. After any other box may come an item that is merely styled otherwise.
	return c.box.holds(anchor) || (c.box.level() > 0 && c.extent.holds(anchor))
}

// shape returns what the addresses of one site's posts have in common: the host, the depth and the first folder.
func shape(target *url.URL) string {
	segments := strings.Split(strings.Trim(target.Path, "/"), "/")
	if segments[0] == "" && target.RawQuery == "" {
		return target.Host // the front page is like no post
	}
	folder := ""
	if len(segments) > 1 {
		folder = strings.TrimFunc(segments[0], unicode.IsDigit)
	}
	return target.Host + "/" + folder + strings.Repeat("/", len(segments))
}
