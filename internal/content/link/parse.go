package link

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// ErrInvalid is the error of Parse. Unlike those of net/url, it does not quote
// the address, which may hold a password.
var ErrInvalid = errors.New("not a valid URL")

// Parse is url.Parse for an address as people type it. Like a browser, it also
// takes a user name or password that is not escaped, such as "spaß", and a
// percent sign that begins no escape.
func Parse(raw string) (*url.URL, error) {
	if u, err := url.Parse(raw); err == nil {
		return u, nil
	}
	u, err := url.Parse(escapeUserInfo(escapeStrayPercents(raw)))
	if err != nil {
		return nil, ErrInvalid
	}
	return u, nil
}

// Unescape undoes the escapes in a part of an address, and keeps a percent sign that begins none.
func Unescape(part string) string {
	plain, _ := url.PathUnescape(escapeStrayPercents(part))
	return plain
}

func escapeStrayPercents(raw string) string {
	var escaped strings.Builder
	for i := range len(raw) {
		escaped.WriteByte(raw[i])
		if raw[i] != '%' {
			continue
		}
		if _, err := url.PathUnescape(raw[i:min(i+3, len(raw))]); err != nil {
			escaped.WriteString("25")
		}
	}
	return escaped.String()
}

// cutUserInfo cuts a URL around "user:password@". Without that, before is the whole of it.
func cutUserInfo(raw string) (before, userInfo, after string) {
	scheme, rest, _ := strings.Cut(raw, "://")
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	at := strings.LastIndex(authority, "@")
	if at < 0 {
		return raw, "", ""
	}
	return scheme + "://", rest[:at], rest[at+1:]
}

// escapeUserInfo keeps the colon before the password, and the escapes that are there already.
func escapeUserInfo(raw string) string {
	before, userInfo, after := cutUserInfo(raw)
	if userInfo == "" {
		return raw
	}
	kept := strings.NewReplacer("%3A", ":", "%25", "%", "+", "%20")
	return before + kept.Replace(url.QueryEscape(userInfo)) + "@" + after
}

// Domain returns the registrable domain of u, such as "example.co.uk" for
// "a.blogs.example.co.uk". An IP address or a name like "localhost" has none,
// and gives its Authority.
func Domain(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if net.ParseIP(host) != nil {
		return Authority(u)
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return Authority(u)
	}
	return domain
}

// HostOf is Authority for an address as text. It is "" for an invalid one.
func HostOf(raw string) string {
	u, err := Parse(raw)
	if err != nil {
		return ""
	}
	return Authority(u)
}

// DomainOf is Domain for an address as text. It is "" for an invalid one.
func DomainOf(raw string) string {
	u, err := Parse(raw)
	if err != nil {
		return ""
	}
	return Domain(u)
}
