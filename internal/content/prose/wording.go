package prose

import (
	"fmt"
	"strings"
)

// Count returns "1 item" or "2 items".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some joins up to limit names, and counts the rest.
func Some(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s (+%d)", strings.Join(names[:limit], ", "), len(names)-limit)
}

// NameAndURL returns "name (url)" as Markdown, or only the name when the URL is not http(s).
func NameAndURL(name, raw string) string {
	if target := URL(raw); target != "" {
		return Escape(name) + " (" + target + ")"
	}
	return Escape(name)
}
