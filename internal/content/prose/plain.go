package prose

import (
	"html"
	"strings"
)

// Title returns a title as plain text. Feeds do not say reliably whether one is HTML, so IsMarkup decides.
func Title(raw string) string {
	if !IsMarkup(raw) {
		return PlainTitle(raw)
	}
	var parts []string
	readBlocks(raw, func(block textBlock) bool {
		if !block.isMedia {
			parts = append(parts, block.Text)
		}
		return true
	})
	return strings.Join(parts, " ")
}

// PlainTitle is Title for a title that is known to be text, so that any tags in it are its own words.
func PlainTitle(raw string) string {
	return Clean(DecodeEntities(raw))
}

// DecodeEntities decodes the entities that publishers leave in plain text, such
// as "&nbsp;". Unlike a browser it needs the semicolon, so "Cut&copy" stays as it is.
func DecodeEntities(text string) string {
	const longestEntity = len("CounterClockwiseContourIntegral;")
	before, rest, found := strings.Cut(text, "&")
	if !found {
		return text
	}
	var out strings.Builder
	out.WriteString(before)
	for part := range strings.SplitSeq(rest, "&") {
		end := 1 + strings.IndexByte(part[:min(len(part), longestEntity)], ';')
		entity := "&" + part[:end]
		decoded := html.UnescapeString(entity)
		if len(decoded) > 1 && strings.HasSuffix(decoded, ";") { // only its start was an entity, as in "&notes;"
			decoded = entity
		}
		out.WriteString(decoded)
		out.WriteString(part[end:])
	}
	return out.String()
}

// TextToHTML returns plain text as a fragment with no tags. Its newlines stay, and count as line breaks.
func TextToHTML(text string) string {
	text = strings.ReplaceAll(DecodeEntities(text), "&", "&amp;")
	return strings.ReplaceAll(text, "<", "&lt;")
}

// IsMarkup tells HTML from text that speaks of tags: "<b>Hi</b>" is markup, and "Stop using <br> and <dialog>" is not.
func IsMarkup(text string) bool {
	if !strings.Contains(text, "<") {
		return false
	}
	sample := strings.ToLower(text[:min(len(text), 4096)])
	opensWithAttributes := strings.HasPrefix(sample, "<") && strings.Contains(sample, `">`)
	opensWithTag := strings.HasPrefix(sample, "<p>") || opensWithAttributes
	hasAddress := strings.Contains(sample, "<img src") || strings.Contains(sample, ` src="`) ||
		strings.Contains(sample, `<a href="`)
	hasComment := strings.Contains(sample, "<!--") && strings.Contains(sample, "-->")
	hasLineBreak := strings.Count(sample, "<br") > strings.Count(" "+sample+" ", " <br> ")
	if (opensWithTag && !strings.HasPrefix(sample, "<input")) || hasAddress || hasComment || hasLineBreak {
		return true
	}
	return enclosesText(sample)
}

// enclosesText reports whether text has an element with a start tag, some content and an end tag.
func enclosesText(text string) bool {
	parts := strings.Split(text, "</")
	for i, before := range parts[:len(parts)-1] {
		name, _, _ := strings.Cut(parts[i+1], ">")
		opened := strings.Contains(before, "<"+name+">") || strings.Contains(before, "<"+name+" ")
		if opened && !strings.HasSuffix(before, "<"+name+">") {
			return true
		}
	}
	return false
}
