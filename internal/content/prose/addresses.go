package prose

import (
	"slices"
	"strings"
)

// WithoutAddresses drops the URLs that are written out in a text. Their parts are not its words.
func WithoutAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	isAddress := func(word string) bool { return strings.Contains(word, "://") }
	return strings.Join(slices.DeleteFunc(strings.Fields(text), isAddress), " ")
}
