package secret

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// punctuation is how the parameters of an address are set apart.
type punctuation struct {
	equals       string
	starts, ends []string
}

var (
	plainSigns = punctuation{equals: "=", starts: []string{"?", "&", ";", "#"}}
	// An address that is a parameter of another has its signs escaped.
	escapedSigns = punctuation{equals: "%3D", starts: []string{"%3F", "%26", "%23"}, ends: []string{"%26", "%23"}}
)

// HideByName hides the password of each address, and the value of each parameter whose name says that
// it is secret, as in "?access_token=…". The text may be a link, or HTML that holds some.
func HideByName(text string) string {
	return escapedSigns.hide(plainSigns.hide(hidePasswords(text)))
}

// hidePasswords uses no regular expression, since every text that is read passes through it.
func hidePasswords(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	parts := strings.Split(text, "://")
	anyHidden := false
	for i := 1; i < len(parts); i++ {
		end := strings.IndexAny(parts[i], "@/?#\"<> \t\r\n")
		isWeb := strings.HasSuffix(parts[i-1], "http") || strings.HasSuffix(parts[i-1], "https")
		if !isWeb || end < 0 || parts[i][end] != '@' {
			continue
		}
		name, password, _ := strings.Cut(parts[i][:end], ":")
		if password != "" && !strings.HasPrefix(password, redacted) {
			parts[i] = name + ":" + redacted + parts[i][end:]
			anyHidden = true
		}
	}
	if !anyHidden {
		return text
	}
	return strings.Join(parts, "://")
}

// IsSigned reports whether all that HideByName hides in a file's address is a bare "token". That is how
// hosts sign one file for a while, whereas an "access_token" or a password opens an account.
func IsSigned(address string) bool {
	unsigned := strings.NewReplacer("?token=", "?", "&token=", "&").Replace(address)
	return HideByName(address) != address && HideByName(unsigned) == unsigned
}

func (p punctuation) hide(text string) string {
	var hidden strings.Builder
	copied := 0
	for at := 0; ; {
		length := strings.Index(text[at:], p.equals)
		if length < 0 {
			break
		}
		name := p.parameterEnding(text[:at+length])
		at += length + len(p.equals)
		if name == "" || !namesSecret(name) {
			continue
		}
		value := p.leadingValue(text[at:])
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
func (p punctuation) parameterEnding(text string) string {
	start := len(text)
	for start > 0 && (isWordByte(text[start-1]) || strings.IndexByte("_-.[]", text[start-1]) >= 0) {
		start--
	}
	for _, sign := range p.starts {
		if name, found := strings.CutPrefix(text[max(0, start-1):], sign); found {
			return name
		}
	}
	return ""
}

// leadingValue returns the value of a parameter that text begins with. A sentence keeps its full stop.
func (p punctuation) leadingValue(text string) string {
	if end := strings.IndexAny(text, "&#\"'<>() \t\r\n"); end >= 0 {
		text = text[:end]
	}
	for _, sign := range p.ends {
		text, _, _ = strings.Cut(text, sign)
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
