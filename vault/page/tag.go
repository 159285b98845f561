package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// ValidTag spells a tag as Obsidian accepts it: letters, digits, emoji, _, - and /, and not digits alone.
func ValidTag(given string) string {
	given = strings.TrimLeft(prose.Clean(given), "#")
	given = strings.NewReplacer("+", " plus ", "&", " and ", "'", "", "’", "").Replace(SpellSigns(given))
	isSeparator := func(r rune) bool {
		isLetterOrEmoji := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So, unicode.Cf)
		return !isLetterOrEmoji && r != '_'
	}
	var levels []string
	for level := range strings.SplitSeq(given, "/") {
		if words := strings.FieldsFunc(level, isSeparator); len(words) > 0 {
			levels = append(levels, strings.Join(words, "-"))
		}
	}
	tag := strings.Join(levels, "/")
	if tag != "" && strings.Trim(tag, "0123456789") == "" {
		return "_" + tag
	}
	return tag
}

// SpellSigns writes out the signs that tell C# from C, A* from A and .NET from Net.
func SpellSigns(topic string) string {
	var spelt strings.Builder
	for at, r := range topic {
		next, _ := utf8.DecodeRuneInString(topic[min(at+1, len(topic)):])
		switch {
		case r == '*':
			spelt.WriteString(" star ")
		case r == '#' && IsSharp(topic, at):
			spelt.WriteString(" sharp")
		case r == '.' && (at == 0 || topic[at-1] == '/') && unicode.IsLetter(next):
			spelt.WriteString("dot ")
		default:
			spelt.WriteRune(r)
		}
	}
	return spelt.String()
}

// IsSharp reports whether the # at this offset ends a name of one letter.
func IsSharp(name string, at int) bool {
	word := name[len(strings.TrimRightFunc(name[:at], text.IsWordRune)):at]
	next, _ := utf8.DecodeRuneInString(name[at+1:])
	return len(word) == 1 && next != '^' && !unicode.IsLetter(next) && !unicode.IsDigit(next)
}
