package prose

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8. Valid UTF-8 is read as such, since editors and
// servers often leave an older label in place. Otherwise a byte order mark
// decides, and then the first label that names a character set. Invalid bytes become U+FFFD.
func Decode(data []byte, labels ...string) []byte {
	source, name := labelled(labels)
	// Text in these character sets is valid UTF-8 by accident.
	labelWins := name == "iso-2022-jp" || name == "utf-16le" || name == "utf-16be"
	if !labelWins && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	// These decoders replace what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(source.NewDecoder()), data)
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

func labelled(labels []string) (encoding.Encoding, string) {
	for _, label := range labels {
		if source, name := charset.Lookup(label); source != nil {
			return source, name
		}
	}
	return unicode.UTF8, "utf-8"
}

// ErrNotUnicode is the cause given for a file in a legacy character set, which cannot be read without guessing.
var ErrNotUnicode = errors.New("not UTF-8 text; save the file as UTF-8")

// DecodeFile is Decode for a file that a person saved. It refuses where Decode would replace.
func DecodeFile(data []byte, labels ...string) ([]byte, error) {
	text := Decode(data, labels...)
	bad := bytes.IndexAny(text, "\x00\uFFFD")
	if bad < 0 || (utf8.Valid(data) && bytes.IndexByte(text, 0) < 0) {
		return text, nil
	}
	return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:bad], []byte("\n")), ErrNotUnicode)
}
