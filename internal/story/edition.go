package story

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/tfidf"
)

// editions holds the numbers that tell a report from others in the same words: versions,
// advisories and episodes. Each is filed under what it numbers, such as "firefox" or "episode".
type editions map[string][]string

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
	case "part", "chapter", "season", "volume", "week", "build", "update", "patch", "alpha", "beta", "rc":
		return word
	}
	return ""
}

type editionPatterns struct{ advisory, episode, number, amount *regexp.Regexp }

var patterns = sync.OnceValue(func() editionPatterns {
	return editionPatterns{
		// CVE-2026-1234, DSA-5801-1, RHSA-2026:1234, GHSA-abcd-efgh-ijkl
		advisory: regexp.MustCompile(`\b(?:GHSA(?:-\w{4}){3}|` +
			`[A-Z]{2,}(?:-[A-Z]+)*-\d{2,}(?:[-:]\d+)+|[A-Z]{3,}-\d{4,})`),
		episode: regexp.MustCompile(`(?i)\bS\d+ ?E\d+\b`),
		// A number, with the word before it and any mark of a pre-release after it.
		number: regexp.MustCompile(`([#第$€£]|[A-Za-z]+)?\.?[ -]?v?(\d+(?:[.,]\d+)*)` +
			`((?i:[ -]?(?:alpha|beta|rc)[ .]?\d*\b))?`),
		// What follows a number that measures something.
		amount: regexp.MustCompile(`^(?:[%％万亿萬億倍级]|` +
			`[ -]?(?i:percent|per cent|[mb]illion|trillion|magnitude|bn|[mbk])\b)`),
	}
})

// readEditions finds the editions in a title. It turns to the lead for a version or an
// advisory only when the title has none, as in "Security update for OpenSSL".
func readEditions(t tfidf.Text) editions {
	found := editionsIn(t.Title)
	if found[anyVersion] == nil && found[anyAdvisory] == nil {
		inLead := editionsIn(t.Lead)
		found[anyVersion] = inLead[anyVersion]
		found[anyAdvisory] = inLead[anyAdvisory]
	}
	return found
}

func editionsIn(text string) editions {
	found := editions{}
	text = withPartsInDigits(text)
	if !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "GHSA-") {
		return found
	}
	p := patterns()
	found[anyAdvisory] = p.advisory.FindAllString(text, -1)
	found[anyEpisode] = p.episode.FindAllString(strings.ToLower(text), -1)
	text = p.episode.ReplaceAllString(p.advisory.ReplaceAllString(text, ";"), ";")

	for _, at := range p.number.FindAllStringSubmatchIndex(text, -1) {
		word, digits := submatch(text, at, 1), submatch(text, at, 2)
		if strings.ContainsAny(word, "$€£") || strings.Contains(digits, ",") || p.amount.MatchString(text[at[1]:]) {
			continue
		}
		number := canonicalNumber(digits, submatch(text, at, 3))
		label := editionLabel(strings.ToLower(word))
		isName := strings.ContainsFunc(word, unicode.IsUpper)
		if label == "" && isName {
			label = strings.ToLower(word)
		}
		if label != "" {
			found[label] = append(found[label], number)
		}
		if label != anyVersion && isVersion(text[:at[4]], digits, label) {
			found[anyVersion] = append(found[anyVersion], number)
		}
	}
	return found
}

// withPartsInDigits rewrites "Part II" and "episode three" with digits.
func withPartsInDigits(text string) string {
	const spelled = "one two three four five six seven eight nine ten i ii iii iv v vi vii viii ix x"
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		if editionLabel(strings.ToLower(strings.TrimFunc(words[i-1], unicode.IsPunct))) == "" {
			continue
		}
		at := slices.Index(strings.Fields(spelled), strings.ToLower(strings.TrimFunc(words[i], unicode.IsPunct)))
		if at >= 0 {
			words[i] = strconv.Itoa(at%10 + 1)
		}
	}
	return strings.Join(words, " ")
}

// isVersion tells "curl 8.11.0" and "Go 1.26" from a decimal, as in "rose to 4.5".
func isVersion(before, digits, label string) bool {
	dots := strings.Count(digits, ".")
	opensTitle := len(strings.Fields(before)) <= 1
	return dots > 1 || dots == 1 && (label != "" || opensTitle || strings.HasSuffix(before, " v"))
}

func submatch(text string, at []int, n int) string {
	if at[2*n] < 0 {
		return ""
	}
	return text[at[2*n]:at[2*n+1]]
}

// canonicalNumber spells "3.5.0-RC.1" and "3.5 rc1" alike.
func canonicalNumber(digits, prerelease string) string {
	for strings.HasSuffix(digits, ".0") {
		digits = strings.TrimSuffix(digits, ".0")
	}
	isSeparator := func(r rune) bool { return r == ' ' || r == '-' || r == '.' }
	return digits + strings.ToLower(strings.Join(strings.FieldsFunc(prerelease, isSeparator), ""))
}

// differFrom reports whether the two number the same thing differently.
// One that only names more than the other, as "17.2 and 16.6" beside "17.2", does not differ.
func (e editions) differFrom(other editions) bool {
	for label, numbers := range e {
		if !includes(numbers, other[label]) && !includes(other[label], numbers) {
			return true
		}
	}
	return false
}

func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(number string) bool { return !slices.Contains(all, number) })
}

// editionsDiffer reports whether any report of one group differs in its edition from any of the other.
func (c *comparer) editionsDiffer(groupA, groupB []int) bool {
	for _, a := range groupA {
		for _, b := range groupB {
			if c.editionsOf(a).differFrom(c.editionsOf(b)) {
				return true
			}
		}
	}
	return false
}

func (c *comparer) editionsOf(report int) editions {
	if c.editions[report] == nil {
		c.editions[report] = readEditions(c.texts[report])
	}
	return c.editions[report]
}
