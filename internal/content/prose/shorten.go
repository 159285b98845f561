package prose

import (
	"fmt"
	"strings"
)

// MaxHTML is the most HTML that is read of one item, in bytes. A long novel has about half as much.
const MaxHTML = 2 << 20

// Shorten brings a fragment within MaxHTML, and reports whether that cost any
// text. Embedded files go first, since they are what makes most such items large.
func Shorten(fragment string) (shortened string, cut bool) {
	if len(fragment) <= MaxHTML {
		return fragment, false
	}
	fragment = withoutEmbeddedFiles(fragment)
	if len(fragment) <= MaxHTML {
		return fragment, false
	}
	notice := fmt.Sprintf(" (The rest is left out: the text passes the limit of %d MB for one item.)", MaxHTML>>20)
	kept := strings.ToValidUTF8(fragment[:MaxHTML-len(notice)], "")
	if open := strings.LastIndexByte(kept, '<'); open > strings.LastIndexByte(kept, '>') && open > len(kept)/2 {
		kept = kept[:open] // half a tag would swallow the notice
	}
	return kept + notice, true
}

// withoutEmbeddedFiles empties the data: addresses in a fragment.
func withoutEmbeddedFiles(fragment string) string {
	const marker = ";base64,"
	before, rest, found := strings.Cut(fragment, marker)
	if !found {
		return fragment
	}
	var out strings.Builder
	out.WriteString(before)
	for part := range strings.SplitSeq(rest, marker) {
		out.WriteString(marker)
		out.WriteString(part[max(0, strings.IndexAny(part, `"') <>`)):])
	}
	return out.String()
}
