package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Vocabulary is the words of some texts, in which the words of a name can be looked up.
type Vocabulary struct {
	words    []string
	forms    map[string]bool
	initials string // of its words, in order
}

// plainLetters spells, as English does, the letters that have no accent to drop.
var plainLetters = strings.NewReplacer("ø", "o", "æ", "ae", "ł", "l", "đ", "d", "ı", "i")

// ReadVocabulary reads a plain text.
func ReadVocabulary(plain string) Vocabulary {
	v := Vocabulary{forms: map[string]bool{}}
	words := text.Words(plainLetters.Replace(text.Fold(withoutInitialDots(normalize(plain)))))
	var initials strings.Builder
	previous := ""
	seen := map[string]bool{}
	for _, word := range words {
		word = strings.TrimPrefix(word, ".") // ".NET"
		if !seen[word] {
			seen[word] = true
			v.words = append(v.words, word)
			for _, form := range formsOf(word) {
				v.forms[form] = true
			}
		}
		v.forms[previous+word] = true // "Open AI", and "O'Neill"
		previous = word
		if !text.IsStopWord(word) {
			initials.WriteRune(firstRune(word))
		}
	}
	v.initials = initials.String()
	for group := range strings.SplitSeq(sameNames, ";") {
		spellings := strings.Fields(group)
		if slices.ContainsFunc(spellings, func(spelling string) bool { return v.hasSpelling(spelling, plain) }) {
			for _, word := range text.Words(group) {
				for _, form := range formsOf(word) {
					v.forms[form] = true
				}
			}
		}
	}
	return v
}

// hasSpelling heeds case only to tell "US" from "us".
func (v Vocabulary) hasSpelling(spelling, plain string) bool {
	if spelling == "US" {
		return text.CountWord(plain, "US") > 0 || strings.Contains(plain, "U.S")
	}
	return v.forms[strings.ToLower(strings.ReplaceAll(spelling, "-", ""))]
}

// Has reports whether the texts have a word of a name, in any case or form, or the words that it abbreviates.
func (v Vocabulary) Has(word string) bool {
	folded := plainLetters.Replace(strings.ReplaceAll(text.Fold(word), "'", ""))
	if slices.ContainsFunc(formsOf(folded), func(form string) bool { return v.forms[form] }) {
		return true
	}
	letters := strings.TrimSuffix(word, "s")
	return IsAcronym(letters) && strings.Contains(v.initials, strings.ToLower(letters))
}

// HasLike reports whether the texts have a word that begins as this one does: "Zelenskiy" for "Zelensky".
func (v Vocabulary) HasLike(word string) bool {
	const letters = 5
	folded := text.Fold(word)
	if len(folded) < letters || HasInnerCapital(word) {
		return false
	}
	return slices.ContainsFunc(v.words, func(known string) bool { return strings.HasPrefix(known, folded[:letters]) })
}

// formsOf returns what a folded word shares with the other forms of a name: "ital" for "Italy" and "Italians".
func formsOf(word string) []string {
	const shortestRoot = 4
	singular := word
	if len(word) > len("ios") {
		singular = strings.TrimSuffix(word, "s")
	}
	forms := []string{word, singular, text.Stem(word)}
	for _, ending := range []string{"ian", "ean", "an", "n", "ese", "ish", "ic", "i", "a", "e", "o", "y", "ey", "on"} {
		root, found := strings.CutSuffix(singular, ending)
		if found && len(root) >= shortestRoot {
			forms = append(forms, root)
		}
	}
	return forms
}

// sameNames are the common names that stand for each other, and that no rule relates: a country, its people and the
// seat of its government. A hyphen joins the words of one name.
const sameNames = `
	US USA United-States American Washington White-House; UK United-Kingdom Britain British London;
	EU European-Union Brussels; UN United-Nations; GOP Republican; Dems Democrat; Fed Federal-Reserve;
	Covid coronavirus pandemic; Pentagon Defense DoD; NYC New-York;
	Russia Moscow Kremlin; China Beijing; Iran Tehran; India Delhi; Japan Tokyo; Korea Seoul; Korea Pyongyang;
	Ukraine Kyiv Kiev; Turkey Turkiye Ankara; Germany Berlin; Italy Rome; France French Paris; Spain Spanish Madrid;
	Netherlands Dutch; Switzerland Swiss; Denmark Danish; Poland Polish; Finland Finnish; Norway Norwegian;
	Sweden Swedish; Greece Greek; Ireland Irish; Scotland Scottish; Wales Welsh; Portugal Portuguese;
	Belgium Belgian; Czechia Czech; Thailand Thai Bangkok; Philippines Filipino; Afghanistan Afghan Kabul;
	Canada Ottawa; Australia Canberra; Pakistan Islamabad; Taiwan Taipei; Syria Damascus; Lebanon Beirut`
