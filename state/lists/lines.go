package lists

import "strings"

// lines is the text of a list. Each line keeps its own end, so that an edit changes no other.
type lines []string

func splitLines(text string) lines {
	var split lines
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		split = append(split, text[:end])
		text = text[end:]
	}
	return split
}

// close gives the last line an end if it has none, and returns the end that a new line is to have.
func (l lines) close() (newline string) {
	newline = "\n"
	if len(l) == 0 {
		return newline
	}
	if strings.HasSuffix(l[0], "\r\n") {
		newline = "\r\n"
	}
	if last := l[len(l)-1]; withoutEnd(last) == last {
		l[len(l)-1] += newline
	}
	return newline
}

func withoutEnd(line string) string { return strings.TrimRight(line, "\r\n") }

// String is the text of the file.
func (l lines) String() string { return strings.Join(l, "") }
