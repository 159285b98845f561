package scrape

import (
	"errors"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"
)

// Agent is the name by which a robots.txt can address us.
const Agent = "rss-ingest"

// maxRobots is as much of a robots.txt as RFC 9309 asks a reader to heed.
const maxRobots = 500 << 10

// ErrDisallowed is the cause for a page that its site asks programs not to read.
var ErrDisallowed = errors.New("the site's robots.txt does not allow programs to read the page")

// RobotsURL returns the address of the robots.txt that governs a page.
func RobotsURL(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: "/robots.txt"}).String()
}

// Allowed reports whether the text of a robots.txt lets us read a page.
func Allowed(robots []byte, page string) bool {
	u, err := url.Parse(page)
	if err != nil {
		return false
	}
	rules, err := robotstxt.FromString(ruleLines(string(robots[:min(len(robots), maxRobots)])))
	if err != nil {
		return true // what cannot be read as rules forbids nothing
	}
	return rules.TestAgent(u.RequestURI(), Agent)
}

// ruleLines keeps the lines that say who may read what. The library refuses a whole file for one bad line of another
// sort, such as "Crawl-delay: slow" or a rule before the first agent, and RFC 9309 has readers pass over those.
func ruleLines(robots string) string {
	var kept strings.Builder
	endsLine := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(robots, "\uFEFF"), endsLine) {
		name, value, _ := strings.Cut(line, ":")
		name = strings.ToLower(strings.TrimSpace(name))
		if name == "user-agent" || kept.Len() > 0 && (name == "allow" || name == "disallow") {
			kept.WriteString(name + ": " + strings.TrimSpace(value) + "\n")
		}
	}
	return kept.String()
}
