package vault

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// citedSource is a source with what cites it.
type citedSource struct {
	source
	from origin
}

// addAll makes the additions to a page. The past is the logged steps about it.
func (d *draft) addAll(additions []addition, past []history.Step) error {
	var sources []citedSource
	var replaced []origin
	for _, a := range additions {
		from, err := d.add(a)
		if err != nil {
			return err
		}
		for i, s := range a.sources {
			cited := citedSource{s, from}
			if !a.isEntry() && a.cites[i].Item != "" {
				cited.from.cites = a.cites[i : i+1]
			}
			sources = append(sources, cited)
		}
		if a.replaces != "" && from.note == a.replaces {
			replaced = append(replaced, from)
		}
	}
	if err := d.addSources(sources); err != nil {
		return err
	}
	if len(replaced) > 0 {
		d.dropReplacedSources(replaced, past)
	}
	return nil
}

// add writes all of an addition but its sources, and returns what those come with.
func (d *draft) add(a addition) (from origin, err error) {
	if a.remark != "" {
		d.remark(a.remark)
	}
	from.cites = a.citedItems()
	if a.isEntry() {
		from.note, err = d.idFor(a)
		if err != nil {
			return from, err
		}
	}
	d.addProperties(a, from)

	note := d.plan.ix.withValidLinks(d.page, a.note)
	switch {
	case a.isEntry():
		err = d.addNote(a, note, &from)
	case note != "" && !d.hasParagraphs(a.note):
		err = d.put(history.Piece{Key: proseKey(a.note), Text: note}, from)
	}
	if err != nil || a.now == "" {
		return from, err
	}

	d.result.Unverified = append(d.result.Unverified, unverified("", d.checkNow(a))...)
	isWritten, err := d.putOrReplace(history.Piece{Key: nowPiece, Text: d.plan.ix.withValidLinks(d.page, a.now)}, from)
	if !isWritten {
		d.remark("kept the Now that the page has, as somebody else wrote or edited it")
	}
	return from, err
}

// checkNow looks up the figures of a Now. It sums up earlier notes too, so a figure that the page has
// needs no other source. Most come from the items or the last Now, which spares searching a long page.
func (d *draft) checkNow(a addition) []verify.Miss {
	if len(a.texts) == 0 {
		return nil
	}
	checkWith := func(text string) []verify.Miss {
		return verify.Check(a.now, append(slices.Clone(a.texts), verify.Source{ID: "the page", Text: text}))
	}
	lastNow, _ := d.nowContent()
	if len(checkWith(d.linesOf(lastNow))) == 0 {
		return nil
	}
	return checkWith(d.text)
}

// addProperties only remarks on what it cannot add: a page can do without these,
// so they do not hold up its note and sources.
func (d *draft) addProperties(a addition, from origin) {
	if a.alias != "" {
		d.remarkOn("alias not added", d.put(textItem(aliasesKey, a.alias), from))
	} else {
		d.relyOnTrueNames(from)
	}
	for _, tag := range a.tags {
		d.remarkOn("tags not added", d.put(textItem(tagsKey, tag), from))
	}
	if a.summary == "" {
		return
	}
	isWritten, err := d.putOrReplace(history.Piece{Key: summaryKey, Text: a.summary}, from)
	d.remarkOn("summary not added", err)
	if !isWritten {
		d.remark("kept the summary that the page has; edit the page to change it")
	}
}

// trueNameKeys returns the keys of the aliases that the page has because its file cannot have its name.
func (d *draft) trueNameKeys() []string {
	var keys []string
	for _, alias := range texts(valueOf(d.root, aliasesKey)) {
		safe, err := fileStem(alias)
		if err == nil && safe != alias && strings.HasPrefix(stem(d.page), safe) {
			keys = append(keys, textItem(aliasesKey, alias).Key)
		}
	}
	return keys
}

// relyOnTrueNames keeps a page's true name for as long as it has what comes from there.
func (d *draft) relyOnTrueNames(from origin) {
	for _, key := range d.trueNameKeys() {
		d.relyOn(key, from)
	}
}

func (d *draft) remarkOn(outcome string, err error) {
	if err != nil {
		d.remark(outcome + ": " + err.Error())
	}
}

// idFor returns the id of an addition's entry. A replacement keeps the old id, so that links to it hold.
func (d *draft) idFor(a addition) (string, error) {
	if a.replaces != "" {
		if !d.hasEntry(a.replaces) {
			return "", fmt.Errorf("no note has the id %s; vault read --brief shows the ids", a.replaces)
		}
		old, isOurs := d.ours()[keyOf(entryPiece, a.replaces)]
		if isOurs && !old.Carried && d.has(old) {
			return a.replaces, nil
		}
		d.remark("note " + a.replaces + " stays, as somebody else wrote or edited it; the new one is added beside it")
	}
	for attempt := 0; ; attempt++ {
		id := d.noteID(a, attempt)
		steps, err := d.plan.log.StepsOfEntry(keyOf(entryPiece, id))
		isAnothers := len(steps) > 0 && steps[len(steps)-1].Page != d.page && !d.hasEntry(id)
		if err != nil || !isAnothers {
			return id, err
		}
	}
}

// noteID follows from what was given, so that the same note is known again even after it was edited.
func (d *draft) noteID(a addition, attempt int) string {
	var keys []string
	for _, s := range a.sources {
		keys = append(keys, s.key())
	}
	slices.Sort(keys)
	return checksum(d.page, a.note, strings.Join(slices.Compact(keys), "\x00"), strconv.Itoa(attempt))[:NoteIDLength]
}

// addNote writes an entry. If the page says the same already, from is changed to name that entry.
func (d *draft) addNote(a addition, note string, from *origin) error {
	piece := history.Piece{Key: keyOf(entryPiece, from.note), Text: formatEntry(from.note, note, a.sources, a.misses)}
	before := d.text
	var err error
	if from.note == a.replaces {
		_, err = d.putOrReplace(piece, *from)
	} else if id, isThere := d.findSame(a, piece); isThere {
		from.note = id
	} else {
		err = d.put(piece, *from)
	}
	if d.text != before {
		d.result.Notes = append(d.result.Notes, from.note)
		d.result.Unverified = append(d.result.Unverified, unverified(from.note, a.misses)...)
	}
	return err
}

// findSame looks for a note that says the same under another id, or as prose beside
// its sources, which is how notes were written before pages had a Timeline.
func (d *draft) findSame(a addition, piece history.Piece) (id string, isThere bool) {
	said := strings.TrimSuffix(lineFrom(piece.Text, 0), entryID(piece.Text)+"\n")
	body := d.body()
	for at := range occurrences(body, said) {
		if id := entryID(lineFrom(body, at)); id != "" {
			same := history.Piece{Key: piece.Key, Text: withID(piece.Text, id)}
			if d.has(same) {
				return id, true
			}
		}
	}
	return "", d.hasParagraphs(a.note) && len(missing(a.sources, d.sectionCitations())) == 0
}

// addSources writes whichever half of each source the page lacks. It does so for all
// at once, as each edit of the frontmatter parses all of it again.
func (d *draft) addSources(cited []citedSource) error {
	if len(cited) == 0 {
		return nil
	}
	old, err := d.list(sourcesKey)
	if err != nil {
		return err
	}
	var sources []source
	for _, c := range cited {
		sources = append(sources, c.source)
	}
	unstamped := missing(sources, frontCitations(old))
	listed := d.sectionCitations()
	unlisted := missing(sources, listed)
	d.result.Added = len(missing(slices.Concat(unstamped, unlisted), nil))

	fresh := history.Pieces{}
	var items []*yaml.Node
	for _, s := range unstamped {
		item := s.node(listsStrings(old))
		items = append(items, item)
		fresh[keyOf(sourcesKey, s.key())] = history.Piece{Text: renderInline(item, true)}
	}
	if err := d.appendItems(sourcesKey, items, nil); err != nil {
		return err
	}
	var lines []string
	for _, s := range unlisted {
		lines = append(lines, s.line())
		listed = append(listed, citation{text: s.line(), urls: []string{s.url}})
		fresh[keyOf(listedPiece, s.key())] = history.Piece{Text: s.line()}
	}
	if len(lines) > 0 {
		spacing, err := d.addSourceLines(lines, nil)
		if err != nil {
			return err
		}
		fresh[keyOf(listedPiece, unlisted[0].key())] = history.Piece{Text: lines[0], Spacing: spacing}
	}

	for _, c := range cited {
		for _, key := range []string{keyOf(sourcesKey, c.key()), keyOf(listedPiece, c.key())} {
			if piece, isFresh := fresh[key]; isFresh {
				piece.Key = key
				d.logPut(piece, c.from, true)
				delete(fresh, key)
			} else {
				d.relyOn(key, c.from)
			}
		}
	}
	if d.result.Added < len(sources) {
		for _, remark := range retitled(sources, listed) {
			d.remark(remark)
		}
	}
	return nil
}

// dropReplacedSources takes out the sources that only the old texts of replaced notes needed.
func (d *draft) dropReplacedSources(replaced []origin, past []history.Step) {
	for _, step := range past {
		i := slices.IndexFunc(replaced, func(from origin) bool { return from.note == step.Note })
		if i >= 0 && step.Action == history.Put && isSource(step.Key) {
			d.plan.retract(step, replaced[i])
		}
	}
	had := maps.Clone(d.ours())
	d.sync(had, history.Replay(slices.Concat(past, d.plan.steps), d.plan.undone).Of(d.page))
}
