package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// checkNote returns the claims of a note that neither its sources nor the page's earlier entries bear out.
func (r *recorder) checkNote(a *addition) []verify.Miss {
	if len(a.misses) == 0 {
		return nil
	}
	entries := slices.DeleteFunc(likelyEvidence(r.earlier, a.misses), func(entry string) bool {
		return page.EntryID(entry) == a.replaces
	})
	earlier := verify.CitedText{Text: r.pageEvidence(entries), IsEarlier: true}
	return verify.Check(a.note, append(slices.Clone(a.evidence), earlier))
}

// checkNow looks up the claims of a Now. It sums up the page, so what that has needs no other source.
func (r *recorder) checkNow(a *addition) {
	evidence := slices.Clone(a.evidence)
	for _, source := range a.given.NowSources {
		evidence = append(evidence, source.Evidence()...)
	}
	misses := verify.CheckSummary(a.now, evidence)
	if len(misses) == 0 {
		return
	}
	lastNow, _ := page.Read(r.before.text).Now()
	entries := likelyEvidence(page.NewestFirst(r.Entries()), misses)
	evidence = append(evidence, verify.CitedText{ID: "the page", Text: r.pageEvidence(entries) + lastNow})
	r.result.Unverified = append(r.result.Unverified, unverified("", verify.CheckSummary(a.now, evidence))...)
}

// likelyEvidence returns the latest entries, and some older ones that spell a claim as
// the note does. So the time that a check takes hardly depends on the length of the page.
func likelyEvidence(entries []string, misses []verify.Miss) []string {
	const latest, most = 40, 60
	var likely []string
	for i, entry := range entries {
		hasClaim := func(miss verify.Miss) bool { return strings.Contains(entry, miss.Claim) }
		if len(likely) < most && (i < latest || slices.ContainsFunc(misses, hasClaim)) {
			likely = append(likely, entry)
		}
	}
	return likely
}

// pageEvidence returns the page's names and prose, and what those of some entries say that are not in doubt.
func (r *recorder) pageEvidence(entries []string) string {
	texts := []string{r.about()}
	for _, entry := range entries {
		note := page.ReadNote(entry)
		if note.Unverified() == "" && note.Status != page.Retracted && note.Status != page.Corrected {
			texts = append(texts, note.Text)
		}
	}
	return strings.Join(texts, ".\n") + "\n"
}

// noteUnchecked names the sources whose text we lack, if the note has anything that could be looked up there.
func (r *recorder) noteUnchecked(a *addition) {
	for i, source := range a.given.Sources {
		name := cmp.Or(a.sources[i].URL, prose.Escape(a.sources[i].Title))
		if source.Text != "" || slices.Contains(r.result.Unchecked, name) {
			continue
		}
		if len(verify.Check(a.note, append(slices.Clone(a.evidence), verify.CitedText{ID: name}))) > 0 {
			r.result.Unchecked = append(r.result.Unchecked, name)
		}
	}
}

func unverified(note string, misses []verify.Miss) []Unverified {
	var found []Unverified
	for _, miss := range misses {
		found = append(found, Unverified{Note: note, Problem: miss.Message()})
	}
	return found
}
