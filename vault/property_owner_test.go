package vault

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// ownerActs does to one of our pages something that people, note apps, git and nightly upkeep do.
func (s *trial) ownerActs() {
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(s.pages)), func(file string) bool {
		return !strings.HasPrefix(file, "agent/")
	})
	if len(files) == 0 {
		return
	}
	file := pick(s, files...)
	content := s.pages[file]
	p := page.Read(content)
	own := s.newToken("o")
	entry := strings.SplitAfter(pick(s, append(p.Entries(), "")...), "\n")[0]
	if !strings.Contains(content, entry) || page.EntryID(entry) == "" {
		entry = ""
	}
	write := func(what, edited string) {
		s.told = append(s.told, "the owner "+what+" on "+file+": "+own+" "+strings.TrimSpace(entry))
		put(s, s.vault, file, edited)
	}
	swap := func(old, replacement string) string { return strings.Replace(content, old, replacement, 1) }
	quote := func(quoted string) {
		for _, found := range token.FindAllString(quoted, -1) {
			s.quoted[found] = true
		}
	}

	switch choice := s.random.IntN(17); {
	case choice == 0 || p.IsStub():
		write("adds a paragraph", content+"\nMine "+own+".\n")
	case choice == 1:
		if found := pick(s, append(token.FindAllString(p.Body(), -1), "")...); found != "" {
			write("edits "+found, swap(found, found+" or "+own))
		}
	case choice == 2:
		write("links a word", strings.ReplaceAll(content, " Skye", " [[Skye]]"))
	case choice == 3 && !strings.Contains(content, "[^1]"):
		write("adds a footnote", content+"\nSo they say.[^1]\n\n[^1]: Footnote "+own+".\n")
	case choice == 4:
		edited := regexp.MustCompile(`(?m)^(summary|tags|aliases):[^#\r\n]*$`).ReplaceAllString(content, "$0 #"+own)
		quote(p.Meta().Summary)
		write("comments on properties", edited)
	case choice == 5:
		s.ownerRenames(file, "Moved "+own[1:])
	case choice == 6:
		s.ownerReverts(file)
	case choice == 7:
		put(s, s.vault, own+".canvas", `{"nodes": [{"type": "file", "file": "`+file+`"}]}`)
	case choice == 8:
		s.told = append(s.told, "on a second machine:")
		s.rename(Vault{Dir: s.vault.Dir})
	case choice == 15 && p.Get(page.NowKey) != "":
		write("empties Now", swap(p.Get(page.NowKey), ""))
	case choice == 16:
		s.told = append(s.told, "the owner deletes "+file)
		must(s, os.Remove(filepath.Join(s.vault.Dir, file)))
	case entry == "":
	case choice == 9:
		write("deletes an entry", swap(entry, ""))
	case choice == 10:
		quote(entry)
		write("copies an entry", content+"\n## Picks "+own+"\n\n"+entry)
	case choice == 11:
		write("comments on an entry", swap(entry, entry+"\n  Really? "+own+"\n\n"))
	case choice == 12:
		quote(entry)
		claims := strings.Join(token.FindAllString(entry, -1), " ")
		write("rewrites as prose", swap(entry, "\nIn short, "+claims+".\n\n"))
	case choice == 13:
		put(s, s.vault, "Embeds "+own[1:]+".md", "![["+catalog.Stem(file)+"#^"+page.EntryID(entry)+"]]\n")
	default:
		other := pick(s, files...)
		above, below, hasTimeline := strings.Cut(s.pages[other], "## Timeline\n\n")
		if hasTimeline && other != file && !strings.Contains(below, entry) {
			s.quoted[page.EntryID(entry)] = true
			write("moves an entry to "+other, swap(entry, ""))
			if !strings.HasPrefix(below, "- ") {
				entry += "\n" // or a paragraph there would become a part of it
			}
			put(s, s.vault, other, above+"## Timeline\n\n"+entry+below)
		}
	}
	s.pages = contents(s, s.vault)
}

// ownerRenames also mends the links, as Obsidian does.
func (s *trial) ownerRenames(file, name string) {
	s.told = append(s.told, "the owner renames "+file+" to "+name)
	moveFile(s.T, s.vault, file, path.Dir(file)+"/"+name+".md", s.pages[file])
	links := regexp.MustCompile(`\[\[` + regexp.QuoteMeta(catalog.Stem(file)) + `([\]#|])`)
	for other, content := range contents(s, s.vault) {
		if mended := links.ReplaceAllString(content, "[["+name+"$1"); mended != content {
			put(s, s.vault, other, mended)
		}
	}
}

// ownerReverts puts back an earlier copy of a page, unless that would give two pages one alias.
func (s *trial) ownerReverts(file string) {
	earlier := pick(s, append(s.versions[file], s.pages[file])...)
	if !slices.Equal(page.Read(earlier).Meta().Aliases, page.Read(s.pages[file]).Meta().Aliases) {
		return
	}
	s.told = append(s.told, "git puts back on "+file+":\n"+earlier)
	showsNow := survey(fileSet{file: s.pages[file]}).shows
	for _, found := range token.FindAllString(earlier, -1) {
		if !showsNow[found] {
			s.restored[found] = true
			delete(s.undone, found)
		}
	}
	put(s, s.vault, file, earlier)
}
