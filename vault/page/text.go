package page

import (
	"slices"
	"strings"
)

const (
	byteOrderMark = "\uFEFF"
	fence         = "---"
	whiteSpace    = " \t\r\n"
)

// layout is the text of a page and where its frontmatter lies.
type layout struct {
	text                 string
	frontStart, frontEnd int // the YAML between the fences; both 0 when there is none
	bodyStart            int
}

func (l layout) hasFront() bool { return l.frontStart > 0 }

// Text returns the whole page as of the last Flush.
func (l layout) Text() string { return l.text }

// Front returns the YAML between the fences.
func (l layout) Front() string { return l.text[l.frontStart:l.frontEnd] }

// Body returns all that is below the frontmatter.
func (l layout) Body() string { return l.text[l.bodyStart:] }

// split finds the frontmatter. With an error it returns a page that is all body.
func split(text string) (layout, error) {
	start := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	plain := layout{text: text, bodyStart: start}
	frontStart := lineEnd(text, start)
	switch trimEnd(text[start:frontStart]) {
	case fence:
	case "+++", "---toml":
		return plain, LineError{1, "the frontmatter is TOML; rewrite it as YAML between --- lines"}
	case ";;;", "---json", "---yaml":
		return plain, LineError{1, "the frontmatter has an unusual fence; rewrite it as YAML between --- lines"}
	default:
		return plain, nil
	}
	for at := frontStart; at < len(text); {
		end := lineEnd(text, at)
		if text[at] == '-' && trimEnd(text[at:end]) == fence {
			return layout{text, frontStart, at, end}, nil
		}
		at = end
	}
	return plain, LineError{1, "the frontmatter is not closed; end it with a --- line"}
}

// cutFields cuts the lines of some top-level keys out of frontmatter. Parsing
// only those is several times faster, and works when another key is broken.
func cutFields(front string, keys ...string) (fields, rest string) {
	var cut, left strings.Builder
	wanted := false
	for line := range strings.Lines(front) {
		if strings.IndexByte(" \t\r\n-#]", line[0]) < 0 {
			key, _, _ := strings.Cut(line, ":")
			wanted = slices.Contains(keys, strings.Trim(key, `"' `))
		}
		if wanted && line[0] != '#' {
			cut.WriteString(line)
		} else {
			left.WriteString(line)
		}
	}
	return cut.String(), left.String()
}

// lineStart returns the offset of the line that holds offset.
func lineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

// lineEnd returns the offset of the line after the one that holds offset.
func lineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(text)
}

func trimEnd(text string) string { return strings.TrimRight(text, whiteSpace) }

func isBlank(text string) bool { return trimEnd(text) == "" }

// lineFrom returns the rest of the line from offset on, with its line break.
func lineFrom(text string, offset int) string { return text[offset:lineEnd(text, offset)] }

// lineAbove returns the line that ends at offset, or "" at the top.
func lineAbove(text string, offset int) string {
	return text[lineStart(text, max(offset-1, 0)):offset]
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func missingNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return ""
	}
	return "\n"
}
