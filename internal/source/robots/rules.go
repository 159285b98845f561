// Package robots asks sites whether programs may read their pages, by the robots.txt of RFC 9309.
package robots

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// maxSize is as much of a file as the RFC asks a reader to heed.
const maxSize = 500 << 10

// rule is one Allow or Disallow line.
type rule struct {
	allows  bool
	pattern string
}

// rules are the lines of a robots.txt that apply to one program.
type rules []rule

// parse returns the rules of all the groups that name the agent or, if none does, of those for "*".
// Lines of any other sort are passed over.
func parse(file, agent string) rules {
	file = strings.TrimPrefix(file[:min(len(file), maxSize)], "\uFEFF")
	byAgent := map[string]rules{}
	group := map[string]bool{} // which of the agent and "*" the present group is for
	groupHasRules := false
	for line := range strings.FieldsFuncSeq(file, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		name, value, _ := strings.Cut(line, ":")
		name = strings.ToLower(strings.TrimSpace(name))
		value = strings.TrimSpace(value)
		switch name {
		case "user-agent":
			if groupHasRules {
				clear(group)
				groupHasRules = false
			}
			if named := productToken(value); named == agent || named == "*" {
				group[named] = true
			}
			if group[agent] && byAgent[agent] == nil {
				byAgent[agent] = rules{} // a group with no rules allows everything
			}
		case "allow", "disallow":
			groupHasRules = true
			for named := range group {
				byAgent[named] = append(byAgent[named], rule{allows: name == "allow", pattern: value})
			}
		}
	}
	if own, isNamed := byAgent[agent]; isNamed {
		return own
	}
	return byAgent["*"]
}

// productToken returns the name in "Example-Bot/1.0 (more words)", in lower case.
func productToken(value string) string {
	end := strings.IndexAny(value+" ", " \t/")
	return strings.ToLower(value[:end])
}

// allow reports whether a page may be read. The longest rule that matches decides, and of two as long, Allow.
func (r rules) allow(page *url.URL) bool {
	path := normalised(page.RequestURI())
	if path == "/robots.txt" {
		return true
	}
	allowed := true
	longest := 0
	for _, rule := range r {
		length := len(normalised(rule.pattern))
		winsTie := length == longest && rule.allows
		if (length > longest || winsTie) && matches(rule.pattern, path) {
			allowed = rule.allows
			longest = length
		}
	}
	return allowed
}

// matches reports whether a normalised path begins with a pattern, in which * is any text and a final $ is the end.
func matches(pattern, path string) bool {
	pattern, mustEnd := strings.CutSuffix(pattern, "$")
	parts := strings.Split(pattern, "*")
	rest, found := strings.CutPrefix(path, normalised(parts[0]))
	for i := 1; found && i < len(parts); i++ {
		if mustEnd && i == len(parts)-1 {
			return strings.HasSuffix(rest, normalised(parts[i]))
		}
		_, rest, found = strings.Cut(rest, normalised(parts[i]))
	}
	return found && (rest == "" || !mustEnd)
}

// normalised gives one spelling to a path and a pattern that differ only in their escapes. An escaped delimiter of
// the path is not the delimiter itself, so it stays escaped.
func normalised(text string) string {
	var plain strings.Builder
	inQuery := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		inQuery = inQuery || c == '?'
		if c == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(value)
				i += 2
				if !inQuery && (c == '/' || c == '?') {
					fmt.Fprintf(&plain, "%%%02X", c)
					continue
				}
			}
		}
		plain.WriteByte(c)
	}
	return plain.String()
}
