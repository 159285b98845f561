package catalog

import (
	"slices"
	"strings"
)

// CompanionSuffix makes the name of a new companion from that of the owner's page.
const CompanionSuffix = " news"

// Companions maps the owner's pages to the pages that take the notes on their topics. A companion has
// a name or an alias of the owner's page, alone or with a word such as "news". Likeness is never enough.
func (ix *Index) Companions() map[string]string {
	var owners []*Description
	ours := nameIndex{}
	for _, d := range ix.Describe() {
		if !d.isWritable {
			owners = append(owners, d)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	for _, d := range ix.Describe() {
		if !d.isWritable || !d.isTopic {
			continue
		}
		for i, key := range d.Squeezed {
			named := d.named(i)
			ours.add(key, named)
			if at := strings.LastIndexByte(named.name, ' '); at > 0 && isNewsWord(strings.ToLower(named.name[at+1:])) {
				named.name = named.name[:at]
				ours.add(squeeze(named.name), named)
			}
		}
	}

	companions := map[string]string{}
	for _, d := range owners {
		for _, name := range d.Names() {
			if found := ours.variants(name); len(found) > 0 {
				companions[d.Path] = slices.Min(found)
				break
			}
		}
	}
	return companions
}
