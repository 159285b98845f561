package lists

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Limits on the interests, so that ranking stays quick and the list stays readable.
const (
	MaxInterests      = 500
	maxInterestLength = 4000 // bytes of one line
)

// Interest is a topic that the owner wants to hear about or, with Not, does not.
type Interest struct {
	Text  string   `json:"text"`
	Words []string `json:"words"`           // synonyms and names
	Page  string   `json:"page,omitempty"`  // where its items belong
	Alert string   `json:"alert,omitempty"` // a search query; the owner is told at once of what matches it
	Not   bool     `json:"not,omitempty"`
}

// HasFewWords reports whether an interest has too few synonyms and names to find most of what is wanted.
func (i Interest) HasFewWords() bool {
	const enough = 3
	return len(i.Words) < enough
}

// These allow for the ways in which people type a list: with bullets or
// numbers, in any case, and with whichever separator came to hand.
var (
	bulletPattern = lazy.Regexp(`^(?:[-*+•–]|\d+[.)]) `)
	notPattern    = lazy.Regexp(`(?i)^not(?: ?[:：]| ) ?`)
	// Only a bar begins an alert, since "weather alert: storms" is a topic.
	fieldPattern   = lazy.Regexp(`(?i)(?:(?:[|｜;,] ?| )(words?|page)|[|｜] ?(alert)s?) ?[:：=]`)
	commentPattern = lazy.Regexp(`(?:^#| # ).*`)
)

// parseInterest reads one line of the form `not: TEXT | words: A, B | page: PAGE | alert: QUERY`, of which
// only TEXT is needed. A blank line or a comment gives an interest with no text.
func parseInterest(line string) (Interest, error) {
	if len(line) > maxInterestLength {
		return Interest{}, fmt.Errorf("it is longer than the limit of %d bytes", maxInterestLength)
	}
	line = commentPattern().ReplaceAllString(prose.Clean(line), "")
	line = bulletPattern().ReplaceAllString(line, "")
	if line == "" {
		return Interest{}, nil
	}
	interest := Interest{Words: []string{}, Not: notPattern().MatchString(line)}
	line = notPattern().ReplaceAllString(line, "")

	values := fieldPattern().Split(line, -1)
	for i, value := range values {
		values[i] = strings.Trim(value, " |｜;,")
		if strings.ContainsAny(values[i], "|｜") {
			return Interest{}, errors.New("a `|` must be followed by `words:`, `page:` or `alert:`")
		}
	}
	interest.Text = unquote(values[0])
	if !strings.ContainsFunc(interest.Text, isLetterOrDigit) {
		return Interest{}, errors.New("it names no topic")
	}
	for i, field := range fieldPattern().FindAllStringSubmatch(line, -1) {
		value := values[i+1]
		switch {
		case field[2] != "" && interest.Alert != "":
			return Interest{}, errors.New("it has two alerts; join them with OR")
		case field[2] != "":
			interest.Alert = value // its quotation marks make a phrase
		case !strings.EqualFold(field[1], "page"):
			interest.Words = appendWords(interest.Words, value)
		case interest.Page != "":
			return Interest{}, errors.New("it names two pages")
		default:
			interest.Page = pageName(value)
		}
	}
	if err := interest.checkAlert(); err != nil {
		return Interest{}, err
	}
	return interest, nil
}

func (i Interest) checkAlert() error {
	switch {
	case i.Alert == "":
		return nil
	case i.Not:
		return errors.New("a topic that is not wanted has no alert")
	case text.ParseQuery(i.Alert).Empty():
		return errors.New("an alert needs a word to look for")
	}
	return nil
}

func isLetterOrDigit(r rune) bool {
	return text.IsWordRune(r) || text.IsCJK(r)
}

// unquote removes the quotation marks that enclose the whole of a value.
func unquote(value string) string {
	value = strings.TrimSpace(value)
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"'", "'"}, {"‘", "’"}} {
		inner, opened := strings.CutPrefix(value, marks[0])
		inner, closed := strings.CutSuffix(inner, marks[1])
		if opened && closed && !strings.Contains(inner, marks[1]) {
			return strings.TrimSpace(inner)
		}
	}
	return value
}

func pageName(value string) string {
	name := strings.TrimPrefix(unquote(value), "[[")
	return strings.TrimSpace(strings.TrimSuffix(name, "]]"))
}

// appendWords adds the words of a comma-separated list that are not there yet.
func appendWords(words []string, list string) []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",;，、；", r) }
	for word := range strings.FieldsFuncSeq(withCommasForSpaces(unquote(list)), isSeparator) {
		word = unquote(word)
		isSame := func(other string) bool { return strings.EqualFold(word, other) }
		if word != "" && !slices.ContainsFunc(words, isSame) {
			words = append(words, word)
		}
	}
	return words
}

// withCommasForSpaces puts a comma for each space between Chinese or Japanese characters.
// Those languages write a phrase without spaces, so one can only separate words.
func withCommasForSpaces(list string) string {
	isUnspaced := func(r rune) bool { return text.IsCJK(r) && !unicode.Is(unicode.Hangul, r) }
	runes := []rune(list)
	for i := 1; i < len(runes)-1; i++ {
		if unicode.IsSpace(runes[i]) && isUnspaced(runes[i-1]) && isUnspaced(runes[i+1]) {
			runes[i] = ','
		}
	}
	return string(runes)
}

// String is the interest as a line of the file.
func (i Interest) String() string {
	line := i.Text
	if notPattern().MatchString(line) || bulletPattern().MatchString(line) || strings.HasPrefix(line, "#") {
		line = `"` + line + `"`
	}
	if i.Not {
		line = "not: " + line
	}
	if len(i.Words) > 0 {
		line += " | words: " + strings.Join(i.Words, ", ")
	}
	if i.Page != "" {
		line += " | page: " + i.Page
	}
	if i.Alert != "" {
		line += " | alert: " + i.Alert
	}
	return line
}

// NewInterest tidies what was typed, and refuses what the file could not hold.
func NewInterest(typed Interest) (Interest, error) {
	tidy := func(value string) string { return strings.Trim(prose.Clean(value), " ;,") }
	interest := Interest{
		Text:  unquote(tidy(typed.Text)),
		Words: []string{},
		Page:  pageName(tidy(typed.Page)),
		Alert: tidy(typed.Alert),
		Not:   typed.Not,
	}
	for _, list := range typed.Words {
		interest.Words = appendWords(interest.Words, prose.Clean(list))
	}
	if !strings.ContainsFunc(interest.Text, isLetterOrDigit) {
		return Interest{}, errors.New("an interest needs a topic, such as \"databases\"")
	}
	if interest.Not && interest.Page != "" {
		return Interest{}, errors.New("a topic that is not wanted has no page")
	}
	if err := interest.checkAlert(); err != nil {
		return Interest{}, err
	}
	if len(interest.String()) > maxInterestLength {
		return Interest{}, fmt.Errorf("an interest with its words is limited to %d bytes", maxInterestLength)
	}
	reread, err := parseInterest(interest.String())
	isReadBack := err == nil && reread.Text == interest.Text && reread.String() == interest.String()
	if !isReadBack {
		return Interest{}, errors.New("an interest cannot hold `|`, ` # `, `words:` or `page:`; " +
			"give its words and its page separately, and write OR in an alert")
	}
	return interest, nil
}

// updatedBy returns the interest with the words of other added, and with its page, its alert and its Not.
func (i Interest) updatedBy(other Interest) Interest {
	i.Words = appendWords(slices.Clone(i.Words), strings.Join(other.Words, ","))
	i.Not = other.Not
	if other.Page != "" || other.Not {
		i.Page = other.Page
	}
	if other.Alert != "" || other.Not {
		i.Alert = other.Alert
	}
	return i
}
