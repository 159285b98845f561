package link

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

const mask = "***"

// Bare returns raw without credentials, query and fragment: the form that
// warnings, headings and the archive may hold.
func Bare(raw string) string {
	if strings.Contains(raw, "@") {
		// A password may itself hold / ? or #, which makes the URL invalid but no less secret.
		if _, err := url.Parse(raw); err != nil {
			return mask
		}
	}
	if end := strings.IndexAny(raw, "?#"); end >= 0 {
		raw = raw[:end]
	}
	scheme, rest, found := strings.Cut(raw, "://")
	if !found {
		return raw[strings.LastIndex(raw, "@")+1:]
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}

// Masked returns raw with its password and token-like query values hidden. The
// rest stays, so that a person can tell two feeds of one site apart.
func Masked(raw string) string {
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return Bare(raw)
	}
	masked := Bare(raw)
	if u.User != nil {
		user := mask // a name with no password is usually a token
		if password, _ := u.User.Password(); password != "" && !looksRandom(u.User.Username()) {
			user = u.User.Username() + ":" + mask
		}
		masked = strings.Replace(masked, "://", "://"+user+"@", 1)
	}
	if u.RawQuery == "" {
		return masked
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		switch {
		case !named && looksRandom(name):
			pairs[i] = mask
		case named && isSecret(strings.ToLower(name), value):
			pairs[i] = name + "=" + mask
		}
	}
	return masked + "?" + strings.Join(pairs, "&")
}

func isSecret(name, value string) bool {
	if name == "channel_id" || name == "playlist_id" || strings.HasPrefix(name, "keyword") || name == "author" {
		return false
	}
	for _, hint := range []string{"token", "key", "secret", "pass", "pwd", "auth", "sig", "session", "credential", "code", "hash", "jwt"} {
		if strings.Contains(name, hint) {
			return true
		}
	}
	return looksRandom(value)
}

func looksRandom(value string) bool {
	if strings.Contains(value, "+") || strings.Contains(value, "%20") {
		return false // a search phrase
	}
	return len(value) >= 20 || len(value) >= 12 && strings.ContainsAny(value, "0123456789")
}

var urlInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b[a-z]+://[^\s"]+`) })

// Scrub makes every URL in text bare. Errors from net/http and some feed titles quote the request URL.
func Scrub(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText().ReplaceAllStringFunc(text, Bare)
}
