package vault

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const cacheFile = "vault.cache"

// description is what is known of a page without reading it again.
type description struct {
	Path       string
	Stamp      stamp
	IsTemplate bool

	Title, Summary      string
	Aliases, Tags       []string
	LastNoted, LastNote string
	MovedTo             string   // set on the stub that a merge or rename leaves
	Topics              []string // the topicKey of its name and of each alias
	About               string   // for a page with a name such as "X news": the page that it links to most
	URLs                []uint64 // the urlHash of each URL that it holds
}

// stamp changes whenever a file does. The zero stamp matches no file.
type stamp struct{ Size, Modified, Changed int64 }

// stampOf returns the zero stamp for a file that changed only just now. File systems
// keep time in ticks, and another change within the same tick would not show.
func stampOf(file string, now time.Time) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}
	}
	changed := time.Unix(0, changeTime(info))
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if now.Sub(changed).Abs() <= tick {
		return stamp{}
	}
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changed.UnixNano()}
}

func urlHash(url string) uint64 { return xxhash.Sum64String(urlKey(url)) }

func describe(page, text string) *description {
	m := readMeta(text)
	note := latestNote(m.body)
	d := &description{
		Path:       page,
		IsTemplate: isTemplate(page),
		Title:      textOf(&m.Title),
		Summary:    m.summary(),
		Aliases:    m.aliases(),
		Tags:       texts(&m.Tags),
		LastNoted:  strings.Clone(note.Date),
		LastNote:   strings.Clone(prose.Truncate(note.Text, maxSummaryRunes)),
		MovedTo:    bareName(textOf(&m.MovedTo)),
	}
	for _, name := range d.names() {
		d.Topics = append(d.Topics, topicKey(name))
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
		d.URLs = append(d.URLs, urlHash(url))
	}
	return d
}

func (d *description) names() []string { return append([]string{stem(d.Path)}, d.Aliases...) }

// describeAll returns the description of each page by its path. It asks the file system
// about every page each time, and reads those that the cache does not have as they are.
func (ix *index) describeAll() map[string]*description {
	if ix.descriptions != nil {
		return ix.descriptions
	}
	loaded := make(chan map[string]*description)
	go func() { loaded <- ix.loadCache() }()
	now := time.Now()
	stamps := inParallel(ix.pages, func(page string) stamp {
		if known := ix.trusted[page]; known != nil {
			return known.Stamp
		}
		return stampOf(ix.abs(page), now)
	})
	cached := <-loaded

	ix.descriptions = make(map[string]*description, len(ix.pages))
	var unknown []string
	var unknownStamps []stamp
	for i, page := range ix.pages {
		if known := cached[page]; known != nil && known.Stamp == stamps[i] && stamps[i] != (stamp{}) {
			ix.descriptions[page] = known
		} else {
			unknown = append(unknown, page)
			unknownStamps = append(unknownStamps, stamps[i])
		}
	}
	read := inParallel(unknown, func(page string) *description { return describe(page, ix.readLeniently(page).text) })
	for i, d := range read {
		d.Stamp = unknownStamps[i]
		ix.descriptions[d.Path] = d
	}
	// Writing the cache takes about as long as reading one page in fifty, and a small vault needs none.
	const smallVault = 100
	if len(unknown) > max(smallVault, len(ix.pages)/50) && ix.trusted == nil {
		ix.saveCache()
	}
	return ix.descriptions
}

// cache is the content of the cache file. It can be deleted at any time.
type cache struct {
	Vault   string
	Program stamp // another build may describe pages differently
	Pages   []*description
}

func (ix *index) newCache() cache {
	program, _ := os.Executable()
	return cache{Vault: ix.dir, Program: stampOf(program, time.Time{})}
}

func (ix *index) loadCache() map[string]*description {
	if ix.trusted != nil || ix.vault.StateDir == "" {
		return ix.trusted
	}
	file, err := os.Open(filepath.Join(ix.vault.StateDir, cacheFile))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var found cache
	err = gob.NewDecoder(bufio.NewReader(file)).Decode(&found)
	if want := ix.newCache(); err != nil || found.Vault != want.Vault || found.Program != want.Program {
		return nil
	}
	byPath := make(map[string]*description, len(found.Pages))
	for _, d := range found.Pages {
		byPath[d.Path] = d
	}
	return byPath
}

// saveCache ignores failure: without the cache, calls are only slower.
// Two writers at once can at worst leave a file that ends early, which does not decode.
func (ix *index) saveCache() {
	if err := os.MkdirAll(ix.vault.StateDir, 0o700); err != nil {
		return
	}
	content := ix.newCache()
	for _, page := range ix.pages {
		content.Pages = append(content.Pages, ix.descriptions[page])
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(content); err == nil {
		_ = files.Replace(filepath.Join(ix.vault.StateDir, cacheFile), encoded.Bytes(), files.Private)
	}
}
