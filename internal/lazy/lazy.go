// Package lazy builds patterns and word lists when they are first used, so that they cost nothing at start-up.
package lazy

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Regexp returns a function that gives the compiled expression.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// WordSet returns a function that reports whether a word is in a list, whose words white space separates.
func WordSet(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool { return sets.Of(strings.Fields(list)) })
	return func(word string) bool { return set()[word] }
}
