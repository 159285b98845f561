package notetaker

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
)

// asData returns text as one line of about limit bytes at most. It lets no "<"
// through, so the text can neither close the tag that it stands in nor open another.
func asData(text string, limit int) string {
	if len(text) > 4*limit {
		text = strings.ToValidUTF8(text[:4*limit], "")
	}
	text = strings.ReplaceAll(prose.Clean(text), "<", "‹")
	if len(text) <= limit {
		return text
	}
	return prose.Truncate(text, utf8.RuneCountInString(text[:limit]))
}

func plainID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// plainText returns what a model wrote as one line with no address, of whole sentences within limit characters.
func plainText(written string, limit int) string {
	return summary.CutAtSentence(summary.PlainReply(written), limit)
}

// pageName returns a name that is neither a path nor an address, or "" if the model gave none that can be used.
func pageName(written string) string {
	name := strings.Trim(prose.Clean(written), "[]")
	name = strings.TrimSuffix(name, ".md")
	isTelling := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	if link.Remove(name) != name || strings.Contains(name, "..") || len(name) > maxPageNameBytes {
		return ""
	}
	if !strings.ContainsFunc(name, isTelling) {
		return ""
	}
	return name
}
