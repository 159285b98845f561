package link

import (
	"net/url"
	"path"
	"strings"
)

// maxWrappers allows for a mail filter's link around a search engine's.
const maxWrappers = 3

// Unwrap returns the page that a redirector's link leads to: X for
// "https://www.google.com/url?url=X". It returns any other link unchanged.
func Unwrap(raw string) string {
	for range maxWrappers {
		target := redirectTarget(raw)
		if target == "" {
			break
		}
		raw = target
	}
	return raw
}

// redirectTarget returns "" unless raw is named like a redirector and its query
// holds exactly one address on another site. Many pages that are not
// redirectors take an address too: share buttons, translators, archives.
func redirectTarget(raw string) string {
	_, query, _ := strings.Cut(raw, "?")
	if !strings.Contains(query, "http") {
		return ""
	}
	u, err := url.Parse(raw)
	if err != nil {
		return ""
	}
	if !isRedirector(u) {
		return ""
	}
	var targets []string
	for _, values := range u.Query() {
		target, err := url.Parse(values[0])
		if err == nil && IsHTTP(values[0]) && target.User == nil && Domain(target) != Domain(u) {
			targets = append(targets, strings.ReplaceAll(values[0], " ", "%20"))
		}
	}
	if len(targets) != 1 {
		return ""
	}
	return targets[0]
}

// isRedirector goes by the last name in the path, and by the host when there is no path.
func isRedirector(u *url.URL) bool {
	page := strings.Trim(u.Path, "/")
	if page != "" {
		page = path.Base(page)
		return namesRedirect(strings.TrimSuffix(page, path.Ext(page)))
	}
	for label := range strings.SplitSeq(u.Hostname(), ".") {
		if namesRedirect(label) {
			return true
		}
	}
	return false
}

func namesRedirect(name string) bool {
	switch strings.ToLower(name) {
	case "url", "l", "link", "linkfilter", "safelinks", "redirect", "redir", "out", "outbound", "away",
		"go", "goto", "click", "apiclick":
		return true
	}
	return false
}
