package link

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const mask = "***"

// Bare returns raw without credentials, query and fragment: the form that
// warnings, headings and the archive may hold.
func Bare(raw string) string {
	if strings.Contains(raw, "@") {
		// A password may itself hold / ? or #, which makes the URL invalid but no less secret.
		if _, err := Parse(raw); err != nil {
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
	for segment := range strings.SplitSeq(u.Path, "/") {
		if len(segment) >= 24 && looksRandom(segment) && !strings.Contains(segment, ".") {
			masked = strings.Replace(masked, "/"+segment, "/"+mask, 1)
		}
	}
	if u.RawQuery == "" {
		return masked
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		switch lower := strings.ToLower(name); {
		case !named && looksRandom(name):
			pairs[i] = mask
		case lower == "channel_id" || lower == "playlist_id":
		case named && (namesSecret(name) || hasAny(lower, "key", "code", "hash") && !strings.HasPrefix(lower, "keyword") || looksRandom(value) || namesSecret(value) && strings.Contains(value, "=")):
			pairs[i] = name + "=" + mask
		}
	}
	return masked + "?" + strings.Join(pairs, "&")
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func namesSecret(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "author", "")
	return name == "sig" || hasAny(name, "token", "secret", "pass", "pwd", "auth", "apikey", "_key", "signature", "session", "credential", "jwt")
}

// looksRandom tells a token from words, such as "machine-learning-2027" or a search phrase.
func looksRandom(value string) bool {
	if plain, err := url.PathUnescape(value); err == nil {
		value = plain // base64 arrives with its + / and = escaped
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII }) || strings.Contains(value, "://") {
		return false
	}
	changes := 0 // between digits, small letters and capitals, within a word
	for i := 1; i < len(value); i++ {
		if before, this := classOf(value[i-1]), classOf(value[i]); before != ' ' && this != ' ' && before != this {
			changes++
		}
	}
	unbroken := len(value) >= 16 && !strings.ContainsAny(value, "-_+%.,/")
	return len(value) >= 10 && changes >= 4 || unbroken
}

func classOf(c byte) byte {
	switch {
	case c >= '0' && c <= '9':
		return '0'
	case c >= 'a' && c <= 'z':
		return 'a'
	case c >= 'A' && c <= 'Z':
		return 'A'
	}
	return ' '
}

// Redact masks the secret parameters of a subscription wherever its feed repeats
// them, as private feeds do in their links. Those links end up in shared notes.
// It is surer than Masked, because a link that is wrongly changed is dead.
func Redact(document []byte, subscription string) []byte {
	_, query, _ := strings.Cut(subscription, "?")
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		endsIn := func(endings ...string) bool {
			return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
		}
		surely := endsIn("token", "secret", "password", "passwd", "pwd", "jwt") && len(value) >= 4
		likely := endsIn("key", "auth", "pass", "sig", "signature", "session", "sessionid") && len(value) >= 6 && (strings.ContainsAny(value, "0123456789") || looksRandom(value))
		if (surely || likely) && bytes.Contains(document, []byte(pair)) {
			whole := regexp.MustCompile(regexp.QuoteMeta(pair) + `(\W|$)`)
			document = whole.ReplaceAll(document, []byte(strings.ReplaceAll(name, "$", "$$")+"=redacted$1"))
		}
	}
	return document
}

var urlInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b[a-z]+://[^\s"]+`) })

// Scrub makes every URL in text bare. Errors from net/http and some feed titles quote the request URL.
func Scrub(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText().ReplaceAllStringFunc(text, Bare)
}

// An address ends at a space or at CJK text, and leaves the sentence its punctuation.
var addressInProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i) ?[(<]?(?:[a-z][a-z0-9+.-]*://|(?:\b|_)www\.|mailto:)(?:[!-~]*[\w/=#&%-])?[)>]?`)
})

// Remove deletes every address from a line of prose.
func Remove(text string) string {
	return strings.TrimSpace(addressInProse().ReplaceAllString(text, ""))
}
