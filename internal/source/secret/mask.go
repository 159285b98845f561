package secret

import (
	"net/url"
	"path"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// Each of these returns a part of a subscription's URL as it may be shown, and adds the secrets in it to the set.

func (s *Set) maskUser(user *url.Userinfo) string {
	if user == nil {
		return ""
	}
	name := user.Username()
	password, _ := user.Password()
	if password == "" || LooksRandom(name) {
		// A name with no password is usually a token.
		s.add(userLabel, name)
		s.add(name+":", password)
		return mask + "@"
	}
	s.add(name+":", password)
	return url.User(name).String() + ":" + mask + "@"
}

func (s *Set) maskPath(rawPath string, public bool) string {
	if public {
		return rawPath
	}
	segments := strings.Split(rawPath, "/")
	before := ""
	followsSecret := false
	for i, segment := range segments {
		stem := strings.TrimSuffix(segment, extension(segment))
		value := link.Unescape(stem)
		// The id of a show is often followed by a short one for the listener.
		isSecret := isSecretSegment(before, value) || (followsSecret && LooksRandom(value))
		isSecret = isSecret && i >= firstPrivateSegment(s.address)
		followsSecret = isSecret
		if isSecret {
			s.add("/", value)
			segments[i] = mask + segment[len(stem):]
		}
		before = value
	}
	return strings.Join(segments, "/")
}

// extension returns an ending such as ".xml", but not the last part of a token that has dots.
func extension(segment string) string {
	ending := path.Ext(segment)
	if len(ending) > len(".atom") {
		return ""
	}
	return ending
}

func (s *Set) maskQuery(rawQuery string, public bool) string {
	if rawQuery == "" {
		return ""
	}
	pairs := strings.Split(rawQuery, "&")
	for i, pair := range pairs {
		// Some servers also take a semicolon between parameters.
		parts := strings.Split(pair, ";")
		for j, part := range parts {
			parts[j] = s.maskParameter(part, public)
		}
		pairs[i] = strings.Join(parts, ";")
	}
	return "?" + strings.Join(pairs, "&")
}

func (s *Set) maskParameter(pair string, public bool) string {
	name, rawValue, named := strings.Cut(pair, "=")
	if !named || (strings.Trim(rawValue, "=") == "" && LooksRandom(link.Unescape(name))) {
		// The token is the whole parameter, perhaps with the padding of base64.
		if public || !LooksRandom(link.Unescape(pair)) {
			return pair
		}
		s.add("?", link.Unescape(pair))
		return mask
	}
	value := link.Unescape(rawValue)
	if strings.Contains(value, "://") && !namesSecret(name) {
		return name + "=" + s.maskInnerURL(rawValue, public)
	}
	switch judgeParameter(link.Unescape(name), value, public) {
	case open:
		return pair
	case maskedOnly:
		s.any = true
	case labelled:
		s.any = true
		s.secrets = append(s.secrets, secret{value: value, label: link.Unescape(name) + "=", commonplace: true})
	case hidden:
		s.add(link.Unescape(name)+"=", value)
	}
	return name + "=" + mask
}

// maskInnerURL is for a service that takes another feed's address as a parameter.
func (s *Set) maskInnerURL(rawValue string, public bool) string {
	inner := In(link.Unescape(rawValue), public)
	if !inner.any {
		return rawValue
	}
	s.any = true
	s.secrets = append(s.secrets, inner.secrets...)
	return mask
}
