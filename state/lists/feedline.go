package lists

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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
	comment, subscription.Starred = cutStarredMark("#" + comment)
	subscription.Page, subscription.Selector = parsePageMark(comment)
	return subscription, err
}

// cutStarredMark returns the comment that ends a line without the mark, which may stand before or after "#page".
func cutStarredMark(comment string) (rest string, found bool) {
	marks, remark, hasRemark := strings.Cut(comment, " # ")
	words := strings.Fields(strings.ToLower(marks))
	switch {
	case slices.Equal(words, []string{"#", "starred"}):
		marks = ""
	case slices.Equal(words, []string{pageMark, starredMark}):
		marks = pageMark
	case len(words) > 0 && words[0] == starredMark:
		marks = strings.TrimSpace(marks[len(starredMark):])
	default:
		return comment, false
	}
	if hasRemark {
		return strings.TrimSpace(marks + " # " + remark), true
	}
	return marks, true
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

// parsePageMark reads the comment that ends a line. A remark may follow the mark, after "# ".
func parsePageMark(comment string) (isPage bool, selector string) {
	comment, _, _ = strings.Cut(comment, " # ")
	// With a space after the "#" it is the mark only where it cannot be the first word of a remark.
	spaced := strings.ToLower(strings.TrimSpace(comment))
	if spaced == "# page" || strings.HasPrefix(spaced, "# page:") {
		comment = "#" + comment[len("# "):]
	}
	end := strings.IndexAny(comment+" ", ": ")
	if !strings.EqualFold(comment[:end], pageMark) {
		return false, ""
	}
	selector = strings.TrimPrefix(strings.TrimSpace(comment[end:]), ":")
	return true, strings.TrimSpace(selector)
}

// formatLine keeps the first "|" the separator, for readers that cut there.
func formatLine(subscription Subscription) string {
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
	if subscription.Starred {
		line += " " + starredMark
	}
	if subscription.Page {
		line += " " + formatPageMark(subscription.Selector)
	}
	if subscription.Disabled {
		return disabledMark + line
	}
	return line
}

func formatPageMark(selector string) string {
	if selector == "" {
		return pageMark
	}
	return pageMark + ": " + prose.Clean(selector)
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

// withPageMark returns a line marked as a page. It keeps the owner's remark and the line end.
func withPageMark(raw, selector string) string {
	line, comment, lineEnd := splitComment(raw)
	comment, isStarred := cutStarredMark(comment)
	if isStarred {
		line += " " + starredMark
	}
	line += " " + formatPageMark(selector)
	remark := strings.TrimSpace(strings.TrimPrefix(comment, "#"))
	if wasPage, _ := parsePageMark(comment); wasPage {
		_, remark, _ = strings.Cut(comment, " # ")
	}
	if remark != "" {
		line += " # " + remark
	}
	return line + lineEnd
}

// withStarredMark returns a line marked as a feed of stars. It keeps what followed the URL.
func withStarredMark(raw string) string {
	line, comment, lineEnd := splitComment(raw)
	comment, _ = cutStarredMark(comment)
	return strings.TrimRight(line+" "+starredMark+" "+comment, " ") + lineEnd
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
