package rank

import (
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/story"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// What each kind of evidence adds to a score. Likeness to interests and to what was kept adds
// up to about 3 each, so a stated interest outweighs any guess.
const (
	alertBonus    = 200.0
	wantedBonus   = 100.0
	interestBonus = 6.0
	sunkPenalty   = 20.0
	followBonus   = 1.0
	repeatPenalty = 0.5 // an earlier report was skipped
	pageBonus     = 1.0
	outletsBonus  = 0.1 // for each doubling of the outlets; it decides while little else is known
)

// evidence holds what is known for and against each item.
type evidence struct {
	collection  *collection
	items       []Candidate
	choices     []Choice
	byInterests []interestVerdict
	byChoices   []choiceVerdict
	mentions    [][]mention
}

// separate gives a story of its own to each report that must not be folded under another's headline, or lend
// the others its reason: a second one that the owner saved, and a roundup that is wanted for some other part.
func (e *evidence) separate(group story.Cluster) []story.Cluster {
	if len(group.Members) == 1 {
		return []story.Cluster{group}
	}
	shared := e.collection.newSharedWords(group.Members)
	var parts []story.Cluster
	var staying []int
	hasWanted := false
	for _, member := range group.Members {
		isWanted := e.items[member].Wanted
		if e.isWantedForAnotherPart(member, shared) || (isWanted && hasWanted) {
			parts = append(parts, story.Cluster{Members: []int{member}})
			continue
		}
		staying = append(staying, member)
		hasWanted = hasWanted || isWanted
	}
	if len(staying) == 0 {
		return parts
	}
	group.Members = staying
	return append(parts, group)
}

// isWantedForAnotherPart reports whether a member is a roundup that matches interests only outside this story.
func (e *evidence) isWantedForAnotherPart(member int, shared sharedWords) bool {
	matches := e.byInterests[member].wanted
	isAside := shared.asidesOf(member)
	isOnTheStory := func(m Match) bool { return !isAside(m.topic) }
	if len(matches) == 0 || slices.ContainsFunc(matches, isOnTheStory) {
		return false
	}
	headline := e.collection.newPassage(e.items[member].Title)
	return matches[0].topic.countIn(headline) > 0 || !shared.isHeadlineOfStory(member)
}

func (e *evidence) weigh(group story.Cluster) Placing {
	s := Placing{Members: e.inLeadingOrder(group.Members), Outlets: e.countOutlets(group.Members)}
	shared := e.collection.newSharedWords(s.Members)
	s.Matches, s.Sunk = e.matchesOf(s.Members, shared)
	s.Pages = e.pagesOf(s.Members, shared)
	s.Earlier = e.earlierOf(group, shared)
	s.Follows = e.hasOutcome(s.Earlier, Kept)

	lead := s.Members[0]
	s.LikeKept = e.byChoices[lead].likeKept
	s.GoodFeed = e.byChoices[lead].goodFeed
	if len(s.Matches) == 0 {
		s.Near = e.byInterests[lead].near
	}
	s.Score = e.score(s)
	return s
}

func (e *evidence) score(s Placing) float64 {
	score := 0.0
	for _, member := range s.Members {
		score += (e.byInterests[member].score + e.byChoices[member].score) / float64(len(s.Members))
	}
	score += outletsBonus * math.Log2(float64(s.Outlets))
	if len(s.Pages) > 0 {
		score += pageBonus
	}
	if s.Sunk {
		score -= sunkPenalty
	} else if len(s.Matches) > 0 {
		score += interestBonus
	}
	if s.Follows {
		score += followBonus
	} else if e.hasOutcome(s.Earlier, Skipped) {
		score -= repeatPenalty
	}
	if e.items[s.Members[0]].Wanted {
		score += wantedBonus
	}
	if slices.ContainsFunc(s.Members, func(member int) bool { return e.items[member].Alerted }) {
		score += alertBonus
	}
	return score
}

// claimToLead is higher for a report that the owner asked for more directly, and 0 for one that they did not.
func (e *evidence) claimToLead(item int) int {
	switch {
	case e.items[item].Wanted:
		return 3
	case e.items[item].Alerted:
		return 2
	case len(e.byInterests[item].wanted) > 0:
		return 1
	}
	return 0
}

// inLeadingOrder keeps a report that the owner asked for from being folded under one that they did not.
func (e *evidence) inLeadingOrder(members []int) []int {
	slices.SortStableFunc(members, func(a, b int) int { return e.claimToLead(b) - e.claimToLead(a) })
	return members
}

func (e *evidence) countOutlets(members []int) int {
	return len(sets.DistinctBy(members, func(member int) tfidf.Outlet { return e.items[member].Outlet }))
}

// matchesOf returns a story's interests. One that nobody asked for sinks if half of its reports are unwanted.
func (e *evidence) matchesOf(members []int, shared sharedWords) (matches []Match, sunk bool) {
	add := func(match Match) {
		at := slices.IndexFunc(matches, func(other Match) bool { return other.Interest == match.Interest })
		if at < 0 {
			matches = append(matches, match)
		} else if matches[at].IsAside {
			matches[at] = match
		}
	}
	if e.claimToLead(members[0]) > 0 {
		for _, member := range members {
			isAside := shared.asidesOf(member)
			for _, match := range e.byInterests[member].wanted {
				match.IsAside = isAside(match.topic)
				add(match)
			}
		}
		return matches, false
	}

	unwanted := 0
	for _, member := range members {
		unwanted += min(1, len(e.byInterests[member].unwanted))
		for _, match := range e.byInterests[member].unwanted {
			add(match)
		}
	}
	if 2*unwanted < len(members) {
		return nil, false
	}
	return matches, true
}

func (e *evidence) pagesOf(members []int, shared sharedWords) []int {
	var mentions []mention
	for _, member := range members {
		isAside := shared.asidesOf(member)
		for _, m := range e.mentions[member] {
			if !isAside(m.topic) {
				mentions = append(mentions, m)
			}
		}
	}
	return bestPages(mentions)
}

// earlierOf returns the choices that a story continues. A roundup that was kept is not among them,
// as it may have been kept for any of its parts, and its page would be the wrong one.
func (e *evidence) earlierOf(group story.Cluster, shared sharedWords) []int {
	var earlier []int
	for _, report := range group.Earlier {
		choice := report - len(e.items)
		if e.choices[choice].Outcome != Kept || shared.isHeadlineOfStory(report) {
			earlier = append(earlier, choice)
		}
	}
	return earlier
}

func (e *evidence) hasOutcome(choices []int, outcome Outcome) bool {
	return slices.ContainsFunc(choices, func(choice int) bool { return e.choices[choice].Outcome == outcome })
}
