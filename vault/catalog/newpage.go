package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Placement is where the notes for a name go.
type Placement struct {
	Path   string
	Alias  string // the name, when the file of a new page cannot have it
	Remark string // about the choice of page
}

// Place returns the page for a name, which may be a new one.
func (ix *Index) Place(name string) (placed Placement, err error) {
	if name == "" {
		return placed, errors.New("no page is named; give the name of a page")
	}
	if candidates := ix.lookupLoosely(name); len(candidates) > 0 {
		placed.Path, err = ix.settle(name, candidates)
		return placed, err
	}
	topic, safe, err := ix.Spell(name)
	if err != nil {
		return placed, err
	}

	isPath := strings.Contains(name, "/")
	if safe == topic {
		candidates := ix.byPathEnd(ix.Folders.NewPages() + "/" + safe)
		if len(candidates) == 0 && !isPath {
			candidates = ix.byPathEnd(safe)
		}
		if len(candidates) > 0 {
			placed.Path, err = ix.settle(name, candidates)
			return placed, err
		}
		if others := ix.lookup(safe); isPath && len(others) > 0 {
			placed.Remark = fmt.Sprintf("%q is also the name of %s; give the path to say which page is meant",
				safe, others[0])
		}
	} else {
		// A page that only has the safe spelling is never joined: "int" is not "int[]".
		placed.Alias = topic
		taken := safe
		for n := 2; len(ix.lookup(safe)) > 0; n++ {
			safe = fmt.Sprintf("%s (%d)", taken, n)
			placed.Remark = fmt.Sprintf("%q has a page of its own, as %q is another page's name; "+
				"use that name if the topic is the same", topic, taken)
		}
	}
	file := ix.Folders.NewPages() + "/" + safe + ".md"
	ix.Register(file, placed.Alias)
	placed.Path, err = ix.choose(name, []string{file})
	return placed, err
}

// Spell returns the topic that a name stands for, as inert text, and how a file can spell it.
func (ix *Index) Spell(name string) (topic, safe string, err error) {
	topic, err = ix.topicOf(name)
	if err != nil {
		return "", "", err
	}
	safe, err = FileStem(topic)
	if safe != topic {
		topic = strings.TrimSpace(page.Inert(topic))
	}
	return topic, safe, err
}

// aliasFor returns the alias that a page started under name would get, or else name.
func (ix *Index) aliasFor(name string) string {
	if topic, safe, err := ix.Spell(name); err == nil && safe != topic {
		return topic
	}
	return name
}

// IsTrueName reports whether a page has an alias because its file cannot have that name.
func IsTrueName(file, alias string) bool {
	safe, err := FileStem(strings.ReplaceAll(alias, `\<`, "<"))
	return err == nil && safe != alias && strings.HasPrefix(Stem(file), safe)
}

// topicOf returns the name for a new page without the folder and extension that all new pages get.
func (ix *Index) topicOf(name string) (string, error) {
	folder, base := path.Split(name)
	newPageFolders := []string{"", "rss/", "pages/rss/", text.Fold(ix.Folders.NewPages()) + "/"}
	switch {
	case slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), ".."):
		return "", fmt.Errorf(`the page name %q holds ".."; name a page inside the vault`, name)
	case slices.Contains(newPageFolders, text.Fold(folder)):
		name = base
	case ix.Folders.IsAgentPage(name) || path.IsAbs(name):
		return "", fmt.Errorf("no page is at %q, and new pages go flat under %s/; give a name without a folder",
			name, ix.Folders.NewPages())
	}
	return prose.Clean(TrimExtension(name)), nil
}

// FileStem spells a topic so that it works inside [[ ]] and on every system a vault is synced to.
func FileStem(topic string) (string, error) {
	name := prose.Clean(strings.Map(fileRune, page.SpellSigns(topic)))
	name = strings.ReplaceAll(name, "%%", "% %") // which would start a comment inside a link
	name = strings.TrimRight(strings.TrimLeft(name, ". -"), ". ")
	start, _, _ := strings.Cut(name, ".")
	if isWindowsDevice(strings.ToUpper(start)) {
		name = start + "_" + name[len(start):]
	}
	if isInstructions(strings.ToUpper(name)) {
		name += " (topic)"
	}
	isTelling := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }
	switch {
	case len(name) > maxNameBytes:
		return "", fmt.Errorf("the page name %q is longer than %d bytes; name the page for its topic",
			prose.Truncate(topic, 40), maxNameBytes)
	case !strings.ContainsFunc(name, isTelling):
		return "", fmt.Errorf("the page name %q has no letter or digit; name the page for its topic", topic)
	}
	return name, nil
}

func fileRune(r rune) rune {
	switch {
	case r == '/' || r == '\\':
		return '-'
	case strings.ContainsRune(`:?#^[]|"<>`, r) || r == '`':
		return ' '
	}
	return r
}

func isWindowsDevice(name string) bool {
	if len(name) == 4 && name[3] >= '1' && name[3] <= '9' {
		return name[:3] == "COM" || name[:3] == "LPT"
	}
	return name == "CON" || name == "PRN" || name == "AUX" || name == "NUL"
}

// isInstructions reports whether agent hosts obey a file with this stem, in whatever folder it lies.
func isInstructions(stem string) bool {
	return slices.Contains([]string{"AGENTS", "AGENTS.OVERRIDE", "CLAUDE", "CLAUDE.LOCAL", "GEMINI", "SKILL"}, stem)
}
