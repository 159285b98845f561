package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"
)

// redacted stands for a secret in an item. Hashes of items that hold
// "token=redacted" are stored, so the word cannot change.
const redacted = "redacted"

// minForm is the length below which a secret in another form is too likely to be something else.
const minForm = 8

// spelling is one way in which a feed may write a secret. Escapes such as %2B
// make no further spellings, since readByte sees through them.
type spelling struct {
	secret
	text        string
	placeholder string // tells Reveal which secret this was, and how it was written
}

// spellings holds the longest first, so that one which contains another is hidden whole.
type spellings struct {
	all     []spelling
	byStart [256][]*spelling // by the first byte of the text, and of the label
}

func spell(secrets []secret) *spellings {
	var all []spelling
	for i, s := range secrets {
		number := strconv.Itoa(i + 1)
		all = append(all, spelling{secret: s, text: s.value, placeholder: redacted + number})
		value := s.value
		if s.commonplace {
			value = s.label + s.value
		}
		for _, form := range otherForms(value) {
			known := slices.ContainsFunc(all, func(s spelling) bool { return s.text == form.text })
			if known || form.text == value || len(form.text) < minForm {
				continue
			}
			all = append(all, spelling{
				secret:      secret{inHeader: s.inHeader},
				text:        form.text,
				placeholder: redacted + "-" + form.name + number,
			})
		}
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return cmp.Compare(len(b.text), len(a.text)) })
	found := &spellings{all: all}
	for i := range all {
		s := &all[i]
		found.byStart[s.text[0]] = append(found.byStart[s.text[0]], s)
		if s.label != "" {
			found.byStart[s.label[0]] = append(found.byStart[s.label[0]], s)
		}
	}
	return found
}

type form struct{ name, text string }

func otherForms(value string) []form {
	inHex := hex.EncodeToString([]byte(value))
	forms := []form{
		{"lower", strings.ToLower(value)},
		{"upper", strings.ToUpper(value)},
		{"joined", strings.ReplaceAll(value, "-", "")},
		{"unpadded", strings.TrimRight(value, "=")},
		{"urlsafe", urlSafe(strings.TrimRight(value, "="))},
		{"hex", inHex},
		{"upperhex", strings.ToUpper(inHex)},
	}
	// Inside a longer text in base64, a value has one of three spellings, by where it begins.
	for offset, name := range []string{"basea", "baseb", "basec"} {
		encoded := base64Within(value, offset)
		forms = append(forms, form{name, encoded}, form{name + "url", urlSafe(encoded)})
	}
	return forms
}

// base64Within returns the characters that depend on value alone when offset bytes precede it.
func base64Within(value string, offset int) string {
	encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
	first := (offset*8 + 5) / 6
	end := (offset + len(value)) * 8 / 6
	return encoded[first:max(first, end)]
}

func urlSafe(encoded string) string {
	return strings.ReplaceAll(strings.ReplaceAll(encoded, "+", "-"), "/", "_")
}

// readByte returns the first byte that text stands for, and how much of text
// spells it. It reads URL escapes, also repeated ones, and HTML character references.
func readByte(text string) (value byte, width int) {
	switch text[0] {
	case '%':
		width = 1
		value = '%'
		for value == '%' && len(text) >= width+2 && consistsOf(text[width:width+2], hexDigits) {
			number, _ := strconv.ParseUint(text[width:width+2], 16, 8)
			value = byte(number)
			width += 2
		}
		return value, width
	case '&':
		width = strings.IndexByte(text[:min(len(text), len("&#x0000002B;"))], ';') + 1
		if plain := html.UnescapeString(text[:width]); len(plain) == 1 {
			return plain[0], width
		}
	}
	return text[0], 1
}

// prefixLength returns how much of the start of text spells want, or 0 if it does not.
func prefixLength(text, want string) int {
	length := 0
	for _, wanted := range []byte(want) {
		if length == len(text) {
			return 0
		}
		got, width := readByte(text[length:])
		switch {
		case got == wanted, got == ' ' && wanted == '+', got == '+' && wanted == ' ':
			length += width
		case text[length] == wanted:
			length++ // a secret's own % or &, which only looks like an escape
		default:
			return 0
		}
	}
	return length
}
