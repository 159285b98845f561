package skill

import (
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// maxWarnings keeps a bad day from filling the agent's context.
const maxWarnings = 5

// Warner tells the user of something that went wrong and did not stop the operation.
type Warner func(string)

// Printf gives a formatted warning.
func (warn Warner) Printf(format string, args ...any) { warn(fmt.Sprintf(format, args...)) }

// Some gives the first few warnings, and counts the rest as so many of noun.
func (warn Warner) Some(warnings []string, noun string) {
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		warn(warning)
	}
	if rest := len(warnings) - maxWarnings; rest > 0 {
		warn.Printf("and %s like these", prose.Count(rest, noun))
	}
}
