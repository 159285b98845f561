package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// TidyNote returns a note as whole lines of inert text that cannot disturb what follows them.
func TidyNote(note string) (string, error) {
	if !isText(note) {
		return "", errors.New("the note is not UTF-8 text; save it as UTF-8")
	}
	if len(note) > MaxSize {
		return "", fmt.Errorf("the note is %w", ErrTooLarge)
	}
	note = withLF(strings.TrimLeft(note, byteOrderMark))
	note = trimEnd(prose.Visible(strings.ReplaceAll(note, "\r", "\n")))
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
	// Making text inert can bring a heading to light, and moving that down can change what is code.
	return Inert(fitIn(Inert(asBlock(note)))), nil
}

// fitIn closes a block that is left open, and moves down a heading that would start one of our sections.
func fitIn(text string) string {
	text = demoteHeadings(text, func(heading *ast.Heading) bool {
		return slices.ContainsFunc(sectionOrder(), func(name string) bool { return isHeadingOf(name, text, heading) })
	})
	return text + closer(text)
}

// TidyNow is TidyNote for the text of the Now section, which a heading of its own must not end.
func TidyNow(now string) (string, error) {
	now, err := TidyNote(strings.TrimSpace(now))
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
