package prose

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// Escape returns text as one line of Markdown that renders as that text, in
// CommonMark and in note apps: no link, image, HTML, tag, comment, maths or
// template comes alive. Backslashes cost tokens, so harmless marks stay bare.
func Escape(text string) string {
	text = Clean(text)
	var out strings.Builder
	out.Grow(len(text) + 8)
	dollarsPair := strings.Count(text, "$") > 1
	tildesPair := strings.Count(text, "~") > 1
	for i := range len(text) {
		c := text[i]
		if c == '<' && EndsInAddress(text[:i]) {
			out.WriteByte(' ')
		}
		if (c == '$' && dollarsPair) || (c == '~' && (tildesPair || i == 0)) || isLive(text[:i], c, text[i+1:]) {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

// EscapeUnlinked is Escape for a text that stands among our own links. An address in it stays whole, and is no link.
func EscapeUnlinked(text string) string {
	return strings.NewReplacer("http://", `http\://`, "https://", `https\://`, "www.", `www\.`).Replace(Escape(text))
}

// isLive reports whether c, between before and after, could be read as syntax.
func isLive(before string, c byte, after string) bool {
	switch c {
	case '\\', '[', ']', '<', '`', '*':
		return true
	case '_':
		return !endsInWord(before) || !startsWithWord(after)
	case '#':
		return !endsInWord(before) || (startsWithWord(after) && !strings.Contains(lastWord(before), "://"))
	case '&':
		name, _, closed := strings.Cut(after[:min(len(after), 34)], ";")
		return closed && name != "" && !strings.Contains(name, " ")
	case '>', '-', '+', '|':
		return before == ""
	case '=':
		return before == "" || strings.HasSuffix(before, "=")
	case '.', ')':
		followsNumber := before != "" && len(before) <= 9 && strings.Trim(before, "0123456789") == ""
		return followsNumber && (after == "" || after[0] == ' ') // as a numbered list does
	case '{':
		return strings.HasSuffix(before, "{")
	case '%':
		return before != "" && strings.IndexByte("%{<", before[len(before)-1]) >= 0
	case '^':
		return before == "" || strings.HasSuffix(before, " ")
	case ':':
		// "key:: value" is a Dataview field, and some apps link any bare scheme.
		return strings.HasSuffix(before, ":") ||
			(strings.HasPrefix(after, "//") && !strings.HasSuffix(strings.TrimSuffix(before, "s"), "http"))
	case '!':
		return after == "" && before == "" // alone, it would turn a link that follows into an image
	}
	return false
}

// EndsInAddress reports whether the last word of a text is one that apps make a link of. Such a link runs
// up to a "<", and would take in a backslash before it, so only a space keeps that from starting HTML.
func EndsInAddress(text string) bool {
	const longest = 512 // a longer word is not searched, and may be one
	word := text[max(0, len(text)-longest):]
	word = word[strings.LastIndexAny(word, " \t\n")+1:]
	return len(word) == longest || strings.Contains(word, "://") || strings.Contains(strings.ToLower(word), "www.")
}

func lastWord(text string) string {
	text = text[max(0, len(text)-512):]
	return text[strings.LastIndexByte(text, ' ')+1:]
}

func endsInWord(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return isLetterOrDigit(r)
}

func startsWithWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isLetterOrDigit(r)
}

// URL returns an http(s) URL that is safe to write bare in Markdown, and "" for any other.
func URL(raw string) string { return encodeURL(raw, "") }

// Link returns a Markdown link, or only the escaped text when the URL is not http(s).
func Link(text, raw string) string {
	target := encodeURL(raw, "()")
	if target == "" {
		return Escape(text)
	}
	return "[" + Escape(text) + "](" + target + ")"
}

func encodeURL(raw, also string) string {
	if !link.IsHTTP(raw) {
		return ""
	}
	// Most addresses need nothing, and a triage looks thousands up.
	mayNeedCare := func(r rune) bool { return r <= ' ' || r > '~' }
	if !strings.ContainsFunc(raw, mayNeedCare) && !strings.ContainsAny(raw, unsafeInURL+also) {
		return raw
	}
	var out strings.Builder
	path := len("https://") + strings.IndexAny(raw[min(len(raw), len("https://")):]+"/", "/?#")
	for i, r := range raw {
		inIPv6Host := i < path && (r == '[' || r == ']') && strings.Contains(raw, "://[")
		unsafe := strings.ContainsRune(unsafeInURL, r) || strings.ContainsRune(also, r)
		if (unsafe && !inIPv6Host) || unicode.IsSpace(r) || IsInvisible(r) || r == utf8.RuneError {
			_, size := utf8.DecodeRuneInString(raw[i:])
			for _, c := range []byte(raw[i : i+size]) {
				fmt.Fprintf(&out, "%%%02X", c)
			}
			continue
		}
		out.WriteRune(r)
	}
	return out.String()
}

// unsafeInURL could end a link, or begin markup inside it.
const unsafeInURL = "<>[]`\"\\{}|^"
