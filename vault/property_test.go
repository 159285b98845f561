package vault

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

var (
	historyCount = flag.Int("histories", 20, "how many random histories of a vault each property test tries")
	firstSeed    = flag.Int("first-seed", 0, "the seed of the first of those histories")
)

// trial is a random history of a vault, in which we and its owner take turns.
// Each text in it has a token of its own, such as n12x, by which it can be followed.
type trial struct {
	*testing.T
	random *rand.Rand
	vault  Vault
	start  fileSet
	pages  fileSet // as they are now
	serial int
	told   []string

	noteIDs  []string
	standing []string            // the changes that are not undone, the oldest first
	tokens   map[string][]string // by the change, item, feed or note that they rest on
	undone   map[string]bool     // tokens
	quoted   map[string]bool     // tokens that the owner has put in text of their own
	restored map[string]bool     // tokens that git has brought back
	versions map[string][]string // of each page, as git has them
	hasOwner bool
}

// Tokens start with n in a note, w in a Now or summary, and o in the owner's text. All are shorter than an id.
var token = regexp.MustCompile(`\b[nwo]\d{1,3}x\b`)

func newTrial(t *testing.T, seed int) *trial {
	s := &trial{
		T: t, random: rand.New(rand.NewPCG(uint64(seed), 13)), serial: 10,
		tokens: map[string][]string{}, undone: map[string]bool{}, quoted: map[string]bool{},
		restored: map[string]bool{}, versions: map[string][]string{},
	}
	s.start = fileSet{
		"Mine.md":        "See [[Alpha]].\n",
		"agent/Alpha.md": "---\ntags: [own]\nrating: 5 # o1x\n---\n\nOpening o2x.\n\n## Later\n\nEnd o3x.\n",
		"agent/Beta.md":  "Beta o4x.\r\n",
		"agent/Old.md":   postFront + "\nAn old note o5x.\n" + postBlock,
	}
	s.vault = newVault(t, s.start)
	s.pages = s.start
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + strings.Join(s.told, "\n"))
		}
	})
	return s
}

func pick[T any](s *trial, choices ...T) T { return choices[s.random.IntN(len(choices))] }

func (s *trial) name() string { return pick(s, "Alpha", "Beta", "Old", "Gamma", "Delta", "C#") }

func (s *trial) newToken(kind string) string {
	s.serial++
	return fmt.Sprint(kind, s.serial, "x")
}

func (s *trial) entry() Entry {
	entry := Entry{Page: s.name(), Note: pick(s, "On Skye, ", "On [["+s.name()+"]], ") + s.newToken("n") + "."}
	for range s.random.IntN(3) {
		n := s.random.IntN(8)
		entry.Sources = append(entry.Sources, Source{
			URL: fmt.Sprintf("https://ours.example/%d", n), Title: "Ours", Date: fmt.Sprintf("2026-01-0%d", 1+n/2),
			Item: fmt.Sprint("item", n), Feed: fmt.Sprint("feed", n%3),
		})
	}
	entry.Now = pick(s, "", "", "Now on Skye, "+s.newToken("w")+".")
	entry.Summary = pick(s, "", "", "In short "+s.newToken("w"))
	entry.Tags = pick(s, nil, []string{"ours"}, []string{"ours/b", "own"})
	return entry
}

// step is one of our commands, with what it must and may do.
type step struct {
	what     string
	refusals []string // what an error may say
	takes    []string // the tokens that must stop showing as true
	mayTake  bool     // other notes may go too
	isMove   bool
}

// do runs a command, and holds it to the promises.
func (s *trial) do(st step, report Report, err error) {
	s.Helper()
	s.told = append(s.told, fmt.Sprintf("%s = %s %v %v", st.what, report.Change, report.Unresolved(), err))
	before := s.pages
	s.pages = contents(s, s.vault)
	if err != nil {
		isExpected := func(refusal string) bool { return strings.Contains(err.Error(), refusal) }
		if !slices.ContainsFunc(st.refusals, isExpected) {
			s.Fatal(err)
		}
		equal(s.T, s.pages, before)
		return
	}
	if !s.hasOwner && len(report.Unresolved()) > 0 {
		s.fail(before, "unresolved, though nobody has edited a page: %v", report.Pages)
	}
	s.checkPromises(st, report, survey(before), survey(s.pages))
}

func (s *trial) fail(before fileSet, format string, args ...any) {
	s.Helper()
	var pages strings.Builder
	for _, file := range slices.Sorted(maps.Keys(s.pages)) {
		diff := udiff.Unified("was", "is", before[file], s.pages[file])
		fmt.Fprintf(&pages, "\n=== %s\n%s%s", file, s.pages[file], diff)
	}
	s.Fatalf(format+"%s", append(args, pages.String())...)
}

func (s *trial) made(change string) {
	if change != "" {
		s.standing = append(s.standing, change)
	}
}

func (s *trial) record(entries ...Entry) {
	results, err := s.vault.Record(s.Context(), entries, false)
	var report Report
	for _, result := range results {
		report.Change = cmp.Or(report.Change, result.Change)
		s.noteIDs = append(s.noteIDs, result.Notes...)
	}
	s.made(report.Change)
	for _, entry := range entries {
		tokens := token.FindAllString(entry.Note+" "+entry.Now+" "+entry.Summary, -1)
		s.tokens[report.Change] = append(s.tokens[report.Change], tokens...)
		for _, source := range entry.Sources {
			s.tokens[source.Item] = append(s.tokens[source.Item], tokens...)
			s.tokens[source.Feed] = append(s.tokens[source.Feed], tokens...)
		}
	}
	what := "record" + describe(entries)
	refusals := []string{"no note has the id", "to replace"}
	s.do(step{what: what, refusals: refusals, mayTake: entries[0].Replaces != ""}, report, err)
}

func describe(entries []Entry) string {
	var described strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&described, " %s: %q %q %q %v %v", e.Page, e.Note, e.Now, e.Summary, e.Tags, citesOf(e.Sources...))
		if other := e.Replaces + "/" + e.Corrects + "/" + e.Overtakes; other != "//" {
			described.WriteString(" replaces/corrects/overtakes " + other)
		}
	}
	return described.String()
}

// someNote returns the id of a note and a page that has it, if any does.
func (s *trial) someNote() (id, file string) {
	id = pick(s, append(s.noteIDs, "000000")...)
	for _, file := range slices.Sorted(maps.Keys(s.pages)) {
		if page.Read(s.pages[file]).Get(page.Entry.Key(id)) != "" {
			return id, file
		}
	}
	return id, s.name()
}

// act makes one of our changes.
func (s *trial) act(mayUndo bool) {
	switch choice := s.random.IntN(14); {
	case choice < 4:
		s.record(s.entry())
	case choice == 4:
		s.record(s.entry(), s.entry(), s.entry())
	case choice < 7:
		entry := s.entry()
		*pick(s, &entry.Replaces, &entry.Replaces, &entry.Corrects, &entry.Overtakes), entry.Page = s.someNote()
		s.record(entry)
	case choice < 9:
		s.retract()
	case choice == 9:
		from, into := s.name(), s.name()
		report, err := s.vault.Merge(s.Context(), from, into, false)
		s.made(report.Change)
		refusals := []string{"no page is named"}
		s.do(step{what: "merge " + from + " " + into, refusals: refusals, isMove: true}, report, err)
	case choice == 10:
		s.made(s.rename(s.vault))
	case mayUndo && len(s.standing) > 0:
		s.undo(pick(s, s.standing...), "moved again")
	}
}

func (s *trial) rename(v Vault) (change string) {
	from, to := s.name(), pick(s, "Epsilon", "Zeta", s.name())
	report, err := v.Rename(s.Context(), from, to, false)
	refusals := []string{"no page is named", "is the name of", "exists"}
	s.do(step{what: "rename " + from + " " + to, refusals: refusals, isMove: true}, report, err)
	return report.Change
}

func (s *trial) retract() {
	id, file := s.someNote()
	item, feed := fmt.Sprint("item", s.random.IntN(8)), fmt.Sprint("feed", s.random.IntN(3))
	what := pick(s, Retraction{Note: id}, Retraction{Items: []string{item}}, Retraction{Feeds: []string{feed}})
	st := step{what: fmt.Sprintf("retract %+v", what), refusals: []string{ErrNothingToRetract.Error()}}
	switch {
	case what.Note != "":
		entry := page.Read(s.pages[file]).Get(page.Entry.Key(id))
		st.takes = slices.DeleteFunc(token.FindAllString(entry, -1), func(found string) bool { return found[0] != 'n' })
		st.mayTake = len(st.takes) == 0
	case what.Items != nil:
		st.takes = s.tokens[item]
	default:
		st.takes = s.tokens[feed]
	}
	report, err := s.vault.Retract(s.Context(), what, false)
	s.made(report.Change)
	if errors.Is(err, ErrNothingToRetract) {
		err = nil // then nothing of it may show either
	}
	s.do(st, report, err)
}

func (s *trial) undo(id string, refusals ...string) {
	if s.hasOwner {
		refusals = append(refusals, "moved again", "rename that page first")
	}
	report, err := s.vault.Undo(s.Context(), id, false)
	_, isRecord := s.tokens[id]
	// To undo a retraction may bring back a later version of a note.
	s.do(step{what: "undo " + id, refusals: refusals, takes: s.tokens[id], mayTake: !isRecord && s.isRetraction(id)},
		report, err)
	if err == nil {
		s.standing = slices.DeleteFunc(s.standing, func(other string) bool { return other == id })
		for _, taken := range s.tokens[id] {
			s.undone[taken] = true
		}
	}
}

func (s *trial) isRetraction(id string) bool {
	return slices.ContainsFunc(s.told, func(line string) bool {
		return strings.HasPrefix(line, "retract") && strings.Contains(line, id)
	})
}

func (s *trial) undoAll() {
	for _, id := range slices.Backward(slices.Clone(s.standing)) {
		s.undo(id)
	}
}

func eachTrial(t *testing.T, tell func(*trial)) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*historyCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { tell(newTrial(t, seed)) })
	}
}

func TestEachUndoInTurnGivesBackTheBytesFromBefore(t *testing.T) {
	eachTrial(t, func(s *trial) {
		var before []fileSet
		for range 12 {
			pages := s.pages
			s.act(false)
			if len(s.standing) > len(before) {
				before = append(before, pages)
			}
		}
		for i, id := range slices.Backward(slices.Clone(s.standing)) {
			s.undo(id)
			if !maps.Equal(s.pages, before[i]) {
				s.fail(before[i], "the pages are not as they were")
			}
		}
	})
}

func TestUndoingAllInAnyOrderLeavesNothingOfOurs(t *testing.T) {
	eachTrial(t, func(s *trial) {
		for range 18 {
			s.act(true)
		}
		s.undoAll()
		for file, content := range s.pages {
			if !slices.Equal(strings.Fields(content), strings.Fields(s.start[file])) {
				s.fail(s.start, "%s is not as it was", file)
			}
		}
	})
}

func TestThePromisesHoldWhateverTheOwnerDoes(t *testing.T) {
	eachTrial(t, func(s *trial) {
		s.hasOwner = true
		for range 22 {
			if s.random.IntN(3) == 0 {
				s.ownerActs()
			} else {
				s.act(true)
			}
			for file, content := range s.pages {
				s.versions[file] = append(s.versions[file], content)
			}
		}
		s.undoAll()
	})
}
