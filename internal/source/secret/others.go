package secret

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// HideByName hides the value of each parameter whose name says that it is secret, as in "?access_token=…".
// The text may be a link, or HTML that holds some.
func HideByName(text string) string {
	var hidden strings.Builder
	copied := 0
	for at := 0; ; {
		length := strings.IndexByte(text[at:], '=')
		if length < 0 {
			break
		}
		name := parameterEnding(text[:at+length])
		at += length + 1
		if name == "" || !namesSecret(name) {
			continue
		}
		value := leadingValue(text[at:])
		if !isSwitch(value) && !strings.HasPrefix(value, redacted) {
			hidden.WriteString(text[copied:at] + redacted)
			copied = at + len(value)
		}
		at += len(value)
	}
	if copied == 0 {
		return text
	}
	return hidden.String() + text[copied:]
}

// parameterEnding returns the name of the parameter that text ends with, or "" if its last word is none.
func parameterEnding(text string) string {
	start := len(text)
	for start > 0 && (isWordByte(text[start-1]) || text[start-1] == '_' || text[start-1] == '-') {
		start--
	}
	if start == 0 || strings.IndexByte("?&;#", text[start-1]) < 0 {
		return ""
	}
	return text[start:]
}

// leadingValue returns the value of a parameter that text begins with. A sentence keeps its full stop.
func leadingValue(text string) string {
	if end := strings.IndexAny(text, "&#\"'<>() \t\r\n"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, ".,")
}

// Pool is the tokens of all subscriptions. One feed may repeat another's, as a feed of stars does that lists a post
// of a private one. What it hides cannot be revealed, so it takes only what no text holds by chance.
type Pool struct {
	replacer *strings.Replacer // nil when there are none
}

// NewPool gathers the secrets of some sets.
func NewPool(sets []Set) Pool {
	var tokens []string
	for _, set := range sets {
		for _, s := range set.secrets {
			isLong := len(s.value) >= unmistakable && !isPlainWords(s.value)
			if !s.commonplace && (isLong || LooksRandom(s.value)) {
				tokens = append(tokens, s.value, url.QueryEscape(s.value), url.PathEscape(s.value))
			}
		}
	}
	if len(tokens) == 0 {
		return Pool{}
	}
	// The longest come first, so that one which contains another is hidden whole.
	slices.SortFunc(tokens, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, token := range tokens {
		pairs = append(pairs, token, redacted)
	}
	return Pool{replacer: strings.NewReplacer(pairs...)}
}

// Hide replaces the tokens wherever text has them.
func (p Pool) Hide(text string) string {
	if p.replacer == nil {
		return text
	}
	return p.replacer.Replace(text)
}
