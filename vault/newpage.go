package vault

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// place returns the page for an addition, which may be a new one, and gives it the alias and remark that go with that.
func (ix *index) place(a *addition) (string, error) {
	if a.name == "" {
		return "", errors.New("no page is named; give the name of a page")
	}
	if candidates := ix.lookupLoosely(a.name); len(candidates) > 0 {
		return ix.settle(a.name, candidates)
	}
	topic, err := ix.topicOf(a.name)
	if err != nil {
		return "", err
	}
	safe, err := fileStem(topic)
	if err != nil {
		return "", err
	}
	if safe != topic {
		return ix.choose(a.name, []string{ix.placeRespelt(topic, safe, a)})
	}

	page := ix.vault.newPageFolder() + "/" + safe + ".md"
	isPath := strings.Contains(a.name, "/")
	candidates := ix.byPathEnd(trimExtension(page))
	if len(candidates) == 0 && !isPath {
		candidates = ix.byPathEnd(safe)
	}
	if len(candidates) > 0 {
		return ix.settle(a.name, candidates)
	}
	if others := ix.lookup(safe); isPath && len(others) > 0 {
		a.remark = fmt.Sprintf("%q is also the name of %s; give the path to say which page is meant", safe, others[0])
	}
	ix.register(page, "")
	return ix.choose(a.name, []string{page})
}

// placeRespelt never joins a page that only has the safe spelling: "int" is not "int[]".
func (ix *index) placeRespelt(topic, safe string, a *addition) string {
	free := safe
	for n := 2; len(ix.lookup(free)) > 0; n++ {
		free = fmt.Sprintf("%s (%d)", safe, n)
		a.remark = fmt.Sprintf("%q has a page of its own, as %q is another page's name; "+
			"use that name if the topic is the same", topic, safe)
	}
	page := ix.vault.newPageFolder() + "/" + free + ".md"
	ix.register(page, topic)
	a.alias = topic
	return page
}

// aliasFor returns the alias that a page started under name would get, or else name.
func (ix *index) aliasFor(name string) string {
	if topic, err := ix.topicOf(name); err == nil {
		if safe, err := fileStem(topic); err == nil && safe != topic {
			return topic
		}
	}
	return name
}

// topicOf returns the name for a new page without the folder and extension that all new pages get.
func (ix *index) topicOf(name string) (string, error) {
	folder, base := path.Split(name)
	newPageFolders := []string{"", "rss/", "pages/rss/", text.Fold(ix.vault.newPageFolder()) + "/"}
	switch {
	case slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), ".."):
		return "", fmt.Errorf(`the page name %q holds ".."; name a page inside the vault`, name)
	case slices.Contains(newPageFolders, text.Fold(folder)):
		name = base
	case ix.vault.IsAgentPage(name) || path.IsAbs(name):
		return "", fmt.Errorf("no page is at %q, and new pages go flat under %s/; give a name without a folder",
			name, ix.vault.newPageFolder())
	}
	return prose.Clean(trimExtension(name)), nil
}

// fileStem spells a topic so that it works inside [[ ]] and on every system a vault is synced to.
func fileStem(topic string) (string, error) {
	name := prose.Clean(strings.Map(fileRune, spellSigns(topic)))
	name = strings.TrimRight(strings.TrimLeft(name, ". -"), ". ")
	if device, _, _ := strings.Cut(name, "."); isWindowsDevice(strings.ToUpper(device)) {
		name = device + "_" + name[len(device):]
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

// spellSigns writes out the signs that tell C# from C, A* from A and .NET from Net.
func spellSigns(topic string) string {
	var spelt strings.Builder
	for at, r := range topic {
		next, _ := utf8.DecodeRuneInString(topic[min(at+1, len(topic)):])
		switch {
		case r == '*':
			spelt.WriteString(" star ")
		case r == '#' && isSharp(topic, at):
			spelt.WriteString(" sharp")
		case r == '.' && (at == 0 || topic[at-1] == '/') && unicode.IsLetter(next):
			spelt.WriteString("dot ")
		default:
			spelt.WriteRune(r)
		}
	}
	return spelt.String()
}

// isSharp reports whether the # at this offset ends a name of one letter.
func isSharp(name string, at int) bool {
	word := name[len(strings.TrimRightFunc(name[:at], text.IsWordRune)):at]
	next, _ := utf8.DecodeRuneInString(name[at+1:])
	return len(word) == 1 && next != '^' && !unicode.IsLetter(next) && !unicode.IsDigit(next)
}

func fileRune(r rune) rune {
	switch {
	case r == '/' || r == '\\':
		return '-'
	case strings.ContainsRune(`:?#^[]|"<>`, r):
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
