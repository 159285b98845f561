package vault

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// tidyNote returns a note as whole lines that cannot disturb what follows them:
// blocks left open are closed, and a Sources heading is moved down a level.
func tidyNote(note string) (string, error) {
	if !isText(note) {
		return "", errors.New("the note is not UTF-8 text; save it as UTF-8")
	}
	if len(note) > MaxPageSize {
		return "", fmt.Errorf("the note is %w", errTooLarge)
	}
	note = strings.ReplaceAll(strings.TrimLeft(note, byteOrderMark), "\r\n", "\n")
	note = trimEnd(strings.ReplaceAll(note, "\r", "\n"))
	if note == "" {
		return "", nil
	}
	if err := checkComplexity(note); err != nil {
		return "", fmt.Errorf("in the note, %w", err)
	}
	indented := strings.TrimLeft(note, " \t\n")
	if opensWithFrontmatter(indented) {
		return "", errors.New("the note starts with frontmatter; give only the prose, and pass tags and summary on their own")
	}
	note = demoteSources(note[lineStart(note, len(note)-len(indented)):] + "\n")
	return note + closer(note), nil
}

func demoteSources(note string) string {
	for block := outline(note).LastChild(); block != nil; block = block.PreviousSibling() {
		if isSourcesHeading(note, block) {
			note = note[:blockStart(note, block)] + "### " + note[block.(*ast.Heading).Lines().At(0).Start:]
		}
	}
	return note
}

// addNote puts a tidy note above the Sources section, unless the page has it already.
func (d *document) addNote(note string) error {
	if note == "" || hasParagraphs(d.body(), note) {
		return nil
	}
	if content, err := split(note); err != nil || content.hasFront() {
		d.ensureFront() // or the note's first line could open a block of frontmatter
	}
	sources, hadSources := findSources(d.body())
	at := len(d.body())
	if hadSources {
		at = sources.start
	}
	below := len(d.body()) - at
	edit := d.newBlock(at, note)
	if d.apply(func(edited document) bool {
		moved, hasSources := findSources(edited.body())
		return hasSources == hadSources && (!hasSources || len(edited.body())-moved.start == below) &&
			hasParagraphs(edited.body(), note)
	}, edit) {
		return nil
	}
	return lineError{lineAt(d.text, edit.at), "the note would change how the text around it reads; remove its indentation"}
}

// hasParagraphs reports whether note stands in body on its own, and not as part of a longer paragraph.
func hasParagraphs(body, note string) bool {
	body, note = "\n"+trimLines(body), "\n"+trimLines(note)
	standsApart := func(line string) bool { return trimEnd(line) == "" || line[0] == '#' }
	for at := range occurrences(body, note) {
		end := at + len(note)
		if standsApart(body[lineStart(body, at):at]) && standsApart(body[end:lineEnd(body, end)]) {
			return true
		}
	}
	return false
}

// trimLines undoes what editors do to the ends of lines.
func trimLines(text string) string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(trimEnd(line))
		trimmed.WriteByte('\n')
	}
	return trimmed.String()
}
