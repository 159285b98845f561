package vault

import (
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// addEntry writes a note in the Timeline, and returns its id. That is "" if the page says the
// same as prose beside its sources, which is how notes were written before pages had a Timeline.
func (r *recorder) addEntry(a *addition, note string, cites []history.Cite) (string, error) {
	id, err := r.idFor(a)
	if err != nil {
		return "", err
	}
	misses := r.checkNote(a)
	var claims []string
	for _, miss := range misses {
		claims = append(claims, miss.Claim)
	}
	entry := page.NewEntry(id, newestDay(a.given.Sources), note, a.sources, claims)
	said := page.WithoutID(entry.Text)

	before := r.Get(entry.Key)
	switch {
	case id == a.replaces:
		r.replace(entry, origin{id, cites})
	case before == "" && r.ids[said] != "":
		id = r.ids[said]
	case before == "" && r.isListed(a) && r.Holds(page.ProsePart(a.note)):
		return "", nil
	default:
		r.ids[said] = id
		_, err = r.put(entry, origin{id, cites})
	}
	if r.Get(entry.Key) != before {
		r.result.Notes = append(r.result.Notes, id)
		r.result.Unverified = append(r.result.Unverified, unverified(id, misses)...)
		r.noteUnchecked(a)
		if id == a.replaces {
			r.shaken = append(r.shaken, shakenNote{id, "replaced"})
		}
	}

	from := origin{id, cites}
	r.supersede(a.replaces, page.Corrected, from)
	r.supersede(BareID(a.given.Corrects), page.Corrected, from)
	r.supersede(BareID(a.given.Overtakes), page.Overtaken, from)
	return id, err
}

func (r *recorder) isListed(a *addition) bool {
	isMissing := func(source page.Reference) bool { return r.Get(page.Listed.Key(source.SourceKey())) == "" }
	return !slices.ContainsFunc(a.sources, isMissing)
}

// idFor returns the id of an addition's entry. A replacement keeps the old id, so that links to it hold.
func (r *recorder) idFor(a *addition) (string, error) {
	if a.replaces != "" {
		key := page.Entry.Key(a.replaces)
		if r.Get(key) == "" {
			return "", fmt.Errorf("no note has the id %s; vault read --brief shows the ids", a.replaces)
		}
		if r.shown(key) != nil {
			return a.replaces, nil
		}
		r.remark("note " + a.replaces + " stays, as somebody else wrote or edited it; " +
			"it is marked as corrected by the new one")
	}
	for attempt := 0; ; attempt++ {
		id := a.noteID(attempt)
		key := page.Entry.Key(id)
		if r.Get(key) != "" || !r.isAnothers(key) {
			return id, nil
		}
	}
}

// isAnothers reports whether the id of an entry that this page lacks is in use on another.
func (r *recorder) isAnothers(key page.Key) bool {
	writes := r.op.log.WithKey(key)
	if slices.ContainsFunc(writes, func(w *history.Write) bool { return w.Page != r.path }) {
		return true
	}
	return len(writes) > 0 && len(r.op.ix.PagesWithNote(key.Name())) > 0
}

// supersede marks an older entry with a link to a new one.
func (r *recorder) supersede(id, status string, by origin) {
	entry := r.Get(page.Entry.Key(id))
	switch {
	case id == "" || id == by.note:
	case entry == "":
		r.remark("no note has the id " + prose.Escape(prose.Truncate(id, 20)) + ", so none is marked as " + status)
	case !page.HasMark(entry, page.MarkBy(status, by.note)):
		r.mark(id, page.MarkBy(status, by.note), by)
		r.result.Marked = append(r.result.Marked, id)
		r.shaken = append(r.shaken, shakenNote{id, status})
	}
}
