package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const clock = `\d+:\d\d(?::\d\d)?(?:[.,]\d+)?`

var (
	jsonStart = lazy.Regexp(`^(?:\{|\[\s*[{\]])`)
	timing    = lazy.Regexp(`(?m)^[ \t]*` + clock + `[ \t]*-->`)
	voiceTag  = lazy.Regexp(`^<v(?:\.[^\s>]*)?\s+([^>]*)>$`)
	// A cue's own markup, such as <i>, <00:01.500> and {\an8}. A "<" before a space is a word.
	cueTag = lazy.Regexp(`</?\w[^<>]*>|\{\\[^}]*\}`)
	// A time that marks a place in the recording. In "we left at 10:30" it is part of what was said.
	timeMark = lazy.Regexp(`\s*[\[(]` + clock + `[\])]|^\d+:\d\d:\d\d\S*|^` + clock + `$`)

	// These two read the output of prose.VisibleHTML, in which every element is closed.
	timeElement = lazy.Regexp(`(?is)<time\b.*?</time>`)
	// After other words, a cite element names a work and not a speaker.
	speakerElement = lazy.Regexp(`(?i)((?:^|>)\s*<cite\b[^>]*>)([^<]*[^<: ])[: ]*<`)
)

// readJSON reads the segments of the podcast namespace, and those that transcribing programs write.
func readJSON(file string) []speech {
	type segment struct{ Speaker, Body, Text string }
	var document struct{ Segments []segment }
	// A field of another type is skipped, and a broken file gives no segments.
	if strings.HasPrefix(file, "[") {
		_ = json.Unmarshal([]byte(file), &document.Segments)
	} else {
		_ = json.Unmarshal([]byte(file), &document)
	}
	speeches := make([]speech, len(document.Segments))
	for i, s := range document.Segments {
		speeches[i] = speech{speaker: s.Speaker, words: cmp.Or(s.Body, s.Text)}
	}
	return speeches
}

// readCues reads WebVTT and SRT alike, as files often mix the two: what is said stands between a timing line and the
// next blank one.
func readCues(file string) []speech {
	var speeches []speech
	lines := strings.Split(file, "\n")
	inCue := false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		switch {
		case isTiming(line):
			inCue = true
		case line == "":
			inCue = false
		case strings.Trim(line, "0123456789") == "" && i+1 < len(lines) && isTiming(lines[i+1]):
			// It numbers the next cue, with no blank line before it.
		case inCue:
			speeches = append(speeches, speechesOfCue(line)...)
		}
	}
	return speeches
}

func isTiming(line string) bool { return strings.Contains(line, "-->") && timing().MatchString(line) }

// speechesOfCue reads one line of a cue, in which each <v NAME> begins a speaker's words.
func speechesOfCue(line string) []speech {
	const newVoice, endOfName = "\n", "\r" // a line has neither
	line = cueTag().ReplaceAllStringFunc(line, func(tag string) string {
		if voice := voiceTag().FindStringSubmatch(tag); voice != nil {
			return newVoice + voice[1] + endOfName
		}
		return ""
	})
	parts := strings.Split(line, newVoice)
	speeches := []speech{speechOf(html.UnescapeString(parts[0]))}
	for _, part := range parts[1:] {
		name, words, _ := strings.Cut(part, endOfName)
		speeches = append(speeches, speech{speaker: html.UnescapeString(name), words: html.UnescapeString(words)})
	}
	return speeches
}

// readText keeps a file's paragraphs, and leaves out its marks of time.
func readText(file string) []speech {
	var speeches []speech
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		said := speechOf(strings.TrimSpace(timeMark().ReplaceAllString(line, "")))
		said.opens = line == ""
		speeches = append(speeches, said)
	}
	return speeches
}

// readHTML reads the podcast namespace's form, in which a cite element names the speaker, or else a web page.
func readHTML(file, address string) []speech {
	source := timeElement().ReplaceAllString(prose.VisibleHTML(file), "")
	source = speakerElement().ReplaceAllString(source, "$1$2: <")

	// Only a page in which nobody is named as speaking has to prove that it is more than an error page.
	speeches := readText(textOf(source))
	hasSpeakers := slices.ContainsFunc(speeches, func(s speech) bool { return s.speaker != "" })
	hasMenus := strings.Contains(file, "<nav") || strings.Contains(file, "<footer")
	if hasSpeakers && !hasMenus {
		return speeches
	}
	page, err := article.Read(source, address)
	if err != nil {
		return nil
	}
	return readText(textOf(page.HTML))
}

func textOf(fragment string) string {
	var text strings.Builder
	for block := range prose.Blocks(fragment) {
		text.WriteString(block.Text + "\n\n")
	}
	return text.String()
}
