package vault

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	storyCount = flag.Int("stories", 12, "how many random histories of a vault each property test tries")
	firstSeed  = flag.Int("first-seed", 0, "the seed of the first of those histories")
)

// story is a random history of a vault, in which we and its owner take turns.
type story struct {
	*testing.T
	random *rand.Rand
	vault  Vault
	start  fileSet
	serial int

	notes      []string // ids that were given out
	ownerLines []string // each is unique, and must be on some page for ever
	ownerFiles fileSet  // pages that we may not write
	told       []string
}

func newStory(t *testing.T, seed int) *story {
	s := &story{T: t, random: rand.New(rand.NewPCG(uint64(seed), 13))}
	s.ownerFiles = fileSet{"Mine.md": "See [[Alpha]].\n"}
	s.start = fileSet{
		"Mine.md":        s.ownerFiles["Mine.md"],
		"agent/Alpha.md": "---\ntags: [own]\nrating: 5 # why\n---\n\nOwner's opening.\n\n## Later\n\nOwner's end.\n",
		"agent/Beta.md":  "Owner's beta.\r\n",
		"agent/Old.md":   postFront + "\nAn old note.\n" + postBlock,
	}
	s.ownerLines = []string{"Owner's opening.", "Owner's end.", "Owner's beta.", "rating: 5 # why", "An old note."}
	s.vault = newVault(t, s.start)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(s.told, "\n"))
		}
	})
	return s
}

func pick[T any](s *story, choices ...T) T { return choices[s.random.IntN(len(choices))] }

func (s *story) page() string { return pick(s, "Alpha", "Beta", "Old", "Gamma", "Delta", "C#") }

func (s *story) unique(what string) string {
	s.serial++
	return fmt.Sprintf("%s x%dx.", what, s.serial)
}

func (s *story) entry() Entry {
	entry := Entry{Page: s.page(), Note: s.unique(pick(s, "Ours", "Ours, on [["+s.page()+"]],"))}
	for range s.random.IntN(3) {
		n := s.random.IntN(8)
		entry.Sources = append(entry.Sources, Source{
			URL: fmt.Sprintf("https://ours.example/%d", n), Title: "Ours", Date: fmt.Sprintf("2026-01-0%d", 1+n/2),
			Item: fmt.Sprint("item", n), Feed: fmt.Sprint("feed", n%3),
		})
	}
	entry.Now = pick(s, "", "", s.unique("Ours now"))
	entry.Summary = pick(s, "", "", s.unique("Ours in short"))
	entry.Tags = pick(s, nil, []string{"ours"}, []string{"ours/b", "own"})
	return entry
}

// try fails on any error but a refusal that says one of these things.
func (s *story) try(what string, err error, refusals ...string) {
	s.Helper()
	s.told = append(s.told, fmt.Sprintf("%s: %v", what, err))
	// An undo out of turn may bring back a page whose name another has been given.
	refusals = append(refusals, "names several pages")
	isExpected := func(refusal string) bool { return strings.Contains(err.Error(), refusal) }
	if err != nil && !errors.Is(err, ErrNothingToRetract) && !slices.ContainsFunc(refusals, isExpected) {
		s.Fatal(err)
	}
}

func (s *story) record(entries ...Entry) {
	results, err := s.vault.Record(s.Context(), entries, false)
	s.try(fmt.Sprintf("record %+v", entries), err, "no note has the id", "to replace")
	for _, result := range results {
		s.notes = append(s.notes, result.Notes...)
	}
	if err == nil && len(entries) == 1 {
		after := contents(s, s.vault)
		record(s, s.vault, entries...)
		equal(s.T, contents(s, s.vault), after)
	}
}

// act makes one of our changes.
func (s *story) act(mayUndo bool) {
	ctx := s.Context()
	note := pick(s, append(s.notes, "000000")...)
	switch choice := s.random.IntN(12); {
	case choice < 4:
		s.record(s.entry())
	case choice == 4:
		s.record(s.entry(), s.entry(), s.entry())
	case choice == 5:
		entry := s.entry()
		entry.Replaces = note
		for page, text := range contents(s, s.vault) {
			if strings.Contains(text, "^"+note) && (!strings.Contains(entry.Page, "/") || page < entry.Page) {
				entry.Page = page
			}
		}
		s.record(entry)
	case choice == 6:
		what := pick(s, Retraction{Note: note}, Retraction{Item: "item1"}, Retraction{Feeds: []string{"feed0"}})
		report, err := s.vault.Retract(ctx, what, false)
		s.try(fmt.Sprintf("retract %+v = %s", what, report.Change), err)
	case choice == 7:
		from, into := s.page(), s.page()
		report, err := s.vault.Merge(ctx, from, into, false)
		s.try("merge "+from+" "+into+" = "+report.Change, err, "no page is named")
	case choice == 8:
		from, to := s.page(), pick(s, "Epsilon", "Zeta", s.page())
		report, err := s.vault.Rename(ctx, from, to, false)
		s.try("rename "+from+" "+to+" = "+report.Change, err, "no page is named", "is the name of", "exists")
	case mayUndo:
		id := pick(s, append(s.standing(), "")...)
		report, err := s.vault.Undo(ctx, id, false)
		s.try("undo "+report.Change+" "+id, err, "no change to undo", "moved again", "other text by now",
			"has been renamed to")
	}
}

// standing returns the changes that are not undone, the latest first.
func (s *story) standing() []string {
	changes, err := s.vault.Log(time.Time{})
	must(s, err)
	var ids []string
	for _, change := range changes {
		if !change.Undone {
			ids = append(ids, change.ID)
		}
	}
	return ids
}

// ownerEdits adds a paragraph to a page, or changes or deletes one of our lines.
func (s *story) ownerEdits() {
	all := contents(s, s.vault)
	page := pick(s, slices.Sorted(maps.Keys(all))...)
	content, _ := split(all[page])
	lines := slices.Collect(strings.Lines(content.body()))
	own := s.unique("Owner's")
	at := s.random.IntN(len(lines) + 1)
	isOurs := at < len(lines) && strings.Contains(lines[at], "Ours") && !strings.Contains(lines[at], "Owner's")
	switch {
	case s.ownerFiles[page] != "":
		return
	case strings.Contains(content.front(), movedToKey):
		lines = append(lines, "\n"+own+"\n")
	case isOurs && s.random.IntN(3) == 0:
		lines = slices.Delete(lines, at, at+1)
		own = ""
	case isOurs:
		lines[at] = strings.Replace(lines[at], "Ours", "Edited by "+own, 1)
		own = strings.TrimLeft(trimEnd(lines[at]), "- ")
	default:
		lines = slices.Insert(lines, at, "\n"+own+"\n\n")
	}
	if own != "" && !strings.Contains(own, "[[") {
		s.ownerLines = append(s.ownerLines, own)
	}
	s.told = append(s.told, "the owner writes "+own+" on "+page)
	put(s, s.vault, page, content.text[:content.bodyStart]+strings.Join(lines, ""))
}

func (s *story) checkOwnersText() {
	s.Helper()
	all := contents(s, s.vault)
	joined := strings.Join(slices.Collect(maps.Values(all)), "")
	for _, line := range s.ownerLines {
		if !strings.Contains(joined, line) {
			s.Fatalf("lost %q:\n%s", line, joined)
		}
	}
	for page, text := range s.ownerFiles {
		equal(s.T, all[page], text)
	}
	if _, err := os.Stat(filepath.Join(s.vault.Dir, "agent/Alpha.md")); err != nil {
		s.Fatal("the owner's link leads nowhere")
	}
	for page, text := range all {
		if _, err := parse(text); err != nil {
			s.Fatalf("%s: %v", page, err)
		}
	}
}

func (s *story) undoAll() {
	for _, id := range s.standing() {
		_, err := s.vault.Undo(s.Context(), id, false)
		s.try("undo "+id, err)
		s.checkOwnersText()
	}
}

func eachStory(t *testing.T, tell func(*story)) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*storyCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { tell(newStory(t, seed)) })
	}
}

func sortedLines(text string) []string {
	return slices.DeleteFunc(slices.Sorted(strings.Lines(text)), isBlank)
}

func TestEachUndoGivesBackTheLinesFromBefore(t *testing.T) {
	eachStory(t, func(s *story) {
		before := map[string]fileSet{}
		for range 12 {
			pages := contents(s, s.vault)
			s.act(false)
			if ids := s.standing(); len(ids) > len(before) {
				before[ids[0]] = pages
			}
		}
		for _, id := range s.standing() {
			undo(s, s.vault, id)
			for page, text := range contents(s, s.vault) {
				// Pieces that come back after a retraction may stand in another order.
				if !slices.Equal(sortedLines(text), sortedLines(before[id][page])) {
					s.Fatalf("after undoing %s, %s is\n%s\nand was\n%s", id, page, text, before[id][page])
				}
			}
		}
		equal(s.T, contents(s, s.vault), s.start)
	})
}

func TestTheOwnersTextStaysAndUndoingAllLeavesOnlyTheirs(t *testing.T) {
	eachStory(t, func(s *story) {
		for range 25 {
			if s.random.IntN(4) == 0 {
				s.ownerEdits()
			} else {
				s.act(true)
			}
			s.checkOwnersText()
		}
		s.undoAll()

		for page, text := range contents(s, s.vault) {
			// An entry that the owner has edited is theirs, and keeps its sources.
			hasEditedEntry := strings.Contains(text, "— Edited by")
			for line := range strings.Lines(text) {
				isSource := strings.Contains(line, "ours.example")
				if strings.Contains(strings.ToLower(line), "ours") && !strings.Contains(line, "Owner's") &&
					(!isSource || !hasEditedEntry) {
					s.Fatalf("%s still has %q:\n%s", page, line, text)
				}
			}
		}
	})
}
