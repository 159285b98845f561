// Package link parses, compares and checks URLs. It never uses the network.
package link

import (
	"net/url"
	"slices"
	"strings"
)

// IsHTTP reports whether raw is an absolute http or https URL, the only kind we
// write as a link or request.
func IsHTTP(raw string) bool {
	u, err := url.Parse(raw)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// Canonical returns a key that is equal for two spellings of one page: without
// redirector, scheme, "www.", default port, trailing slash and tracking parameters.
// The fragment stays, because anchors on one changelog page are different stories.
// Hashes of the key are stored, so a change here makes known items look new.
func Canonical(raw string) string {
	u, err := url.Parse(Unwrap(strings.TrimSpace(raw)))
	if err != nil {
		return strings.TrimSpace(raw)
	}
	if u.Host == "" {
		return strings.TrimSpace(raw)
	}
	key := strings.TrimPrefix(Authority(u), "www.") + strings.TrimRight(u.Path, "/")
	if query := canonicalQuery(u.RawQuery); query != "" {
		key += "?" + query
	}
	if fragment := canonicalQuery(u.Fragment); fragment != "" {
		key += "#" + fragment
	}
	return key
}

// Authority returns the lower-case host of u, with its port unless that is the default.
func Authority(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		return strings.TrimSuffix(host, ":443")
	}
	return strings.TrimSuffix(host, ":80")
}

// SameOrigin reports whether target has the scheme, host and port of home. It
// also accepts the step from http to https, which most sites ask for.
func SameOrigin(home, target *url.URL) bool {
	return Authority(home) == Authority(target) && (home.Scheme == target.Scheme || target.Scheme == "https")
}

// canonicalQuery returns the parameters that choose the page, unescaped and sorted.
func canonicalQuery(query string) string {
	if query == "" {
		return ""
	}
	pairs := slices.DeleteFunc(strings.Split(query, "&"), isTracking)
	for i, pair := range pairs {
		if plain, err := url.PathUnescape(pair); err == nil {
			pairs[i] = plain
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

// AtOrigin is SameOrigin for two addresses as text. It is false if either is invalid.
func AtOrigin(home, target string) bool {
	homeURL, homeErr := Parse(home)
	targetURL, targetErr := Parse(target)
	return homeErr == nil && targetErr == nil && SameOrigin(homeURL, targetURL)
}
