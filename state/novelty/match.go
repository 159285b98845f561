package novelty

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// matcher pairs the entries of a document with marks. No mark is given twice.
type matcher struct {
	entries  []*entry
	marks    []Mark
	sighting *Sighting
	taken    []bool // for each mark
	waiting  []int  // the entries that have no mark yet
}

// hashes are the identities that rules compare: one for each entry, and one for each mark.
type hashes struct {
	entries, marks []feed.Identity
}

// match gives each entry that was seen before its mark, and the fate Known, Edited or Updated.
func match(entries []*entry, marks []Mark, sighting *Sighting) {
	m := matcher{entries: entries, marks: marks, sighting: sighting, taken: make([]bool, len(marks))}
	m.matchExactly()
	if len(m.waiting) == 0 || len(marks) == 0 {
		return
	}
	var all hashes
	for _, e := range entries {
		all.entries = append(all.entries, e.Identity)
	}
	for _, mark := range marks {
		all.marks = append(all.marks, mark.Identity)
	}
	m.apply(matchRules, all)
	m.matchByWords(all)
}

func (m *matcher) matchExactly() {
	byIdentity := make(map[feed.Identity]*entry, len(m.entries))
	for _, e := range m.entries {
		byIdentity[e.Identity] = e
	}
	for i, mark := range m.marks {
		e := byIdentity[mark.Identity]
		if e != nil && e.mark == noMark {
			e.mark = i
			m.taken[i] = true
		}
	}
	for i, e := range m.entries {
		if e.mark == noMark {
			m.waiting = append(m.waiting, i)
		}
	}
}

// matchByWords tries the rules again with hashes of the visible words. The hash in a mark is
// of the markup, which changes with a token in an href, or with the way a release reads it.
func (m *matcher) matchByWords(all hashes) {
	if len(m.waiting) == 0 {
		return
	}
	wanted := map[feed.Identity]bool{}
	for _, i := range m.waiting {
		for _, clue := range cluesOf(all.entries[i]) {
			wanted[clue] = true
		}
	}
	found := map[feed.Identity]bool{}
	withoutText := hashes{entries: all.entries, marks: make([]feed.Identity, len(m.marks))}
	for i, mark := range m.marks {
		if m.taken[i] || (mark.Date == 0 && !mark.isListed()) {
			continue
		}
		clue := cluesOf(mark.Identity)[0]
		if !wanted[clue] {
			continue
		}
		found[clue] = true
		if stored := m.sighting.storedWording(mark.Key); stored != nil {
			all.marks[i].Text = stored.textSum()
		} else {
			withoutText.marks[i] = mark.Identity
		}
	}
	if len(found) == 0 {
		return
	}
	for i, e := range m.entries {
		clues := cluesOf(e.Identity)
		if found[clues[0]] || found[clues[1]] {
			all.entries[i].Text = e.read().textSum()
		}
	}
	m.apply(matchRules, all)
	m.apply(rulesWithoutText, withoutText)
}

// cluesOf returns what an item must share with a mark before their texts are worth reading:
// its date if the mark has one, and else its title. The first clue is the one that a mark offers.
func cluesOf(identity feed.Identity) [2]feed.Identity {
	title := byTitle.of(identity)
	if identity.Date == 0 {
		return [2]feed.Identity{title, title}
	}
	return [2]feed.Identity{byDate.of(identity), title}
}

// minRebuilt is the fewest items whose dates, by moving together, show that a program set them.
const minRebuilt = 4

type pair struct{ entry, mark int }

func (m *matcher) apply(rules []matchRule, all hashes) {
	for _, rule := range rules {
		if len(m.waiting) == 0 || len(m.entries) < rule.minListed {
			continue
		}
		pairs := m.pairs(rule, all)
		if len(pairs) == 0 || len(pairs) < rule.minMatched {
			continue
		}
		inUse := m.listedAddresses()
		restamped := m.areRestamped(pairs)
		for _, p := range pairs {
			e, mark := m.entries[p.entry], m.marks[p.mark]
			known := circumstancesOf(e, mark)
			known.replaced = !mark.isListed() && inUse[addressOf(mark.Identity)]
			known.restamped = restamped
			known.rebuilt = restamped && len(pairs) >= minRebuilt
			fate := fateOfChange(e, mark, known, m.sighting)
			if fate == New {
				continue
			}
			e.mark = p.mark
			e.fate = fate
			m.taken[p.mark] = true
		}
		m.waiting = slices.DeleteFunc(m.waiting, func(i int) bool { return m.entries[i].mark != noMark })
	}
}

// areRestamped reports whether most of the document has new dates,
// as when a feed gives each item the time of its build.
func (m *matcher) areRestamped(pairs []pair) bool {
	moved := 0
	for _, p := range pairs {
		if m.entries[p.entry].Date != m.marks[p.mark].Date {
			moved++
		}
	}
	return moved > 1 && moved > len(m.entries)/2
}

// listedAddresses returns the guids and links that the feed listed when it was last read.
func (m *matcher) listedAddresses() map[address]bool {
	listed := map[address]bool{}
	for _, mark := range m.marks {
		if mark.isListed() {
			listed[addressOf(mark.Identity)] = true
		}
	}
	delete(listed, address{})
	return listed
}

// pairs returns the waiting entries and the free marks that a rule puts together.
func (m *matcher) pairs(rule matchRule, all hashes) []pair {
	agreed := rule.present | rule.equal
	marksWith := m.holders(agreed, all, all.marks)
	isFree := func(mark int) bool { return !m.taken[mark] }
	mayMatch := func(entry int) bool { return slices.ContainsFunc(marksWith[agreed.of(all.entries[entry])], isFree) }
	if !slices.ContainsFunc(m.waiting, mayMatch) {
		return nil // as for nearly every new item
	}
	entriesWith := m.holders(agreed, all, all.entries)
	marksSharing := m.holders(rule.unique, all, all.marks)
	entriesSharing := m.holders(rule.unique, all, all.entries)

	var pairs []pair
	for _, i := range m.waiting {
		part := agreed.of(all.entries[i])
		if !rule.present.areIn(all.entries[i]) || len(entriesWith[part]) > 1 || !mayMatch(i) {
			continue
		}
		unique := rule.unique.of(all.entries[i])
		if len(marksSharing[unique]) > 1 || len(entriesSharing[unique]) > 1 {
			continue
		}
		mark := m.choose(marksWith[part], rule)
		if mark == noMark || m.taken[mark] || (rule.longText && !m.entries[i].read().isLong()) {
			continue
		}
		pairs = append(pairs, pair{entry: i, mark: mark})
	}
	return pairs
}

// holders finds, for each value that a waiting entry has in some fields, the indexes of the identities with that value.
func (m *matcher) holders(f fields, all hashes, among []feed.Identity) map[feed.Identity][]int {
	if f == 0 {
		return nil
	}
	holders := make(map[feed.Identity][]int, len(m.waiting))
	for _, i := range m.waiting {
		holders[f.of(all.entries[i])] = nil
	}
	for i, identity := range among {
		part := f.of(identity)
		if others, wanted := holders[part]; wanted {
			holders[part] = append(others, i)
		}
	}
	return holders
}

// choose returns the one mark that a rule takes of those that agree with an entry, or noMark.
func (m *matcher) choose(marks []int, rule matchRule) int {
	if len(marks) == 1 {
		return marks[0]
	}
	if !rule.latest {
		return noMark
	}
	order := func(a, b int) int { return latestFirst(m.marks[a], m.marks[b]) }
	slices.SortFunc(marks, order)
	if order(marks[0], marks[1]) == 0 {
		return noMark
	}
	return marks[0]
}
