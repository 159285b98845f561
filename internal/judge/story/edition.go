package story

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// editions holds the numbers that tell a report from others in the same words: versions,
// advisories and episodes. Each is filed under what it numbers, such as "firefox" or "episode".
type editions map[string][]string

const (
	anyVersion  = "(version)"
	anyAdvisory = "(advisory)"
	anyEpisode  = "(episode)"
	anyTitle    = "(title) " // is followed by the title's words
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

type editionPatterns struct{ advisory, episode, number, amount, anyNumber *regexp.Regexp }

var patterns = sync.OnceValue(func() editionPatterns {
	return editionPatterns{
		// CVE-2026-1234, DSA-5801-1, RHSA-2026:1234, GHSA-abcd-efgh-ijkl
		advisory: regexp.MustCompile(`\b(?:GHSA(?:-\w{4}){3}|(?i:cve)-\d+-\d+|` +
			`[A-Z]{2,}(?:-[A-Z]+)*-\d{2,}(?:[-:]\d+)+|[A-Z]{3,}-\d{4,})`),
		episode: regexp.MustCompile(`(?i)\bS\d+ ?E\d+\b|第[一二三四五六七八九十百零]+[期集话話]`),
		// A number, with the word before it and any mark of a pre-release or a patch after it.
		number: regexp.MustCompile(`([#第$€£]|[A-Za-z]+(?:\.[a-z]+|\+\+)?)?\.?[ -]?v?(\d+(?:[.,]\d+)*)` +
			`((?i:[ -]?(?:alpha|beta|rc)[ .]?\d*\b)|[a-z]\d*\b)?`),
		// What follows a number that measures something.
		amount: regexp.MustCompile(`^(?:[%％万亿萬億倍级]|` +
			`[ -]?(?i:percent|per cent|[mb]illion|trillion|magnitude|bn|[mbk])\b)`),
		anyNumber: regexp.MustCompile(`[$€£]?\d+(?:[-./,]?\w)*`),
	}
})

// readEditions finds the editions in a title. It turns to the lead for a version or an
// advisory only when the title has none, as in "Security update for OpenSSL".
func readEditions(t tfidf.Text) editions {
	title := tidy(t.Title)
	found := editionsIn(title)
	wording, numbers := splitNumbers(title)
	if numbers != "" {
		found[anyTitle+wording] = []string{numbers}
	}
	if found[anyVersion] == nil && found[anyAdvisory] == nil {
		inLead := editionsIn(tidy(t.Lead))
		found[anyVersion] = inLead[anyVersion]
		found[anyAdvisory] = inLead[anyAdvisory]
	}
	return found
}

func editionsIn(text string) editions {
	found := editions{}
	if !strings.ContainsAny(text, "0123456789第") && !strings.Contains(text, "GHSA-") {
		return found
	}
	p := patterns()
	for _, advisory := range p.advisory.FindAllString(text, -1) {
		found[anyAdvisory] = append(found[anyAdvisory], strings.ToUpper(advisory))
	}
	found[anyEpisode] = p.episode.FindAllString(strings.ToLower(text), -1)
	text = p.episode.ReplaceAllString(p.advisory.ReplaceAllString(text, ";"), ";")

	for _, at := range p.number.FindAllStringSubmatchIndex(text, -1) {
		word, digits := submatch(text, at, 1), submatch(text, at, 2)
		isAmount := strings.Count(digits, ".") < 2 && p.amount.MatchString(text[at[5]:])
		if isAmount || strings.ContainsAny(word, "$€£") || strings.Contains(digits, ",") {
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

// splitNumbers takes a title's numbers out of its wording. Two titles that differ only in those are editions
// of something, whatever the language and the scheme. Counts and amounts are left out, since reports revise them.
func splitNumbers(title string) (wording, numbers string) {
	title = strings.ToLower(title)
	p := patterns()
	for _, at := range p.anyNumber.FindAllStringIndex(title, -1) {
		before, number, after := title[:at[0]], title[at[0]:at[1]], title[at[1]:]
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
		followsName := len(strings.Fields(before)) == 1 && strings.HasSuffix(before, " ")
		isCount := strings.Trim(number, "0123456789,") == "" && unicode.IsLetter(next) && !followsName
		if !isCount && !strings.ContainsAny(number, "$€£") && !p.amount.MatchString(after) {
			numbers += canonicalNumber(number, "") + " "
		}
	}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }
	return strings.Join(strings.FieldsFunc(p.anyNumber.ReplaceAllString(title, " "), isSeparator), " "), numbers
}

// tidy rewrites "Part II", "episode three" and full-width numbers with plain digits and hyphens.
func tidy(text string) string {
	const (
		english = "one two three four five six seven eight nine ten " +
			"eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
		roman = "i ii iii iv v vi vii viii ix x xi xii"
	)
	bare := func(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }
	words := strings.Fields(strings.ReplaceAll(norm.NFKC.String(text), "\u2010", "-"))
	for i := 1; i < len(words); i++ {
		if editionLabel(bare(words[i-1])) == "" {
			continue
		}
		word := bare(words[i])
		at := max(slices.Index(strings.Fields(english), word), slices.Index(strings.Fields(roman), word))
		if at >= 0 {
			words[i] = strconv.Itoa(at + 1)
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
