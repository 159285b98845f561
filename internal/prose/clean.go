// Package prose turns untrusted bytes and HTML into plain text, and plain text
// into Markdown that reads back as the same text. It knows nothing of feeds.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean returns text as one line of valid UTF-8: white space collapsed, and
// characters that a reader cannot see removed.
func Clean(text string) string {
	if isCleanASCII(text) {
		return text
	}
	var line lineBuilder
	line.write(text)
	return line.String()
}

func isCleanASCII(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// IsInvisible reports whether r can hide or reorder text. Joiners are not
// counted: Persian, Indic scripts and emoji need them.
func IsInvisible(r rune) bool {
	switch {
	case r < 0xAD:
		return r < ' ' && r != '\n' && r != '\t' || r >= 0x7F && r <= 0x9F
	case r == 0x200C || r == 0x200D:
		return false
	case r >= 0xE0000 && r <= 0xE0FFF, r == 0xFFFE, r == 0xFFFF:
		return true
	}
	return unicode.Is(unicode.Cf, r)
}

// lineBuilder collects text the way Clean returns it.
type lineBuilder struct {
	strings.Builder
	runes    int
	spaceDue bool
}

func (b *lineBuilder) write(text string) {
	b.Grow(len(text))
	for i := 0; i < len(text); {
		end := i
		for end < len(text) && text[end] > ' ' && text[end] < 0x7F {
			end++
		}
		if end > i {
			b.writeVisible(text[i:end], end-i)
			i = end
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case unicode.IsSpace(r):
			b.spaceDue = true
		case r == utf8.RuneError:
			b.writeVisible("\uFFFD", 1)
		case !IsInvisible(r):
			b.writeVisible(text[i:i+size], 1)
		}
		i += size
	}
}

func (b *lineBuilder) writeVisible(text string, runes int) {
	if b.spaceDue && b.Len() > 0 {
		b.WriteByte(' ')
		b.runes++
	}
	b.spaceDue = false
	b.WriteString(text)
	b.runes += runes
}

// Truncate returns at most limit characters of text, the closing "…" included.
// It cuts between words when that costs little.
func Truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, cut := 0, 0
	for i := range text {
		if count == limit-1 {
			cut = i
		}
		if count++; count > limit {
			if space := strings.LastIndexByte(text[:cut+1], ' '); space > 0 && cut-space < 24 {
				cut = space
			}
			return text[:cut] + "…"
		}
	}
	return text
}
