// Package secret decides what in a subscription's URL is secret, and keeps it
// out of everything that is stored or shown. Where it cannot tell a secret from
// a public id it hides it; the owner can then mark the feed as public.
package secret

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// mask stands for a secret in an address that is shown but never requested.
const mask = "***"

// youTubeFeeds is the path of YouTube's feeds, and of its mirrors'. Their parameters only name a channel or a
// playlist, and many a channel's name looks random.
const youTubeFeeds = "/feeds/videos.xml"

// userLabel is what stands before a user name.
const userLabel = "//"

// Set is the secrets of one subscription. The zero Set has none. A Set is safe
// for concurrent use.
type Set struct {
	address *url.URL
	public  bool
	masked  string
	any     bool
	secrets []secret

	// spellings is worked out on first use, since most polls find nothing new.
	spellings func() *spellings
}

// secret is one value that a feed may repeat.
type secret struct {
	value string // unescaped
	label string // what stands before it in the URL: "token=", "user:" or "/"

	commonplace bool // it could stand in a feed by chance, so it is hidden only after its label
	inHeader    bool
}

// In returns the secrets in a subscription's URL. When the owner has marked the
// feed as public, only what is certain counts: the user name and password, and
// parameters with names such as "token".
func In(subscriptionURL string, public bool) Set {
	if link.IsMailbox(subscriptionURL) {
		return inMailbox(subscriptionURL)
	}
	u, err := link.Parse(subscriptionURL)
	if err != nil {
		return inInvalid(subscriptionURL)
	}
	if u.Host == "" {
		return inInvalid(subscriptionURL)
	}
	set := Set{address: u, public: public}
	scheme, rest, _ := strings.Cut(link.Bare(subscriptionURL), "://")
	host, _, _ := strings.Cut(rest, "/")
	user := set.maskUser(u.User)
	segments := set.maskPath(strings.TrimPrefix(rest, host), public)
	query := set.maskQuery(u.RawQuery, public || strings.HasSuffix(u.Path, youTubeFeeds))
	set.masked = scheme + "://" + user + host + segments + query
	return set.prepared()
}

// inMailbox masks the name as well as the password, since it is often the owner's own address.
func inMailbox(address string) Set {
	set := Set{any: true, masked: link.Bare(address)}
	if u, err := link.Parse(address); err == nil {
		password, _ := u.User.Password()
		set.add(u.User.Username()+":", password)
	}
	return set.prepared()
}

// inInvalid masks what might be secret in text that was meant as an address.
func inInvalid(text string) Set {
	var discarded Set
	masked := discarded.maskPath(link.Bare(text), false)
	return Set{masked: masked, any: masked != text}
}

// WithHeader returns the set for a feed that is also requested with these
// headers. Such a feed has a credential, and a token in a header is hidden if
// the feed repeats it. Values such as a language or a referring page are left in
// items, which may well hold the same words.
func (s Set) WithHeader(header http.Header) Set {
	if len(header) == 0 {
		return s
	}
	s.any = true
	s.secrets = slices.Clone(s.secrets)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, token := range headerTokens(name, strings.Join(header[name], ";")) {
			s.secrets = append(s.secrets, secret{value: token, inHeader: true})
		}
	}
	return s.prepared()
}

// WithRedirect returns the set for a document that a private feed has redirected
// to. Its address may hold a new token, which the document may repeat.
func (s Set) WithRedirect(address string) Set {
	if !s.any {
		return s
	}
	known := len(s.secrets)
	s.secrets = slices.Clone(s.secrets)
	for _, found := range In(address, s.public).secrets {
		if !slices.ContainsFunc(s.secrets, func(old secret) bool { return old.value == found.value }) {
			s.secrets = append(s.secrets, found)
		}
	}
	if len(s.secrets) == known {
		return s
	}
	return s.prepared()
}

// headerTokens finds the tokens in "Bearer TOKEN" and in "name=TOKEN; theme=dark".
func headerTokens(name, value string) []string {
	var tokens []string
	for field := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(` ;,"`, r) }) {
		label, token, _ := strings.Cut(field, "=")
		if strings.Trim(token, "=") == "" {
			label = name
			token = field
		}
		if !strings.Contains(token, "://") && !isCommonplace(token) && judgeParameter(label, token, false) == hidden {
			tokens = append(tokens, link.Unescape(token))
		}
	}
	return tokens
}

func (s Set) prepared() Set {
	if len(s.secrets) > 0 {
		secrets := s.secrets
		s.spellings = sync.OnceValue(func() *spellings { return spell(secrets) })
	}
	return s
}

// Any reports whether the feed has a credential.
func (s Set) Any() bool { return s.any }

// MayBePublic reports whether a part of the URL is hidden only because it looks like a secret.
func (s Set) MayBePublic() bool {
	return s.address != nil && strings.Count(s.masked, mask) > strings.Count(In(s.address.String(), true).masked, mask)
}

// LostIn reports whether another address for the feed lacks a token that the path or query of its own has.
func (s Set) LostIn(address string) bool {
	count := func(masked string) int { return strings.Count(link.WithoutUser(masked), mask) }
	return count(In(s.Restore(address), s.public).masked) < count(s.masked)
}

// Masked returns the URL with *** for each secret. The rest stays, so that a
// person can tell two feeds of one site apart.
func (s Set) Masked() string { return s.masked }

func (s *Set) add(label, value string) {
	s.any = true
	if value != "" {
		s.secrets = append(s.secrets, secret{value: value, label: label, commonplace: isCommonplace(value)})
	}
	if token := tokenWithin(value); token != value && len(token) >= minPathToken && LooksRandom(token) {
		s.secrets = append(s.secrets, secret{value: token})
	}
}
