package secret

import (
	"strings"
	"unicode"
)

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
)

// LooksRandom tells a token from what people write, such as
// "machine-learning-2027", "AndroidDevelopersBlog" or "web3".
func LooksRandom(value string) bool {
	if len(value) < 8 || strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII }) {
		return false
	}
	if isHexadecimal(strings.ReplaceAll(value, "-", "")) {
		return true
	}
	oddPlaces, length := 0, 0
	for part := range strings.FieldsFuncSeq(value, isSeparator) {
		oddInPart := countOddPlaces(part)
		if isRandomPart(part, oddInPart) {
			return true
		}
		oddPlaces += oddInPart
		length += len(part)
	}
	// A token may be cut into short parts: "x7Kq-9fLm-2PwZ".
	return oddPlaces >= 6 && oddPlaces*4 >= length
}

// isHexadecimal leaves out dates and the numbers that count users or posts.
func isHexadecimal(value string) bool {
	if !consistsOf(value, hexDigits) {
		return false
	}
	return len(value) >= 16 || (len(value) >= 10 && !consistsOf(value, digits))
}

// isRandomPart judges a run of letters and digits.
func isRandomPart(part string, oddPlaces int) bool {
	switch {
	case len(part) < 8:
		return false
	case len(part) >= 32 || isHexadecimal(part):
		return true
	case oddPlaces >= 4 && oddPlaces*5 >= len(part):
		return true
	case oddPlaces >= 3 && len(part) >= 16 && !consistsOf(part[1:], lowercase):
		return true
	}
	// A long word with a number that is not a year: "readerpass48213".
	number := strings.TrimFunc(part, unicode.IsLetter)
	isYear := len(number) == 4 && (strings.HasPrefix(number, "19") || strings.HasPrefix(number, "20"))
	return len(part) >= 14 && len(number) >= 3 && !isYear && number != part
}

// countOddPlaces counts the places that would be odd in words: a change between
// letters and digits, a capital that begins no word, and letters that nobody
// could pronounce.
func countOddPlaces(part string) int {
	oddPlaces, consonants := 0, 0
	hasSmallLetters := strings.ContainsAny(part, lowercase)
	for i, c := range []byte(part) {
		previous := part[max(i-1, 0)]
		startsWord := isUpper(c) && i+2 < len(part) && isLower(part[i+1]) && isLower(part[i+2])
		switch {
		case isDigit(c) || isVowel(c):
			consonants = 0
		case startsWord:
			consonants = 1
		case c == 'h' && strings.IndexByte("cgpstwz", previous) >= 0:
			continue // one sound, as in "sch" or "th"
		case hasSmallLetters && isUpper(c):
			consonants = 0 // an abbreviation, as in "PostgreSQL"
		default:
			consonants++
		}
		switch {
		case isDigit(c) != isDigit(previous):
			oddPlaces++
		case isUpper(c) && isLower(previous) && !startsWord:
			oddPlaces++
		case isLower(c) && isUpper(previous) && i >= 2 && isUpper(part[i-2]):
			oddPlaces++
		case consonants >= 4:
			oddPlaces++
		case consonants >= 2 && (isRare(c) || isRare(previous)):
			oddPlaces++
		}
	}
	return oddPlaces
}

// isCommonplace reports whether value could turn up in a feed by chance, as a
// word or a number. Such a secret is hidden only where its label precedes it.
func isCommonplace(value string) bool {
	switch {
	case len(value) < 6:
		return true
	case consistsOf(value, digits):
		return len(value) < 8
	}
	return len(value) < 12 && consistsOf(strings.ToLower(value[:1])+value[1:], lowercase) && !LooksRandom(value)
}

func consistsOf(value, characters string) bool { return strings.Trim(value, characters) == "" }

func isAlphanumeric(value string) bool { return !strings.ContainsFunc(value, isSeparator) }

func isSeparator(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) }

func isWordByte(c byte) bool { return isDigit(c) || isLower(c) || isUpper(c) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func isVowel(c byte) bool { return strings.IndexByte("aeiouyAEIOUY", c) >= 0 }

// isRare reports whether c is a consonant that seldom stands beside another.
func isRare(c byte) bool { return strings.IndexByte("jqvxJQVX", c) >= 0 }
