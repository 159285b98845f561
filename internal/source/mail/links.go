package mail

import (
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// A link in a message is taken to name its reader unless it shows otherwise. The reader's token can stand in
// the query, which goes, or in the path, which must therefore read as words. A good link is sometimes lost so,
// but its text stays.

// maxWrappers allows for a mail filter's link around a mailer's, around a site's own.
const maxWrappers = 3

// speaksOfLeaving matches the address of a link that ends a subscription, and the words around it.
var speaksOfLeaving = lazy.Regexp(`unsub|opt[-_ ]?out|` +
	`(?:manage|update|email)[-_ /a-z]{1,12}(?:preferences|subscription)|` +
	`remove me|stop (?:these|receiving|getting)|abmeld|abbestell|d[eé]sabonn|d[eé]sinscri|de baja|退订|配信停止`)

// countsClicks are the names of a mailer's host or script.
var countsClicks = []string{"click", "clicks", "track", "tracking", "trk", "link", "links", "redirect", "redir"}

// publicForm returns a link as anybody could have it, or "" if there is no such form.
func (c *cleaner) publicForm(written string) string {
	address, err := link.Parse(feed.Resolve(nil, written))
	if err != nil {
		return ""
	}
	if address.Host == "" || slices.Contains(c.leaving, address.String()) {
		return ""
	}
	for range maxWrappers {
		inner := wrappedIn(address)
		if inner == nil {
			break
		}
		address = inner
	}
	address, err = link.Parse(link.WithoutTracking(address.String()))
	if err != nil {
		return ""
	}
	if isMailers(address) || c.owner.isIn(address.Path) || !readsAsWords(address.Path) {
		return ""
	}
	if !namesPage(address.Query()) {
		// What is left of a script's address without its token leads nowhere.
		hasSlug := strings.Contains(path.Base(address.Path), "-")
		if !hasSlug && hasToken(address.Query()) {
			return ""
		}
		address.RawQuery = ""
	}
	if !readsAsWords(address.Fragment) || strings.ContainsAny(address.Fragment, "=@") {
		address.Fragment = ""
	}
	return address.String()
}

// wrappedIn returns the address that another carries in its path or query, escaped or in base64, or nil.
func wrappedIn(address *url.URL) *url.URL {
	parts := strings.Split(address.EscapedPath(), "/")
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		// These say where the reader came from, and not where they go.
		if !strings.HasPrefix(name, "utm_") && !strings.HasPrefix(name, "ref") {
			parts = append(parts, value)
		}
	}
	for _, part := range parts {
		part = link.Unescape(part)
		if strings.HasPrefix(part, "aHR0c") { // "http"
			decoded, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(part, "="))
			part = string(decoded)
		}
		if !strings.HasPrefix(part, "http") {
			continue
		}
		if inner, err := link.Parse(feed.Resolve(nil, part)); err == nil && inner.Host != "" {
			return inner
		}
	}
	return nil
}

// isMailers reports whether an address says that it counts clicks or ends the subscription.
func isMailers(address *url.URL) bool {
	path := strings.ToLower(strings.Trim(address.Path, "/"))
	names := strings.Split(strings.TrimSuffix(path, ".php"), "/")
	if address.RawQuery == "" {
		names = names[:1] // further on, it is the name of a page: github.com/pallets/click
	}
	if host := strings.ToLower(address.Hostname()); host != link.Domain(address) {
		label, _, _ := strings.Cut(host, ".")
		names = append(names, strings.TrimRight(label, "0123456789"))
	}
	isCounter := slices.ContainsFunc(names, func(name string) bool { return slices.Contains(countsClicks, name) })
	return isCounter || speaksOfLeaving().MatchString(strings.ToLower(address.Host+"/"+path+"?"+address.RawQuery))
}

// readsAsWords reports whether a path is empty, or has a word and no token.
func readsAsWords(path string) bool {
	if slices.ContainsFunc(strings.Split(path, "/"), isToken) || strings.Contains(path, "=") {
		return false
	}
	parts := partsOf(path)
	isWord := func(part string) bool { return len(part) > 2 && !strings.ContainsFunc(part, unicode.IsDigit) }
	return len(parts) == 0 || slices.ContainsFunc(parts, isWord)
}

func partsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isToken also knows one that is too short to be a secret, such as "x7Kq2".
func isToken(text string) bool {
	isMixed := func(part string) bool {
		return len(part) > 4 && strings.ContainsFunc(part, unicode.IsDigit) &&
			strings.ContainsFunc(part[1:], unicode.IsUpper) && strings.ContainsFunc(part, unicode.IsLower)
	}
	return secret.LooksRandom(text) || slices.ContainsFunc(partsOf(text), isMixed)
}

func hasToken(query url.Values) bool {
	for name, values := range query {
		if isToken(name) || isToken(values[0]) || strings.Contains(values[0], "@") {
			return true
		}
	}
	return false
}

// namesPage reports whether a query is only the id of a film, a post or a thread.
func namesPage(query url.Values) bool {
	const lengthOfFilmID, longestNumber = 11, 9
	number := query.Get("id") + query.Get("p")
	isNumber := number != "" && len(number) <= longestNumber && strings.Trim(number, "0123456789") == ""
	return len(query) == 1 && (isNumber || len(query.Get("v")) == lengthOfFilmID)
}
