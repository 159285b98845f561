package lists

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// What feeds.txt says beyond "name|url" is in comments, so that any reader of the plain format can read it.
const (
	disabledMark = "#disabled "
	folderMark   = "# folder:"
	starredMark  = "#starred" // right after the URL
	pageMark     = "#page"    // after the URL, alone or as "#page: SELECTOR"
)

// parseLine reads a line of feeds.txt that is neither blank nor a comment.
func parseLine(line string) (Subscription, error) {
	name, rest := splitName(line)
	address, comment, _ := strings.Cut(rest, " #")
	if strings.HasPrefix(name, `\#`) {
		name = name[1:]
	}
	subscription, err := NewSource(strings.ReplaceAll(name, "¦", "|"), address)
	marked := parseMarks("#" + comment)
	subscription.Starred = marked.starred
	subscription.Page = marked.page
	subscription.Selector = marked.selector
	return subscription, err
}

// marks is the comment that ends a line: "#starred #page: SELECTOR # REMARK", of which any part may be left out.
type marks struct {
	starred, page    bool
	selector, remark string
}

var (
	// With a space after the "#", a word is a mark only where it cannot be the first of a remark.
	spacedMarkPattern = lazy.Regexp(`(?i)^(#starred )?# ((?:starred|page)(?:$| # )|page:)`)
	marksPattern      = lazy.Regexp(`(?i)^(#starred(?: |$))?(?:(#page)(?:$| (#starred)$|(?: ?:| )(.*)))?`)
)

func parseMarks(comment string) marks {
	comment = spacedMarkPattern().ReplaceAllString(prose.Clean(comment), "$1#$2")
	beforeRemark, _, _ := strings.Cut(comment, " # ")
	found := marksPattern().FindStringSubmatch(beforeRemark)
	return marks{
		starred:  found[1] != "" || found[3] != "",
		page:     found[2] != "",
		selector: strings.TrimSpace(found[4]),
		remark:   strings.TrimLeft(comment[len(found[0]):], " #"),
	}
}

// String begins with a space, unless it is empty.
func (m marks) String() string {
	comment := ""
	if m.starred {
		comment += " " + starredMark
	}
	if m.page {
		comment += " " + pageMark
	}
	if m.page && m.selector != "" {
		comment += ": " + prose.Clean(m.selector)
	}
	if m.remark != "" {
		comment += " # " + m.remark
	}
	return comment
}

// splitName cuts at the first "|" that a URL follows, since both names and URLs may hold one.
func splitName(line string) (name, rest string) {
	for i, c := range line {
		if c != '|' {
			continue
		}
		before := line[:i]
		inQuery := startsWithURL(line) && strings.Contains(before, "?") && !strings.Contains(before, " ")
		inSelector := startsWithURL(line) && strings.Contains(before, " "+pageMark+":")
		if !inQuery && !inSelector && startsWithURL(line[i+1:]) {
			return before, line[i+1:]
		}
	}
	return "", line
}

func startsWithURL(text string) bool {
	text = strings.TrimLeft(text, " <\"'“‘")
	if link.IsMailbox(text) {
		return true
	}
	text = strings.ToLower(text[:min(len(text), len("https://"))])
	return strings.HasPrefix(text, "http://") || text == "https://" || strings.HasPrefix(text, "feed:")
}

// formatLine keeps the first "|" the separator, for readers that cut there.
func formatLine(subscription feed.Outline) string {
	name := strings.ReplaceAll(subscription.Name, "|", "¦")
	if strings.HasPrefix(name, "#") {
		name = `\` + name
	}
	if startsWithURL(name) && strings.Contains(name, "?") {
		name += " "
	}
	line := subscription.URL
	if name != "" || strings.Contains(line, "|") {
		line = name + "|" + line
	}
	line += marks{starred: subscription.Starred, page: subscription.Page, selector: subscription.Selector}.String()
	if subscription.Disabled {
		return disabledMark + line
	}
	return line
}

// splitComment cuts a line, as the file has it, before and after the comment that follows its URL.
func splitComment(raw string) (start, comment, lineEnd string) {
	start = strings.TrimRight(raw, " \t\r\n")
	lineEnd = strings.TrimLeft(raw[len(start):], " \t")
	_, rest := splitName(start)
	rest = strings.TrimPrefix(strings.TrimSpace(rest), disabledMark)
	if at := strings.Index(strings.ReplaceAll(rest, "\t", " "), " #"); at >= 0 {
		comment = rest[at+1:]
	}
	return strings.TrimRight(strings.TrimSuffix(start, comment), " \t"), comment, lineEnd
}

func parseFolder(path string) []string {
	var folder []string
	for name := range strings.SplitSeq(path, " / ") {
		name = strings.TrimSpace(name)
		if name != "" {
			folder = append(folder, strings.ReplaceAll(name, `\/`, "/"))
		}
	}
	return folder
}

func formatFolder(folder []string) string {
	names := make([]string, len(folder))
	for i, name := range folder {
		names[i] = strings.ReplaceAll(prose.Clean(name), "/", `\/`)
	}
	return strings.TrimSpace(folderMark + " " + strings.Join(names, " / "))
}
