package digest

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// disguises reports whether a link's label names a site other than the one it
// leads to, as "Log in at bank.com" might. Such a link has its address spelled out.
func disguises(label, url string) bool {
	if strings.Contains(label, "://") {
		return true
	}
	isSeparator := func(r rune) bool { return r != '.' && r != '-' && !text.IsWordRune(r) }
	for word := range strings.FieldsFuncSeq(text.Fold(label), isSeparator) {
		word = strings.Trim(word, ".-")
		if isSiteName(word) && link.DomainOf("https://"+word) != link.DomainOf(url) {
			return true
		}
	}
	return false
}

// isSiteName tells "bank.com" from "node.js" and "v1.2".
func isSiteName(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	if dot < 0 {
		return false
	}
	_, isRealSuffix := publicsuffix.PublicSuffix(word[dot+1:])
	return isRealSuffix || strings.HasPrefix(word, "www.")
}
