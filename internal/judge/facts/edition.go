package facts

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Edition holds the numbers that tell a report from others in the same words: versions, advisories and episodes.
type Edition struct {
	// labelled files each number under what it numbers, such as "firefox" or "episode".
	labelled map[string][]string
	// wording is the title without its numbers, and numbers those of them that are no count or amount.
	wording, numbers string
}

const (
	anyVersion  = "(version)"
	anyAdvisory = "(advisory)"
	anyEpisode  = "(episode)"
)

// editionLabel returns what a number after this lower-case word numbers, or "".
func editionLabel(word string) string {
	switch word {
	case "v", "version", "release":
		return anyVersion
	case "#", "第", "episode", "ep", "issue":
		return anyEpisode
	case "part", "chapter", "season", "volume", "week", "build", "update", "patch":
		return word
	case "alpha", "beta", "rc", "preview":
		return word
	}
	return ""
}

var (
	advisoryPattern = lazy.Regexp(advisorySyntax)
	episodePattern  = lazy.Regexp(`(?i)\bS\d+ ?E\d+\b|第[` + cjkNumerals + `]+[期集话話]`)
	// A number, with the word before it and any mark of a pre-release or a patch after it.
	labelledPattern = lazy.Regexp(`(?P<label>[#第$€£]|[A-Za-z]+(?:\.[a-z]+|\+\+)?)?\.?[ -]?v?(?P<number>\d+(?:[.,]\d+)*)` +
		`(?P<suffix>(?i:[ -]?(?:alpha|beta|rc)[ .]?\d*\b)|[a-z]\d*\b)?`)
	// What follows a number that measures something.
	amountPattern    = lazy.Regexp(`^(?:[%万亿萬億倍级]|[ -]?(?i:percent|per cent|[mb]illion|trillion|magnitude|bn|[mbk])\b)`)
	anyNumberPattern = lazy.Regexp(`[$€£]?\d+(?:[-./,]?\w)*`)
)

// ReadEdition finds the edition in a title. It turns to the lead for a version or an
// advisory only when the title has none, as in "Security update for OpenSSL".
func ReadEdition(title, lead string) *Edition {
	title = withPlainNumbers(title)
	e := &Edition{labelled: labelledNumbers(title)}
	if text.HasDigit(title) {
		e.wording, e.numbers = splitNumbers(title)
	}
	if e.labelled[anyVersion] == nil && e.labelled[anyAdvisory] == nil && mayNameVersion(lead) {
		inLead := labelledNumbers(withPlainNumbers(lead))
		e.labelled[anyVersion] = inLead[anyVersion]
		e.labelled[anyAdvisory] = inLead[anyAdvisory]
	}
	return e
}

// mayNameVersion spares most leads the patterns, which are slow. A version or an advisory
// has a digit right after one of versionMarks, or a long number after a hyphen.
func mayNameVersion(lead string) bool {
	lead = text.Fold(lead)
	for i := 1; i < len(lead); i++ {
		if lead[i] < '0' || lead[i] > '9' {
			continue
		}
		before := lead[:i]
		isSerial := strings.HasSuffix(before, "-") && i+4 <= len(lead) && strings.Trim(lead[i:i+4], digits+"-:") == ""
		if isSerial || slices.ContainsFunc(versionMarks, func(mark string) bool { return strings.HasSuffix(before, mark) }) {
			return true
		}
	}
	return strings.Contains(lead, "ghsa-")
}

var versionMarks = []string{".", "v", "version ", "release "}

// Differs reports whether the two number the same thing differently.
// One that only names more than the other, as "17.2 and 16.6" beside "17.2", does not differ.
func (e *Edition) Differs(other *Edition) bool {
	for label, numbers := range e.labelled {
		if conflict(numbers, other.labelled[label]) {
			return true
		}
	}
	return false
}

// IsRenumbered reports whether two titles differ only in their numbers, counts and amounts aside.
// From two authors, such titles are of two editions, whatever the language and the scheme.
func (e *Edition) IsRenumbered(other *Edition) bool {
	return e.numbers != "" && other.numbers != "" && e.wording == other.wording && e.numbers != other.numbers
}

func labelledNumbers(passage string) map[string][]string {
	found := map[string][]string{}
	if !strings.ContainsAny(passage, digits+"第") && !strings.Contains(passage, "GHSA-") {
		return found
	}
	for _, advisory := range advisoryPattern().FindAllString(passage, -1) {
		found[anyAdvisory] = append(found[anyAdvisory], strings.ToUpper(advisory))
	}
	found[anyEpisode] = episodePattern().FindAllString(strings.ToLower(passage), -1)
	passage = episodePattern().ReplaceAllString(advisoryPattern().ReplaceAllString(passage, ";"), ";")

	syntax := labelledPattern()
	for _, match := range syntax.FindAllStringSubmatchIndex(passage, -1) {
		part := partsOf(syntax, passage, match)
		word, written := part("label"), part("number")
		end := match[1] - len(part("suffix"))
		isAmount := strings.Count(written, ".") < 2 && amountPattern().MatchString(passage[end:])
		if isAmount || strings.ContainsAny(word, "$€£") || strings.Contains(written, ",") {
			continue
		}
		number := canonicalNumber(written, part("suffix"))
		label := editionLabel(strings.ToLower(word))
		isName := strings.ContainsFunc(word, unicode.IsUpper)
		if label == "" && isName {
			label = strings.ToLower(word)
		}
		if label != "" {
			found[label] = append(found[label], number)
		}
		if label != anyVersion && isVersion(passage[:end-len(written)], written, label) {
			found[anyVersion] = append(found[anyVersion], number)
		}
	}
	return found
}

// splitNumbers takes a title's numbers out of its wording. Two titles that differ only in those are editions
// of something, whatever the language and the scheme. Counts and amounts are left out, since reports revise them.
func splitNumbers(title string) (wording, numbers string) {
	title = strings.ToLower(title)
	for _, at := range anyNumberPattern().FindAllStringIndex(title, -1) {
		before, number, after := title[:at[0]], title[at[0]:at[1]], title[at[1]:]
		next := firstRune(strings.TrimPrefix(after, " "))
		followsName := len(strings.Fields(before)) == 1 && strings.HasSuffix(before, " ")
		isCount := strings.Trim(number, "0123456789,") == "" && unicode.IsLetter(next) && !followsName
		if !isCount && !strings.ContainsAny(number, "$€£") && !amountPattern().MatchString(after) {
			numbers += canonicalNumber(number, "") + " "
		}
	}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }
	return strings.Join(strings.FieldsFunc(anyNumberPattern().ReplaceAllString(title, " "), isSeparator), " "), numbers
}

// withPlainNumbers rewrites "Part II", "episode three" and full-width numbers with plain digits and hyphens.
func withPlainNumbers(passage string) string {
	bare := func(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }
	words := strings.Fields(normalize(passage))
	for i := 1; i < len(words); i++ {
		if editionLabel(bare(words[i-1])) == "" {
			continue
		}
		word := bare(words[i])
		if value := max(int(numberWords()[word]), romanValue(word)); value > 0 {
			words[i] = strconv.Itoa(value)
		}
	}
	return strings.Join(words, " ")
}

// isVersion tells "curl 8.11.0" and "Go 1.26" from a decimal, as in "rose to 4.5".
func isVersion(before, number, label string) bool {
	dots := strings.Count(number, ".")
	if dots != 1 {
		return dots > 1
	}
	opensTitle := len(strings.Fields(before)) <= 1
	return label != "" || opensTitle || strings.HasSuffix(before, " v")
}

// canonicalNumber spells "3.5.0-RC.1" and "3.5 rc1" alike.
func canonicalNumber(number, prerelease string) string {
	for strings.HasSuffix(number, ".0") {
		number = strings.TrimSuffix(number, ".0")
	}
	isSeparator := func(r rune) bool { return r == ' ' || r == '-' || r == '.' }
	return number + strings.ToLower(strings.Join(strings.FieldsFunc(prerelease, isSeparator), ""))
}
