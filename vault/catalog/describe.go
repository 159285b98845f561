package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

const (
	maxSummaryRunes = 200
	maxNowRunes     = 1000
)

// Description is what is known of a page without reading it again.
// When a page would be described differently, cacheHeader needs its next number.
type Description struct {
	Path  string
	Stamp stamp

	Title, Summary      string
	Aliases, Tags       []string
	Now, NowDate        string
	LastNoted, LastNote string   // of the newest entry that was not taken back
	NoteIDs             string   // of its entries, and of those that were taken out of a Timeline; with spaces between
	MovedTo             string   // set on the stub that a merge or rename leaves
	Topics              []string // the topicKey of its name and of each alias
	Squeezed            []string // what squeeze makes of its name and of each alias
	Cited               []uint64 // a hash of the key of each source that it holds
	Withdrawn           []string // the keys of those that it holds only for entries which are marked as retracted

	// These depend on the settings, so they are not in the cache.
	isWritable bool
	isDigest   bool
	isTopic    bool
}

// IsWritable reports whether the page is in a folder that may be changed.
func (d *Description) IsWritable() bool { return d.isWritable }

// IsTopic reports whether the page is no template, generated page or stub.
func (d *Description) IsTopic() bool { return d.isTopic }

// Names returns the name of the page's file, and its aliases.
func (d *Description) Names() []string { return append([]string{Stem(d.Path)}, d.Aliases...) }

func describe(file string, p *page.Page) *Description {
	// A piece of the page would keep all of it in memory.
	short := func(line string, runes int) string { return strings.Clone(prose.Truncate(prose.Clean(line), runes)) }
	meta := p.Meta()
	d := &Description{Path: file, Title: meta.Title, Aliases: meta.Aliases, Tags: meta.Tags}
	d.MovedTo = BareName(meta.MovedTo)
	if p.HasSections() {
		now, date := p.Now()
		d.Now, d.NowDate = short(now, maxNowRunes), strings.Clone(date)
		for _, entry := range page.NewestFirst(p.Entries()) {
			if d.LastNoted != "" {
				break
			}
			if note := page.ReadNote(entry); note.Status != page.Retracted && note.Status != page.Corrected {
				d.LastNoted, d.LastNote = strings.Clone(note.Date), short(note.Text, maxSummaryRunes)
			}
		}
	}
	if !p.HasSections() || len(p.Entries()) == 0 {
		if headlines := p.Headlines(nil); len(headlines) > 0 {
			d.LastNoted = strings.Clone(headlines[0].Date)
		}
	}
	d.NoteIDs = strings.Clone(strings.Join(p.BlockIDs(), " "))
	d.Summary = short(cmp.Or(meta.Summary, meta.Opening, d.LastNote), maxSummaryRunes)
	for _, name := range d.Names() {
		d.Topics = append(d.Topics, topicKey(name))
		d.Squeezed = append(d.Squeezed, squeeze(name))
	}
	d.Withdrawn = p.Withdrawn()
	for _, key := range p.Cited() {
		d.Cited = append(d.Cited, xxhash.Sum64String(key))
	}
	return d
}

// Describe returns a description of each page, in the order of their paths. It asks the file
// system about every page, and reads those that the cache does not have as they are.
func (ix *Index) Describe() []*Description {
	if ix.described != nil {
		return ix.described
	}
	loading := make(chan []*Description)
	go func() { loading <- loadCache(ix.Folders.Cache) }()
	now := time.Now()
	stamps := parallel.Map(ix.Pages, func(file string) stamp { return stampOf(ix.Abs(file), now) })
	cached := <-loading

	described := make([]*Description, len(ix.Pages))
	var unread []int
	for i, file := range ix.Pages {
		described[i] = descriptionOf(cached, file)
		if described[i] == nil || described[i].Stamp != stamps[i] || stamps[i] == noStamp {
			unread = append(unread, i)
		}
	}
	read := parallel.Map(unread, func(i int) *Description { return describe(ix.Pages[i], ix.Read(ix.Pages[i])) })
	for n, i := range unread {
		described[i] = read[n]
		described[i].Stamp = stamps[i]
	}
	if isWorthSaving(read, len(described)) {
		saveCache(ix.Folders.Cache, described)
	}
	ix.classify(described)
	ix.described = described
	return described
}

// PagesWithNote returns the pages that have a block with this id, those that may be written first.
func (ix *Index) PagesWithNote(id string) []string {
	if ix.notes == nil {
		ix.notes = map[string][]string{}
		for _, isWritable := range []bool{true, false} {
			for _, d := range ix.Describe() {
				if d.isWritable != isWritable || d.isDigest {
					continue
				}
				for noted := range strings.FieldsSeq(d.NoteIDs) {
					ix.notes[noted] = append(ix.notes[noted], d.Path)
				}
			}
		}
	}
	return ix.notes[id]
}

// Citations knows which of some pages cite each source.
type Citations map[uint64][]int

// CitationsOf gathers what the pages cite.
func CitationsOf(pages []*Description) Citations {
	citations := make(Citations, len(pages))
	for i, d := range pages {
		for _, hash := range d.Cited {
			citations[hash] = append(citations[hash], i)
		}
	}
	return citations
}

// Citing returns the places, among those pages, of the ones that cite the source with this key.
func (c Citations) Citing(sourceKey string) []int {
	return slices.Compact(slices.Clone(c[xxhash.Sum64String(sourceKey)]))
}

// classify fills in what follows from where each page is.
func (ix *Index) classify(described []*Description) {
	var inFolder Description
	lastFolder := "/"
	for _, d := range described {
		folder, _ := path.Split(d.Path)
		if folder != lastFolder {
			lastFolder = folder
			inFolder.isWritable = ix.IsWritable(d.Path)
			inFolder.isDigest = IsUnder(d.Path, ix.Folders.Digests())
			inFolder.isTopic = !inFolder.isDigest && !holdsTemplates(folder)
		}
		d.isWritable = inFolder.isWritable
		d.isDigest = inFolder.isDigest
		d.isTopic = inFolder.isTopic && d.MovedTo == "" && !strings.HasSuffix(TrimExtension(d.Path), " Template")
	}
}

func holdsTemplates(folder string) bool {
	for name := range strings.SplitSeq(folder, "/") {
		name = strings.TrimLeft(name, "0123456789_-. ")
		if strings.EqualFold(name, "templates") || strings.EqualFold(name, "template") {
			return true
		}
	}
	return false
}

// descriptionOf finds a page among descriptions that are in the order of their paths. It may return nil.
func descriptionOf(described []*Description, page string) *Description {
	at, found := slices.BinarySearchFunc(described, page, func(d *Description, page string) int {
		return strings.Compare(d.Path, page)
	})
	if !found {
		return nil
	}
	return described[at]
}
