package summary

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The longest line that can be a byline or a call to click, and the stretch at
// the end of a passage where a publishing tool's trailer can start.
const maxClutterBytes = 400

var (
	// A whole line that is about the post, and no part of it.
	clutterLine = lazyRegexp(`^[\[(]?(?:` + strings.Join([]string{
		// Labelled fields.
		`(?i:article url|comments url|points|# comments|tags|categories|filed under|share this|related|source|via|` +
			`(?:photo|image|picture|illustration|video|foto)s?(?: credits?| source)?|credits?|author|sponsor(?:ed)?|` +
			`reading time|posted|published|原文|原标题|来源|作者|编辑|责任编辑|摄影|图片来源) ?[:：]`,
		// Credits, bylines and counters.
		`(?:Photo(?:graph)?|Image|Illustration)s? (?:by \p{Lu}|courtesy )`,
		`submitted by `,
		`(?:[Bb]y|(?:Posted|Written|Published) by) (?:\p{Lu}[^ ]* ?|and |& ){1,6}(?:(?:on|[|·]) .*[^.])?$`,
		`(?i:\d+ (?:comments?|min(?:ute)?s? read)\W*$)`,
		// Buttons.
		`(?i:(?:read (?:more|on|the (?:full|rest|whole) [^.]{0,30})|continue reading|comments|permalink|` +
			`advertisement|leave a comment|view in browser|table of contents|` +
			`weiterlesen|lire la suite|leer más|читать далее)\PL*$)`,
		`link\] \[`,
		`To read this article in full`,
		// What publishing tools add.
		`[^.!?。]* appeared first on [^.]*\.$`,
		`(?:The post|The article|Der Beitrag|L.article) .* ` +
			`(?:appeared first|first appeared|erschien zuerst|est apparu en premier) `,
		// A paragraph that opens like this is an advert to its end.
		`(?:This|Today.s) (?:video|episode|post|issue) (?:is|was) (?:sponsored|brought to you) by `,
		`Thank(?:s| you) to .{1,60} for (?:sponsoring|supporting) this `,
		`This (?:post|article) (?:may )?contains? affiliate links`,
	}, "|") + `)`)

	// How an advert opens. Prose can open this way too, so it counts only beside an address.
	callToAction = lazyRegexp(`(?i)^\PL*(?:please )?(?:sign up|subscribe|check out|(?:to )?try|get|download|buy|shop|` +
		`order|join|support|donate|follow|visit|go to|head to|click|use (?:the |my |our )?(?:code|link)|` +
		`(?:to )?(?:learn|discover|find out) more)\b`)

	// A raised number that is a link. One that is not may be a power.
	footnoteMark = lazyRegexp(`<sup\b[^>]*>\s*\[?<a\b[^>]*>\[?\d{1,3}\]?</a>\]?\s*</sup>` +
		`|<a\b[^>]*><sup\b[^>]*>\[?\d{1,3}\]?</sup></a>`)

	// What publishing tools glue to the end of the text.
	clutterTrailer = lazyRegexp(`(?:^|[.!?…\]。”] ?)(The post .* (?:appeared first|first appeared) on .*|` +
		`Continue reading(?:\PL*| [\p{Lu}\d“"].*|.*[→»])|Read [Mm]ore(?:\PL*| (?:at|on|of this story) .{0,40})|` +
		`submitted by /u/.*|To read this article in full.*)$` +
		`|([(（\[]?(?:阅读全文|閱讀全文|浏览全文|查看全文|続きを読む)[^。]{0,20})$`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// withoutClutter returns a passage without what its publisher wrapped around it.
func withoutClutter(text string) string {
	if strings.HasPrefix(text, "arXiv:") {
		if _, abstract, found := strings.Cut(text, " Abstract: "); found {
			text = abstract
		}
	}
	text = withPlainEllipsis(withoutTrailer(text))
	if len(text) > maxClutterBytes {
		return text
	}
	isAdvert := isPointer(text) && callToAction().MatchString(text)
	if isAdvert || clutterLine().MatchString(text) {
		return ""
	}
	return text
}

// withPlainEllipsis replaces the bracketed mark that ends a teaser.
func withPlainEllipsis(text string) string {
	for _, mark := range []string{"[…]", "[...]", "(…)", "(...)"} {
		kept, found := strings.CutSuffix(text, mark)
		if !found {
			continue
		}
		text = strings.TrimSpace(kept)
		if text != "" && !endsSentence(text) {
			text += "…"
		}
	}
	return text
}

func withoutTrailer(text string) string {
	from := max(0, len(text)-maxClutterBytes)
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	// Looking for these first spares most passages the regular expression, which is far slower.
	hints := []string{
		"The post ", "Continue reading", "Read m", "Read M", "To read this", "submitted by", "全文", "続きを読む",
	}
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text[from:], hint) }) {
		return text
	}
	if match := clutterTrailer().FindStringSubmatchIndex(text[from:]); match != nil {
		return strings.TrimSpace(text[:from+max(match[2], match[4])])
	}
	return text
}

func withoutFootnoteMarks(html string) string {
	if !strings.Contains(html, "<sup") {
		return html
	}
	return footnoteMark().ReplaceAllString(html, "")
}

// isPointer reports whether a short line is only there for the address at one of its ends.
func isPointer(line string) bool {
	const maxLabelBytes = 200
	if first, label, _ := strings.Cut(line, " "); isURL(first) {
		return len(label) <= maxLabelBytes && !strings.HasSuffix(label, ".")
	}
	line = strings.TrimSuffix(line, " .")
	at := strings.LastIndexByte(line, ' ')
	if at <= 0 || !isURL(line[at+1:]) || endsSentence(line) || line[at-1] == '.' {
		return false
	}
	isListOfLinks := strings.Count(line, "://") > 2 && !strings.Contains(line, ". ")
	return at <= maxLabelBytes || isListOfLinks
}

func isURL(text string) bool {
	hasScheme := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	return (hasScheme || strings.HasPrefix(text, "www.")) && !strings.Contains(text, " ")
}

// isCutOff reports whether a feed's teaser stops in the middle of this sentence.
func isCutOff(sentence string) bool {
	return strings.HasSuffix(sentence, "…") || strings.HasSuffix(sentence, "...")
}

// isEscapedHTML reports whether text is markup that its feed escaped once too often.
func isEscapedHTML(text string) bool {
	return strings.HasPrefix(text, "<") && (strings.Contains(text, "</p>") || strings.Contains(text, "</a>"))
}
