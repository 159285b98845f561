package vault

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// findings is what can be seen in a vault at one moment.
type findings struct {
	pages    fileSet
	count    map[string]int  // of each token
	shows    map[string]bool // tokens that are in no entry which is marked as retracted
	inEntry  map[string]bool // tokens in the other entries
	isListed map[string]bool // the id of an entry with a URL that it cites, if its page lists that
}

func survey(pages fileSet) findings {
	f := findings{pages, map[string]int{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, content := range pages {
		for line := range strings.Lines(content) {
			for _, found := range token.FindAllString(line, -1) {
				f.count[found]++
				f.shows[found] = f.shows[found] || !strings.Contains(line, page.RetractedMark)
			}
		}
		p := page.Read(content)
		for _, note := range p.Notes() {
			for _, found := range token.FindAllString(note.Text, -1) {
				f.inEntry[found] = f.inEntry[found] || (note.Status != Retracted && note.ID != "")
			}
			for _, cited := range note.Citations {
				if cited.URL != "" {
					f.isListed[note.ID+cited.URL] = f.isListed[note.ID+cited.URL] ||
						strings.Contains(content, "[Ours]("+cited.URL)
				}
			}
		}
	}
	return f
}

func (s *trial) checkPromises(st step, report Report, before, after findings) {
	s.Helper()
	fail := func(format string, args ...any) { s.Helper(); s.fail(before.pages, format, args...) }
	for found := range before.count {
		mayGo := found[0] == 'w' || (found[0] == 'n' && (st.mayTake || slices.Contains(st.takes, found)))
		// What was undone, or retracted and brought back by git, goes when a command comes upon it.
		if after.count[found] == 0 && !mayGo && !s.restored[found] && !s.undone[found] {
			fail("%s is lost", found)
		}
	}
	for _, found := range st.takes {
		isOwners := s.quoted[found] || before.count[found] > 1
		isTold := len(report.Unresolved()) > 0
		if (after.inEntry[found] && found[0] == 'n') || (after.shows[found] && !isOwners && !isTold) {
			fail("%s still shows as true", found)
		}
		// Once we have said that we could not take it back, it is the owner's to deal with.
		if after.shows[found] && isTold {
			s.quoted[found] = true
		}
	}
	for found := range s.undone {
		if after.shows[found] && !before.shows[found] && !s.quoted[found] {
			fail("%s was undone, and has come back", found)
		}
	}
	for cited, isListed := range after.isListed {
		if !isListed && before.isListed[cited] && !s.quoted[cited[:NoteIDLength]] {
			fail("%s has outlived its source", cited)
		}
	}
	for file, content := range after.pages {
		if _, err := page.Parse(content); err != nil {
			fail("%s: %v", file, err)
		}
		if !strings.HasPrefix(file, "agent/") && content != before.pages[file] {
			fail("the owner's %s has changed", file)
		}
		if st.isMove && !strings.HasPrefix(file, "agent/") {
			for _, link := range catalog.LinksIn(file, content) {
				if leadsSomewhere(before.pages, link) && !leadsSomewhere(after.pages, link) {
					fail("the owner's link to %s %s leads nowhere", link.Target, link.Anchor)
				}
			}
		}
	}
}

func leadsSomewhere(pages fileSet, link page.Link) bool {
	for file, content := range pages {
		isMeant := link.Target == catalog.Stem(file) || link.Target == "/"+file
		hasAnchor := link.Anchor == "" || strings.Contains(content, " "+link.Anchor)
		if isMeant && hasAnchor {
			return true
		}
	}
	return false
}
