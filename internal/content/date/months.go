package date

import (
	"cmp"
	"maps"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/ar"
	"github.com/go-playground/locales/bg"
	"github.com/go-playground/locales/ca"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/el"
	"github.com/go-playground/locales/en"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/he"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/id"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sk"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
)

// monthsByName maps the months' names in many languages, from the Unicode CLDR,
// to the months. Any start of a name counts too, from three letters on. A
// spelling that could be two months maps to 0.
var monthsByName = sync.OnceValue(func() map[string]time.Month {
	languages := []locales.Translator{
		en.New(), fr.New(), de.New(), es.New(), pt.New(), it.New(), nl.New(), sv.New(), da.New(),
		nb.New(), fi.New(), pl.New(), cs.New(), sk.New(), ru.New(), uk.New(), bg.New(), tr.New(),
		el.New(), hu.New(), ro.New(), ca.New(), id.New(), ar.New(), he.New(),
	}
	starts := map[string]time.Month{}
	names := map[string]time.Month{}
	for _, language := range languages {
		for month := time.January; month <= time.December; month++ {
			name := lastWordOf(language.MonthWide(month))
			addMonth(names, name, month)
			addMonth(names, lastWordOf(language.MonthAbbreviated(month)), month)
			letters := []rune(name)
			for length := 3; length < len(letters); length++ {
				addMonth(starts, string(letters[:length]), month)
			}
		}
	}
	maps.Copy(starts, names) // "mar" is March, though a Finnish November starts so too
	return starts
})

func addMonth(months map[string]time.Month, name string, month time.Month) {
	if other, taken := months[name]; taken && other != month {
		month = 0
	}
	months[name] = month
}

// lastWordOf returns "gener" for "de gener", and "janv" for "janv.".
func lastWordOf(name string) string {
	words := wordsOf(name)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// wordsOf returns the words of a date in lower case, and without the accents that writers often leave out.
func wordsOf(written string) []string {
	withoutAccents := runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(written))
	return strings.FieldsFunc(strings.ToLower(withoutAccents), func(r rune) bool { return !unicode.IsLetter(r) })
}

// namedMonth takes the last word that names a month, since the weekday comes first and "mar" can be either.
func namedMonth(written string) time.Month {
	var found time.Month
	for _, word := range wordsOf(written) {
		if month, known := monthsByName()[word]; known {
			found = month
			continue
		}
		// The names that we know are in the case that a date takes. Some feeds write another: "февраль", "luty".
		_, ending := utf8.DecodeLastRuneInString(word)
		found = cmp.Or(found, monthsByName()[word[:len(word)-ending]])
	}
	return found
}
