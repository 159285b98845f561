package vault

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// tidyNote returns a note as whole lines that cannot disturb what follows them: blocks
// left open are closed, and a heading that would start one of our sections is moved down a level.
func tidyNote(note string) (string, error) {
	if !isText(note) {
		return "", errors.New("the note is not UTF-8 text; save it as UTF-8")
	}
	if len(note) > MaxPageSize {
		return "", fmt.Errorf("the note is %w", errTooLarge)
	}
	note = withLF(strings.TrimLeft(note, byteOrderMark))
	note = trimEnd(strings.ReplaceAll(note, "\r", "\n"))
	if note == "" {
		return "", nil
	}
	if err := checkComplexity(note); err != nil {
		return "", fmt.Errorf("in the note, %w", err)
	}
	unindented := strings.TrimLeft(note, " \t\n")
	if opensWithFrontmatter(unindented) {
		return "", errors.New("the note starts with frontmatter; give its tags and summary on their own")
	}
	note = note[lineStart(note, len(note)-len(unindented)):] + "\n"
	note = demoteHeadings(note, func(heading *ast.Heading) bool {
		return slices.ContainsFunc(sectionOrder(), func(name string) bool { return isHeadingOf(name, note, heading) })
	})
	return note + closer(note), nil
}

// tidyNow is tidyNote for the text of the Now section, which a heading of its own must not end.
func tidyNow(now string) (string, error) {
	now, err := tidyNote(strings.TrimSpace(now))
	return demoteHeadings(now, func(heading *ast.Heading) bool { return heading.Level <= withSubsections }), err
}

func demoteHeadings(note string, isTooHigh func(*ast.Heading) bool) string {
	var demoted strings.Builder
	copied := 0
	for block := outline(note).FirstChild(); block != nil; block = block.NextSibling() {
		if heading, isHeading := block.(*ast.Heading); isHeading && isTooHigh(heading) {
			title := prose.Clean(string(heading.Lines().Value([]byte(note))))
			demoted.WriteString(note[copied:blockStart(note, block)] + "### " + title + "\n")
			copied = blockEnd(note, block)
		}
	}
	return demoted.String() + note[copied:]
}

// addProse puts a tidy note above our sections.
func (d *document) addProse(note string) (history.Spacing, error) {
	if content, err := split(note); err != nil || content.hasFront() {
		d.ensureFront() // or the note's first line could open a block of frontmatter
	}
	return d.addBlock(d.startOfFirst(sectionOrder()), note)
}

// addNow fills the Now section, which is missing or empty.
func (d *document) addNow(now string) (history.Spacing, error) {
	found, err := d.ensureSection(nowSection)
	if err != nil {
		return history.Spacing{}, err
	}
	return d.addBlock(found.content, now)
}

// addBlock inserts paragraphs, and checks that the sections below them still read as sections.
func (d *document) addBlock(offset int, note string) (history.Spacing, error) {
	edit, spacing := d.newBlock(offset, note)
	isSound := func(edited *document) bool {
		for _, name := range sectionOrder() {
			_, had := d.section(name, withSubsections)
			_, has := edited.section(name, withSubsections)
			if had != has {
				return false
			}
		}
		return edited.hasParagraphs(note)
	}
	if !d.apply(isSound, edit) {
		const problem = "the note would change how the text around it reads; remove its indentation"
		return spacing, lineError{lineAt(d.text, edit.at), problem}
	}
	return spacing, nil
}

// nowContent returns the text of the Now section, if there is any.
func (d *document) nowContent() (span, bool) {
	found, ok := d.section(nowSection, withSubsections)
	if !ok || found.last == found.heading {
		return span{}, false
	}
	return span{blockStart(d.body(), found.heading.NextSibling()), found.end}, true
}
