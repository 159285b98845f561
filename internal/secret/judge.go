package secret

import (
	"slices"
	"strings"
)

// verdict is what becomes of a query parameter.
type verdict int

const (
	open     verdict = iota
	unlikely         // masked in the feed's address, which costs nothing, but left in links
	hidden
)

func judgeParameter(name, value string, public bool) verdict {
	switch {
	case value == "":
		return open
	case namesSecret(name):
		return hidden
	case public || namesSubject(name) || isPublicID(value):
		return open
	case looksRandom(value) || len(value) >= 16 && isAlphanumeric(value):
		return hidden
	case endsIn(name, "code", "hash") && !isCommonplace(value):
		return hidden
	case !endsIn(name, "key", "sig", "signature", "session", "sessionid"):
		return open
	case len(value) >= 6 && strings.ContainsAny(value, digits) || !isCommonplace(value):
		return hidden
	}
	return unlikely // "key=golang", "session=2027"
}

// isSecretSegment judges a segment of a path, without its extension, given the one before it.
func isSecretSegment(before, segment string) bool {
	if name, value, named := strings.Cut(segment, "="); named && judgeParameter(name, value, false) == hidden {
		return true
	}
	if namesSubject(before) || isPublicID(segment) {
		return false
	}
	announced := namesSecret(before) || endsIn(before, "private", "key")
	if announced && len(segment) >= 8 && (strings.ContainsAny(segment, digits) || len(segment) >= 16) {
		return isAlphanumeric(segment) || looksRandom(segment)
	}
	return looksRandom(segment)
}

// namesSecret reports whether a parameter's name leaves no doubt.
func namesSecret(name string) bool {
	return endsIn(name, "token", "secret", "password", "passwd", "pwd", "pass", "passkey", "passphrase", "jwt",
		"auth", "authorization", "credential", "credentials",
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

// isPublicID knows ids by their form: a YouTube channel's, and a decentralised id such as Bluesky's.
func isPublicID(value string) bool {
	return len(value) == 24 && strings.HasPrefix(value, "UC") || strings.HasPrefix(value, "did:")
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
