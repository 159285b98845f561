package vault

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	agentFolder   = "agent"
	newPageFolder = "agent/pages/rss"
	maxNameBytes  = 200
)

// bareName returns the page that a caller means by "Page", "[[Page]]" or "[[Page|label]]".
func bareName(name string) string {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "[[") && strings.HasSuffix(name, "]]") {
		name, _, _ = strings.Cut(name[2:len(name)-2], "|")
	}
	return strings.TrimPrefix(strings.TrimSpace(name), "./")
}

// byName returns the pages with this path or, failing that, whose path ends this way.
func (ix *index) byName(name string) []string {
	if pages := ix.byPathEnd(name); len(pages) > 0 || trimExtension(name) == name {
		return pages
	}
	return ix.byPathEnd(trimExtension(name))
}

func (ix *index) byPathEnd(name string) []string {
	folded := prose.Fold(name)
	var whole, ending []string
	for _, page := range ix.byStem[prose.Fold(path.Base(name))] {
		switch candidate := trimExtension(page); {
		case candidate == name: // tells apart two files that differ only in case
			return []string{page}
		case !strings.Contains(name, "/") && strings.Contains(page, "/"):
			ending = append(ending, page)
		case prose.Fold(candidate) == strings.TrimPrefix(folded, "/"):
			whole = append(whole, page)
		case strings.HasSuffix(prose.Fold(candidate), "/"+folded):
			ending = append(ending, page)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return ending
}

// lookup returns the pages that each name may mean. It opens pages, for their
// aliases, only when some name is no file's.
func (ix *index) lookup(names ...string) map[string][]string {
	found := map[string][]string{}
	var unknown []string
	for _, name := range names {
		if found[name] = ix.byName(name); len(found[name]) == 0 {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		owners := ix.aliasOwners(unknown)
		for _, name := range unknown {
			found[name] = owners[nameKey(name)]
		}
	}
	return found
}

func nameKey(name string) string { return prose.Fold(prose.Clean(name)) }

// aliasOwners maps the keys of at least these names to the pages that have them as an alias.
func (ix *index) aliasOwners(names []string) map[string][]string {
	type claim struct{ alias, page string }
	mayHoldName := aliasFilter(names)
	claims := eachPage(ix, headOnly, func(page string, content parts) (claims []claim) {
		if field := content.fields(aliasKeys...); field != "" && mayHoldName(field) {
			for _, alias := range readMeta(field).aliases() {
				claims = append(claims, claim{nameKey(alias), page})
			}
		}
		return claims
	})
	owners := map[string][]string{}
	for _, c := range claims {
		owners[c.alias] = append(owners[c.alias], c.page)
	}
	return owners
}

// aliasFilter spares the YAML parser the fields that lack some word of every name.
func aliasFilter(names []string) func(field string) bool {
	const slowerThanParsing = 200
	words := make([][]string, len(names))
	for i, name := range names {
		words[i] = slices.Collect(prose.Tokens(name))
	}
	return func(field string) bool {
		if len(names) > slowerThanParsing || strings.Contains(field, `\`) { // an escape can spell anything
			return true
		}
		field = prose.Fold(field)
		return slices.ContainsFunc(words, func(name []string) bool {
			return !slices.ContainsFunc(name, func(word string) bool { return !strings.Contains(field, word) })
		})
	}
}

// choose returns the one file behind the candidates for name.
func (ix *index) choose(name string, candidates []string) (string, error) {
	var pages []string
	for _, candidate := range candidates {
		page, err := ix.follow(candidate)
		if err != nil {
			return "", err
		}
		if trimExtension(page) == page || strings.Contains("/"+page, "/.") {
			return "", fmt.Errorf("%s leads to %s, which is not a page; use another name", candidate, page)
		}
		pages = append(pages, page)
	}
	slices.Sort(pages)
	if pages = slices.Compact(pages); len(pages) == 1 {
		return pages[0], nil
	}
	const shown = 10
	if len(pages) > shown {
		pages = append(pages[:shown], fmt.Sprintf("and %d more", len(pages)-shown))
	}
	return "", fmt.Errorf("%q names several pages; give one of these paths: %s", name, strings.Join(pages, ", "))
}

// topicOf returns the name for a new page without the folder and extension that all new pages get.
func topicOf(name string) (string, error) {
	folder, base := path.Split(name)
	switch {
	case slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), ".."):
		return "", fmt.Errorf(`the page name %q holds ".."; name a page inside the vault`, name)
	case slices.Contains([]string{"", "rss/", "pages/rss/", newPageFolder + "/"}, prose.Fold(folder)):
		name = base
	case isUnder(name, agentFolder) || path.IsAbs(name):
		return "", fmt.Errorf("no page is at %q, and new pages go flat under %s/; give a name without a folder", name, newPageFolder)
	}
	return prose.Clean(trimExtension(name)), nil
}

// fileStem spells a topic so that it works inside [[ ]] and on every system a vault is synced to.
func fileStem(topic string) (string, error) {
	words := strings.Fields(topic)
	for i, word := range words {
		if len(word) == 2 && word[1] == '#' { // C# is not C
			words[i] = word[:1] + " sharp"
		}
	}
	name := strings.Trim(prose.Clean(strings.Map(fileRune, strings.Join(words, " "))), ". -")
	if device, _, _ := strings.Cut(name, "."); isWindowsDevice(strings.ToUpper(device)) {
		name = device + "_" + name[len(device):]
	}
	switch {
	case len(name) > maxNameBytes:
		return "", fmt.Errorf("the page name %q is longer than %d bytes; name the page for its topic", prose.Truncate(topic, 40), maxNameBytes)
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }):
		return "", fmt.Errorf("the page name %q has no letter or digit; name the page for its topic", topic)
	}
	return name, nil
}

func fileRune(r rune) rune {
	switch {
	case r == '/' || r == '\\':
		return '-'
	case strings.ContainsRune(`:?#^[]|*"<>`, r):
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
