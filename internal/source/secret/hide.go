package secret

import (
	"net/url"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// A spelling this long is no part of another word by chance.
const unmistakable = 12

// Hide replaces the secrets wherever text repeats them, in any spelling. The
// text may be a link, a title or HTML. A parameter of the subscription becomes
// "name=redacted"; elsewhere the word is numbered, as in "/redacted1/post".
func (s Set) Hide(text string) string {
	if s.spellings == nil {
		return text
	}
	byStart := &s.spellings().byStart
	var hidden strings.Builder
	copied, inWord := 0, false
	for at := 0; at < len(text); {
		c, width := readByte(text[at:])
		if length, replacement := match(byStart[c], text[at:], inWord); length > 0 {
			hidden.WriteString(text[copied:at])
			hidden.WriteString(replacement)
			width = length
			copied = at + length
		}
		inWord = isWordByte(c)
		at += width
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

// match returns the length of the secret that text begins with, or 0, and what to write in its place.
func match(candidates []*spelling, text string, inWord bool) (length int, replacement string) {
	for _, s := range candidates {
		label := prefixLength(text, s.label)
		couldBeChance := s.commonplace || (inWord && len(s.text) < unmistakable)
		if label == 0 && couldBeChance {
			continue
		}
		value := prefixLength(text[label:], s.text)
		if value == 0 {
			continue
		}
		length = label + value
		if !s.mayPrecede(text[length:]) {
			continue
		}
		if s.isParameter() && text[:label] == s.label {
			return length, s.label + redacted
		}
		return length, text[:label] + s.placeholder
	}
	return 0, ""
}

// mayPrecede reports whether the spelling is the secret when rest follows it, and not the start of something else.
func (s *spelling) mayPrecede(rest string) bool {
	var next byte
	if rest != "" {
		next, _ = readByte(rest)
	}
	if s.commonplace && s.label == userLabel {
		return next == '@' || next == ':' // "//news.example" is a host
	}
	return len(s.text) >= unmistakable || !isWordByte(next)
}

func (s *spelling) isParameter() bool { return strings.HasSuffix(s.label, "=") }

// Reveal undoes Hide for a link that is about to be requested. It does so only
// on the subscription's own site: anybody who can post to a feed could write
// "token=redacted" into a link to a server of their own.
func (s Set) Reveal(address string) string {
	if !s.isOwnSite(address) {
		return address
	}
	return s.Restore(address)
}

// Restorable returns an address that a feed has redirected to, without its
// secrets. It returns "" if Restore could not put them back, as with a new token.
func (s Set) Restorable(address string) string {
	hidden := s.WithRedirect(address).Hide(address)
	if s.Restore(hidden) != address {
		return ""
	}
	return hidden
}

// HideToRestore is Hide for an address in a feed that may be on another site. It returns "" for one that
// imitates a hidden secret, so Restore puts back only what the feed's author already knew.
func (s Set) HideToRestore(address string) string {
	if strings.Contains(address, redacted) {
		return ""
	}
	return s.Hide(address)
}

// Restore undoes Hide on any site. It is only for an address from Restorable or HideToRestore.
func (s Set) Restore(address string) string {
	if s.spellings == nil || !link.IsHTTP(address) {
		return address
	}
	target, err := link.Parse(address)
	if err != nil {
		return address
	}
	// The host is left as it is: with a secret in its name it would be another host.
	start := len(target.Scheme + "://")
	end := strings.IndexAny(address[start:], "/?#")
	if end < 0 {
		return address
	}
	return address[:start+end] + s.restorer(link.SameOrigin(s.address, target)).Replace(address[start+end:])
}

// Unhider returns a function that undoes Hide in any text. It is for a feed that has turned out to be public.
func (s Set) Unhider() func(text string) string {
	if s.spellings == nil {
		return func(text string) string { return text }
	}
	return s.restorer(false).Replace
}

// restorer replaces each placeholder with its secret, as an address would spell that.
func (s Set) restorer(withHeaders bool) *strings.Replacer {
	var pairs []string
	for _, spelled := range s.spellings().all {
		if spelled.inHeader && !withHeaders {
			continue
		}
		escaped := strings.ReplaceAll(url.QueryEscape(spelled.text), "+", "%20")
		pairs = append(pairs, spelled.placeholder, escaped)
		if spelled.isParameter() {
			// The first pair keeps the second from taking the start of a numbered placeholder.
			pairs = append(pairs, spelled.label+spelled.placeholder, spelled.label+escaped)
			pairs = append(pairs, spelled.label+redacted, spelled.label+escaped)
		}
	}
	return strings.NewReplacer(pairs...)
}

func (s Set) isOwnSite(address string) bool {
	target, err := link.Parse(address)
	if err != nil {
		return false
	}
	if s.address == nil || (target.Scheme != "https" && target.Scheme != s.address.Scheme) {
		return false
	}
	return strings.EqualFold(target.Hostname(), s.address.Hostname()) || link.Domain(target) == link.Domain(s.address)
}
