package lists

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// What feeds.txt says beyond "name|url" is in comments, so that any reader of the plain format can read it.
const (
	disabledMark = "#disabled "
	folderMark   = "# folder:"
	pageMark     = "#page" // after the URL, alone or as "#page: SELECTOR"
)

// parseLine reads a line of feeds.txt that is neither blank nor a comment.
func parseLine(line string) (Subscription, error) {
	name, rest := splitName(line)
	address, comment, _ := strings.Cut(rest, " #")
	if strings.HasPrefix(name, `\#`) {
		name = name[1:]
	}
	subscription, err := NewSubscription(strings.ReplaceAll(name, "¦", "|"), address)
	subscription.Page, subscription.Selector = parsePageMark("#" + comment)
	return subscription, err
}

// splitName cuts at the first "|" that a URL follows, since both names and URLs may hold one.
func splitName(line string) (name, rest string) {
	for i, c := range line {
		if c != '|' {
			continue
		}
		before := line[:i]
		inQuery := startsWithURL(line) && strings.Contains(before, "?") && !strings.Contains(before, " ")
		if !inQuery && startsWithURL(line[i+1:]) {
			return before, line[i+1:]
		}
	}
	return "", line
}

func startsWithURL(text string) bool {
	text = strings.TrimLeft(text, " <\"'“‘")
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

// withPageMark returns a line, as the file has it, marked as a page. It keeps the owner's remark and the line end.
func withPageMark(raw, selector string) string {
	content := strings.TrimRight(raw, " \t\r\n")
	end := strings.TrimLeft(raw[len(content):], " \t")
	_, rest := splitName(content)
	rest = strings.TrimPrefix(strings.TrimSpace(rest), disabledMark)
	remark := ""
	at := strings.Index(strings.ReplaceAll(rest, "\t", " "), " #")
	if at >= 0 {
		comment := rest[at+1:]
		content = strings.TrimRight(strings.TrimSuffix(content, comment), " \t")
		remark = strings.TrimSpace(comment[1:])
		wasPage, _ := parsePageMark(comment)
		if wasPage {
			_, remark, _ = strings.Cut(comment, " # ")
		}
	}
	content += " " + formatPageMark(selector)
	if remark != "" {
		content += " # " + remark
	}
	return content + end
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
