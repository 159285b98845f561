package notetaker

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
)

// placeholders are what models write in a field that they mean to leave empty.
var placeholders = []string{
	"n/a", "na", "none", "null", "nil", "empty", "unknown", "unchanged", "no change", "no changes", "no update",
	"same", "not applicable", "tbd", "skip", "no page", "无", "暂无",
}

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

// abridged is asData for a report, of which it also keeps the ending.
func abridged(text string, limit int) string {
	if len(text) > limit {
		opening, ending, _ := summary.Abridge(text, limit*utf8.RuneCountInString(text)/len(text))
		text = opening + " […] " + ending
	}
	return asData(text, 2*limit)
}

// labelled returns a line that lists the first of some values, or "" if there are none.
func labelled(label string, values []string, limit int) string {
	if len(values) == 0 {
		return ""
	}
	return label + ": " + asData(strings.Join(values, "; "), limit) + "\n"
}

func plainID(id string) string { return strings.ToLower(strings.Trim(id, " ^[]")) }

func plainIDs(ids []string) []string {
	plain := make([]string, len(ids))
	for i, id := range ids {
		plain[i] = plainID(id)
	}
	return plain
}

// saysNothing reports whether a field is empty, or has a placeholder.
func saysNothing(written string) bool {
	isFiller := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	written = strings.ToLower(strings.TrimFunc(written, isFiller))
	return written == "" || slices.Contains(placeholders, written)
}

// plainText returns what a model wrote as one line. An address stays only if a
// source has it, as it may be what the news is about.
func plainText(written string, sources []verify.CitedText) string {
	if saysNothing(written) {
		return ""
	}
	var kept []string // pairs of a stand-in and its address
	written = link.ReplaceIn(written, func(address string) string {
		if !slices.ContainsFunc(sources, func(s verify.CitedText) bool { return strings.Contains(s.Text, address) }) {
			return address
		}
		standIn := fmt.Sprintf("KeptAddress%dEnd", len(kept))
		kept = append(kept, standIn, address)
		return standIn
	})
	return strings.NewReplacer(kept...).Replace(summary.PlainReply(written))
}

// pageName returns a name that is neither a path nor an address, or "" if the model gave none that can be used.
func pageName(written string) string {
	name := strings.Trim(prose.Clean(written), "[]")
	name = strings.TrimSuffix(name, ".md")
	if saysNothing(name) || link.Remove(name) != name || strings.Contains(name, "..") || len(name) > maxPageNameBytes {
		return ""
	}
	return name
}
