package facts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Edition holds the numbers that tell a report from others in the same words: versions, advisories and episodes.
type Edition struct {
	// labelled files each number under what it numbers, such as "firefox" or "episode".
	labelled map[string][]string
	// wording is the title's words without its numbers, and numbers those of them that are no count or amount.
	wording, numbers []string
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

// ReadEdition finds the edition in a title. It turns to the lead for a version or an
// advisory only when the title has none, as in "Security update for OpenSSL".
func ReadEdition(title, lead string) *Edition {
	e := readEdition(title)
	hasOwn := e.labelled[anyVersion] != nil || e.labelled[anyAdvisory] != nil
	if !hasOwn && mayNameVersion(lead) {
		inLead := readEdition(lead).labelled
		e.labelled[anyVersion] = inLead[anyVersion]
		e.labelled[anyAdvisory] = inLead[anyAdvisory]
	}
	return e
}

// mayNameVersion spares most leads the reading.
func mayNameVersion(lead string) bool {
	previous := ""
	for word := range strings.FieldsSeq(text.Fold(lead)) {
		isMarked := strings.ContainsAny(strings.TrimRight(word, "."), ".-‐v") || editionLabel(previous) == anyVersion
		if (isMarked && text.HasDigit(word)) || strings.Contains(word, "ghsa-") {
			return true
		}
		previous = word
	}
	return false
}

func readEdition(plain string) *Edition {
	all := split(plain).withDigitsApart()
	for i, p := range all {
		if place := slices.Index(romanNumerals, p.folded); place >= 0 && editionLabel(all.at(i-1).folded) != "" {
			all[i].written = strconv.Itoa(place + 1) // "Part II"
		}
	}
	e := &Edition{labelled: map[string][]string{}}
	for _, figure := range all.figures() {
		e.add(figure, all)
	}
	for _, p := range all {
		if p.isWord() && !p.isNumber() {
			e.wording = append(e.wording, p.folded)
		}
	}
	return e
}

// add files a figure under what it numbers. Counts and amounts are left out, since reports revise them.
func (e *Edition) add(f Figure, all pieces) {
	if f.Advisory != "" {
		e.labelled[anyAdvisory] = append(e.labelled[anyAdvisory], f.Advisory)
		return
	}
	word := all.labelBefore(f.start)
	label := editionLabel(strings.ToLower(word))
	first, next := all[f.start], all.at(f.end)
	if f.InWords {
		// 第一 is also a part of many words.
		if label != "" && (word != "第" || next.is("期", "集", "话", "話")) {
			e.labelled[label] = append(e.labelled[label], fmt.Sprint(f.Values[0]))
		}
		return
	}
	// What looks like a unit labels the next number in "Week 3 Day 2".
	hasUnitOrScale := f.end > f.start+1 && !next.isNumber()
	if hasUnitOrScale || !first.isNumber() || strings.Contains(first.written, ",") {
		return
	}

	number := all.editionNumberAt(f.start)
	if label == "" && HasCapital(word) {
		label = strings.ToLower(word)
	}
	if label != "" {
		e.labelled[label] = append(e.labelled[label], number)
	}
	// "curl 8.11.0" and "Go 1.26" are versions, but "rose to 4.5" is a decimal.
	secondWord := 1 + slices.IndexFunc(all[1:], func(p piece) bool { return !p.isAttached() })
	isEarly := f.start <= secondWord
	dots := strings.Count(first.written, ".")
	isVersion := dots > 1 || (dots == 1 && (label != "" || isEarly)) || all.at(f.start-1).is("v")
	if isVersion && label != anyVersion {
		e.labelled[anyVersion] = append(e.labelled[anyVersion], number)
	}
	isCount := number == first.written && dots == 0 && next.isWord() && f.start != secondWord
	if !isCount {
		e.numbers = append(e.numbers, number)
	}
}

// editionNumberAt returns a number with any mark of a pre-release or a patch. It spells "3.5.0-RC" and "3.5 rc" alike.
func (p pieces) editionNumberAt(i int) string {
	number := p[i].written
	for strings.HasSuffix(number, ".0") {
		number = strings.TrimSuffix(number, ".0")
	}
	if mark := p.at(p.after(i+1, "-")); mark.is("alpha", "beta", "rc") {
		return number + mark.folded
	}
	for i++; p.at(i).isAttached() && (p[i].isNumber() || (p[i].isLowerCase() && len(p[i].written) == 1)); i++ {
		number += p[i].written // "1.1.1k" and "3.13.0a2"
	}
	return number
}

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
	areNumbered := len(e.numbers) > 0 && len(other.numbers) > 0
	return areNumbered && slices.Equal(e.wording, other.wording) && !slices.Equal(e.numbers, other.numbers)
}
