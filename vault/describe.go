package vault

import (
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// description is what is known of a page without reading it again.
type description struct {
	Path  string
	Stamp stamp

	Title, Summary      string
	Aliases, Tags       []string
	LastNoted, LastNote string
	Now, NowDate        string
	MovedTo             string   // set on the stub that a merge or rename leaves
	Topics              []string // the topicKey of its name and of each alias
	Squeezed            []string // what squeeze makes of its name and of each alias
	About               string   // for a page with a name such as "X news": the page that it links to most
	Cited               []uint64 // a hash of the key of each URL that it holds, and of each source that has none

	// These depend on the settings, so they are not in the cache.
	isWritable bool
	isDigest   bool
	isTopic    bool // it is no template, filed digest or stub
}

func describe(page, text string) *description {
	m := readMeta(text)
	note := latestNote(m.body)
	d := &description{
		Path:      page,
		Title:     textOf(&m.Title),
		Summary:   m.summary(),
		Aliases:   m.aliases(),
		Tags:      texts(&m.Tags),
		LastNoted: strings.Clone(note.Date),
		LastNote:  strings.Clone(prose.Truncate(note.Text, maxSummaryRunes)),
		MovedTo:   bareName(textOf(&m.MovedTo)),
	}
	if strings.Contains(m.body, "## "+nowSection) {
		d.Now, d.NowDate = readLeniently(text).now()
		d.Now = strings.Clone(prose.Truncate(prose.Clean(d.Now), briefNowRunes))
	}
	for _, name := range d.names() {
		d.Topics = append(d.Topics, topicKey(name))
		d.Squeezed = append(d.Squeezed, squeeze(name))
	}
	if isNewsName(stem(page)) {
		counts := map[string]int{}
		for _, link := range bracketedLinks(text) {
			counts[link.target]++
			if counts[link.target] >= counts[d.About] { // in a tie, the oldest note wins
				d.About = strings.Clone(link.target)
			}
		}
	}
	urls := slices.Sorted(urlsIn(text))
	for _, url := range slices.Compact(urls) {
		d.Cited = append(d.Cited, xxhash.Sum64String(urlKey(url)))
	}
	_, listed, _ := strings.Cut(m.body, sourcesHeading)
	for line := range strings.Lines(listed) {
		if entryDate(line) != "" && !strings.Contains(line, "](") {
			d.Cited = append(d.Cited, xxhash.Sum64String(withoutBullet(line)))
		}
	}
	return d
}

func (d *description) names() []string { return append([]string{stem(d.Path)}, d.Aliases...) }

// describeAll returns a description of each page, in the order of their paths. It asks the file
// system about every page each time, and reads those that the cache does not have as they are.
func (ix *index) describeAll() []*description {
	if ix.described != nil {
		return ix.described
	}
	slices.Sort(ix.pages)
	described, stamps := ix.recall()
	var unread []int
	for i, d := range described {
		if d == nil {
			unread = append(unread, i)
		}
	}
	read := parallel.Map(unread, func(i int) *description {
		return describe(ix.pages[i], ix.readLeniently(ix.pages[i]).text)
	})
	for n, i := range unread {
		described[i] = read[n]
		described[i].Stamp = stamps[i]
	}
	// Writing the cache takes about as long as reading one page in a hundred, and a small vault needs none.
	const smallVault = 100
	if len(unread) > max(smallVault, len(ix.pages)/100) && ix.trusted == nil {
		ix.vault.saveCache(described)
	}
	ix.classify(described)
	ix.described = described
	return described
}

// recall returns the descriptions that still hold, with nil for the other pages, and the stamp of each page.
func (ix *index) recall() ([]*description, []stamp) {
	described := make([]*description, len(ix.pages))
	if ix.trusted != nil {
		for i, page := range ix.pages {
			described[i] = descriptionOf(ix.trusted, page)
		}
		return described, make([]stamp, len(ix.pages))
	}
	loaded := make(chan []*description)
	go func() { loaded <- ix.vault.loadCache() }()
	stamps := ix.stamps()
	cached := <-loaded
	for i, page := range ix.pages {
		// Both lists are in the order of their paths.
		for len(cached) > 0 && cached[0].Path < page {
			cached = cached[1:]
		}
		if len(cached) > 0 && cached[0].Path == page && cached[0].Stamp == stamps[i] && stamps[i] != noStamp {
			described[i] = cached[0]
		}
	}
	return described, stamps
}

// classify fills in what follows from where each page is.
func (ix *index) classify(described []*description) {
	var inFolder description
	lastFolder := "/"
	for _, d := range described {
		folder, _ := path.Split(d.Path)
		if folder != lastFolder {
			lastFolder = folder
			inFolder.isWritable = ix.isWritable(d.Path)
			inFolder.isDigest = isUnder(d.Path, ix.vault.digestFolder())
			inFolder.isTopic = !inFolder.isDigest && !holdsTemplates(folder)
		}
		d.isWritable = inFolder.isWritable
		d.isDigest = inFolder.isDigest
		d.isTopic = inFolder.isTopic && d.MovedTo == "" && !strings.HasSuffix(trimExtension(d.Path), " Template")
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
func descriptionOf(described []*description, page string) *description {
	at, found := slices.BinarySearchFunc(described, page, func(d *description, page string) int {
		return strings.Compare(d.Path, page)
	})
	if !found {
		return nil
	}
	return described[at]
}
