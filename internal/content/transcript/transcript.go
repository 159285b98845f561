// Package transcript turns the transcript of an episode into plain paragraphs with speakers.
// It goes by what a file holds, since feeds often state the wrong type. It never uses the network.
package transcript

import (
	"cmp"
	"errors"
	"html"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A long speech is cut at the first end of a sentence after paragraphBytes, and anywhere after longestParagraph.
const (
	paragraphBytes   = 600
	longestParagraph = 2000
)

// ErrEmpty is the cause for a file in which nobody says anything.
var ErrEmpty = errors.New("the transcript has no text")

// speech is some words. With no speaker they go on from those before.
type speech struct {
	speaker string
	words   string
	// opens is set where the file itself begins a paragraph.
	opens bool
}

// HTML reads a decoded file in WebVTT, SRT, JSON, HTML or plain text. address is where it came from.
func HTML(file, address string) (string, error) {
	file = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(file))
	var speeches []speech
	switch {
	case jsonStart().MatchString(file):
		speeches = readJSON(file)
	case strings.HasPrefix(file, "<"):
		speeches = readHTML(file, address)
	case strings.HasPrefix(file, "WEBVTT") || timing().MatchString(file):
		speeches = readCues(file)
	default:
		speeches = readText(file)
	}
	paragraphs := paragraphsOf(speeches)
	if len(paragraphs) == 0 {
		return "", ErrEmpty
	}
	var out strings.Builder
	for _, paragraph := range paragraphs {
		out.WriteString("<p>" + html.EscapeString(paragraph) + "</p>\n")
	}
	return out.String(), nil
}

// paragraphsOf joins the pieces, which may be single words, and names a speaker whenever another begins.
func paragraphsOf(speeches []speech) []string {
	var paragraphs []string
	var open strings.Builder
	closeParagraph := func() {
		if open.Len() > 0 {
			paragraphs = append(paragraphs, strings.TrimSpace(open.String()))
			open.Reset()
		}
	}
	speaker, named := "", "" // who speaks now, and who was named last
	for _, s := range speeches {
		speaker = cmp.Or(strings.TrimRight(prose.Clean(s.speaker), ": "), speaker)
		words := prose.Clean(s.words)
		if s.opens {
			closeParagraph()
		}
		if words == "" {
			continue
		}
		if speaker != named {
			closeParagraph()
			open.WriteString(speaker + ": ")
			named = speaker
		}
		open.WriteString(words + " ")
		if open.Len() > longestParagraph || (open.Len() > paragraphBytes && sentence.IsClosed(words)) {
			closeParagraph()
		}
	}
	closeParagraph()
	return paragraphs
}

const nameWord = `[\p{Lu}\p{Lo}][\pL\pM\d.'’_-]{0,20}`

var speakerLabel = lazy.Regexp(`^(` + nameWord + `(?: (?:` + nameWord + `|\d+)){0,3})(?::(?: |$)|：)`)

// speechOf takes the name from a line such as "Speaker 1: Hello".
func speechOf(line string) speech {
	label := speakerLabel().FindStringSubmatch(line)
	if label == nil {
		return speech{words: line}
	}
	return speech{speaker: label[1], words: line[len(label[0]):]}
}
