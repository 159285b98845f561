package prose

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8. A byte order mark decides; else the first label
// that names a character set; else data is UTF-8. Invalid bytes become U+FFFD.
func Decode(data []byte, labels ...string) []byte {
	source := unicode.UTF8
	for _, label := range labels {
		if encoding, name := charset.Lookup(label); encoding != nil {
			if name != "utf-8" {
				source = encoding
			}
			break
		}
	}
	if source == unicode.UTF8 && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF")) // the usual case needs no copy
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(source.NewDecoder()), data) // these decoders replace, and never fail
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

// ErrNotUnicode is the cause given for a file in a legacy character set, which cannot be read without guessing.
var ErrNotUnicode = errors.New("not UTF-8 text; save the file as UTF-8")

// DecodeFile is Decode for a file that a person saved. It refuses where Decode would replace.
func DecodeFile(data []byte, labels ...string) ([]byte, error) {
	if utf8.Valid(data) {
		labels = nil // an editor that saves as UTF-8 leaves an older declaration as it was
	}
	text := Decode(data, labels...)
	bad := bytes.IndexAny(text, "\x00\uFFFD")
	if bad < 0 || utf8.Valid(data) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:bad], []byte("\n")), ErrNotUnicode)
}
