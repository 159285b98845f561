package secret

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// verdict is what becomes of a query parameter.
type verdict int

const (
	open       verdict = iota
	maskedOnly         // masked in the feed's address, which costs nothing, but left in links
	labelled           // hidden in items only as name=value, since the value alone may be a word
	hidden             // hidden wherever it stands
)

// minPathToken leaves alone the short ids that podcast hosts and link shorteners
// give out. They are too easy to guess to protect anything.
const minPathToken = 10

func judgeParameter(name, value string, public bool) verdict {
	switch {
	case isSwitch(value):
		return open
	case namesSecret(name):
		return hidden
	case public || namesSubject(name) || isPublicID(value):
		return open
	case LooksRandom(value):
		return hidden
	case endsIn(name, "key", "sig", "signature", "session", "sessionid"):
		if isCommonplace(value) && (len(value) < 6 || !text.HasDigit(value)) {
			return maskedOnly // "key=golang", "session=2027"
		}
		return hidden
	case endsIn(name, "code", "hash") && !isCommonplace(value):
		return hidden
	case len(value) >= 16 && isAlphanumeric(value) && !endsIn(name, "user", "name"):
		return labelled
	}
	return open
}

// isSwitch reports whether a value only turns something on or off, as in "auth=no".
func isSwitch(value string) bool {
	return slices.Contains([]string{"", "0", "1", "no", "yes", "false", "true"}, strings.ToLower(value))
}

// isSecretSegment judges a segment of a path, without its extension, given the one before it.
func isSecretSegment(before, segment string) bool {
	name, value, named := strings.Cut(segment, "=")
	if named && judgeParameter(name, value, false) == hidden {
		return true
	}
	if namesSubject(before) || isPublicID(segment) {
		return false
	}
	// After a segment such as "private", anything but plain words is a secret.
	announced := namesSecret(before) || endsIn(before, "private", "key")
	if callsItselfSecret(segment) || (announced && !isCommonplace(segment) && !isPlainWords(segment)) {
		return true
	}
	return len(segment) >= minPathToken && LooksRandom(segment)
}

// callsItselfSecret spots the tokens that people make up, such as "mysecret42" and "secret-token".
func callsItselfSecret(segment string) bool {
	lower := strings.ToLower(segment)
	if strings.Contains(lower, "secret") && strings.Contains(lower, "token") {
		return true
	}
	for word := range strings.FieldsFuncSeq(lower, isSeparator) {
		if text.HasDigit(word) && (strings.Contains(word, "secret") || strings.Contains(word, "token")) {
			return true
		}
	}
	return false
}

// isPlainWords reports whether segment is like "members-only" or "Podcast".
func isPlainWords(segment string) bool {
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		if len(word) >= 16 || !consistsOf(word[1:], lowercase) || LooksRandom(word) {
			return false
		}
	}
	return true
}

// namesSecret reports whether a parameter's name leaves no doubt.
func namesSecret(name string) bool {
	return endsIn(name, "token", "secret", "password", "passwd", "pwd", "pw", "pass", "passkey", "passphrase",
		"jwt", "auth", "authorization", "credential", "credentials",
		"apikey", "authkey", "accesskey", "secretkey", "privatekey")
}

// namesSubject reports whether a parameter, or the segment before another, says
// what the feed is about. What follows it is then the same for every reader.
func namesSubject(name string) bool {
	name = strings.TrimSuffix(letters(name), "id")
	switch strings.TrimSuffix(name, "s") {
	case "channel", "playlist", "tag", "category", "categorie", "topic", "label", "author", "commit",
		"q", "query", "search", "searchquery", "keyword":
		return true
	}
	return false
}

// isPublicID knows ids by their form: a YouTube channel's or playlist's, and a
// decentralised id such as Bluesky's.
func isPublicID(value string) bool {
	isChannel := len(value) == 24 && strings.HasPrefix(value, "UC")
	isPlaylist := len(value) == 34 && strings.HasPrefix(value, "PL")
	return isChannel || isPlaylist || strings.HasPrefix(value, "did:")
}

// firstPrivateSegment returns the index of the first segment of a path that may be a secret. On some large hosts the
// start of the path names a show or a blog by an id that is the same for every reader, and stands in every link.
func firstPrivateSegment(address *url.URL) int {
	if address == nil {
		return 0
	}
	location := strings.TrimPrefix(strings.ToLower(address.Host), "www.") + address.Path
	for _, host := range []struct {
		start string
		ids   int
	}{
		{"feeds.acast.com/public/shows/", 1},
		{"omnycontent.com/d/playlist/", 2}, // the publisher and the show, but not the playlist, which may be unlisted
		{"anchor.fm/s/", 1},
		{"blogger.com/feeds/", 1},
	} {
		if strings.HasPrefix(location, host.start) {
			return strings.Count(host.start, "/") + host.ids
		}
	}
	return 0
}

// tokenWithin returns a value without the words and small numbers around its token, as in "feed-TOKEN",
// "secret:TOKEN" and "12_TOKEN". A feed may repeat the token alone.
func tokenWithin(value string) string {
	if isHexadecimal(strings.ReplaceAll(value, "-", "")) {
		return value // the parts of a UUID may look like either
	}
	parts := slices.DeleteFunc(strings.FieldsFunc(value, isSeparator), isCommonplace)
	if len(parts) == 0 {
		return value
	}
	last := parts[len(parts)-1]
	end := strings.LastIndex(value, last) + len(last)
	if strings.Trim(value[end:], "=") == "" {
		end = len(value) // the padding of base64 is part of the token
	}
	return value[strings.Index(value, parts[0]):end]
}

func endsIn(name string, endings ...string) bool {
	name = letters(name)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// letters makes "api_key", "API-Key" and "apiKey2" the same name.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
