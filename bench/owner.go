//go:build linux

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	ownersPages = 300
	// ownerMark begins each remark that the owner writes on one of the agent's pages.
	ownerMark = "My remark"
)

// An owner keeps pages of their own, and writes on the agent's too.
type owner struct {
	workspace
	author  writer
	pages   map[string]string // their own, by path, as they last saved them
	remarks []string          // on the agent's pages
}

func newOwner(seed uint64, w workspace) *owner {
	o := &owner{workspace: w, author: newWriter(seed, 91), pages: map[string]string{}}
	for len(o.pages) < ownersPages {
		o.writeOwnPage("Notes/" + o.author.phrase(5))
	}
	return o
}

func (o *owner) writeOwnPage(name string) {
	file := "vault/" + name + ".md"
	path := filepath.Join(o.dir, file)
	text := o.pages[path] + o.author.sentence() + " " + o.author.sentence()
	o.pages[path] = text + "\n"
	o.write(file, text)
}

// edit is a day's writing: a page of the journal, and a remark on one of the agent's pages.
func (o *owner) edit(date string) {
	o.writeOwnPage("Journal/" + date)
	pages := must(filepath.Glob(filepath.Join(o.dir, "vault/agent/pages/rss/*.md")))
	page := pages[o.author.IntN(len(pages))]
	if len(o.remarks)%2 == 0 {
		page = filepath.Join(filepath.Dir(page), fields[0].page+".md") // the busiest
	}
	text := must(os.ReadFile(page))
	remark := fmt.Sprintf("%s of %s: %s", ownerMark, date, o.author.sentence())
	edited := withRemark(string(text), remark, len(o.remarks))
	o.remarks = append(o.remarks, remark)
	check(os.WriteFile(page, []byte(edited), 0o600))
}

// withRemark puts a remark in each of the places where people do, by turns.
func withRemark(page, remark string, turn int) string {
	places := []struct{ before, after string }{
		{"\n---\n", "\n---\n\n" + remark + "\n"},                 // above all sections
		{" users. (", " users. " + remark + " ("},                // inside the latest entry
		{"\n\n## Sources", "\n  - " + remark + "\n\n## Sources"}, // under the oldest
	}
	if at := turn % (len(places) + 2); at < len(places) && strings.Contains(page, places[at].before) {
		return strings.Replace(page, places[at].before, places[at].after, 1)
	}
	return page + "\n## Thoughts\n\n" + remark + "\n"
}

// damaged counts the owner's pages that differ from what they saved, and their remarks that are not there just once.
func (o *owner) damaged() int {
	texts := o.readAll("vault")
	damaged := 0
	for path, saved := range o.pages {
		if texts[path] != saved {
			damaged++
		}
	}
	all := strings.Join(slices.Collect(maps.Values(texts)), "")
	for _, remark := range o.remarks {
		if strings.Count(all, remark) != 1 {
			damaged++
		}
	}
	return damaged
}
