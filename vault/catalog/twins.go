package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts/dictionary"
)

// isNewsWord reports whether a word says what kind of page this is, and not what it is about.
func isNewsWord(word string) bool {
	switch word {
	case "news", "updates", "update", "notes", "releases", "timeline", "log":
		return true
	}
	return false
}

func isNewsName(name string) bool {
	words := text.Words(name)
	return len(words) > 1 && isNewsWord(words[len(words)-1])
}

func withoutNewsWord(name string) []string {
	words := text.Words(name)
	if isNewsName(name) {
		return words[:len(words)-1]
	}
	return words
}

// topicWords returns the stems of the words that say what a page is about, sorted.
func topicWords(name string) []string {
	var stems []string
	for _, word := range withoutNewsWord(name) {
		isAcronym := strings.Contains(name, strings.ToUpper(word)) && len(word) > 1 // "US" and "IT"
		if !text.IsStopWord(word) || isAcronym {
			stems = append(stems, text.Stem(word))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// sharedStart is how many bytes two spellings of a word have in common at least.
const sharedStart = 6

// topicKey is equal for names that may be about one topic. isSameTopic then decides.
func topicKey(name string) string {
	words := topicWords(name)
	for i, word := range words {
		if !text.HasDigit(word) {
			words[i] = word[:min(len(word), sharedStart)]
		}
	}
	return strings.Join(words, " ")
}

// isSameTopic allows words in another order, and words that differ only at
// their very end, such as "Postgres" and "PostgreSQL". Their keys are equal.
func isSameTopic(a, b string) bool {
	if areTwoWords(a, b) {
		return false
	}
	return a == b || slices.EqualFunc(topicWords(a), topicWords(b), func(x, y string) bool {
		shorter := min(len(x), len(y))
		return x[:shorter-1] == y[:shorter-1]
	})
}

// areTwoWords reports whether each name is one ordinary word, and not the other's: "Universe" and "Universities".
func areTwoWords(a, b string) bool {
	words := []string{strings.Join(withoutNewsWord(a), " "), strings.Join(withoutNewsWord(b), " ")}
	slices.SortFunc(words, func(x, y string) int { return len(x) - len(y) })
	if words[0] == words[1] || slices.Contains(pluralsOf(words[0]), words[1]) {
		return false
	}
	return dictionary.HasWord(words[0]) && dictionary.HasWord(words[1])
}

// topicIndex finds the pages that may be written by the topics of their names.
type topicIndex map[string][]namedPage

// topicIndex returns an index of the pages that have a key which is wanted.
func (ix *Index) topicIndex(isWanted func(key string) bool) topicIndex {
	topics := topicIndex{}
	for _, d := range ix.Describe() {
		for i, key := range d.Topics {
			if d.isTopic && d.isWritable && key != "" && isWanted(key) {
				topics[key] = append(topics[key], d.named(i))
			}
		}
	}
	return topics
}

// same returns the pages whose name is of the same topic as this one, which has this topicKey.
func (t topicIndex) same(name, key string) []string {
	var pages []string
	for _, other := range t[key] {
		if isSameTopic(name, other.name) {
			pages = append(pages, other.page)
		}
	}
	return pages
}

// shorterKeys returns the keys of the shorter names that a name may be a twin of: itself
// less one word, if two are left, and its initials. A number is never left out.
func shorterKeys(name, key string) []string {
	words := strings.Fields(key)
	if len(words) < 3 {
		return nil
	}
	var keys []string
	for i, word := range words {
		rest := slices.Concat(words[:i], words[i+1:])
		if !text.HasDigit(word) && !slices.ContainsFunc(rest, text.HasDigit) {
			keys = append(keys, strings.Join(rest, " "))
		}
	}
	var initials []rune
	for _, word := range slices.DeleteFunc(text.Words(name), text.IsStopWord) {
		initials = append(initials, []rune(word)[0])
	}
	return append(keys, topicKey(string(initials)))
}

// twins returns the other pages whose name is the same as this one's in topic, or a shorter form of it.
func (t topicIndex) twins(page, key string) []string {
	pages := t.same(Stem(page), key)
	for _, shorter := range shorterKeys(Stem(page), key) {
		for _, other := range t[shorter] {
			pages = append(pages, other.page)
		}
	}
	return slices.DeleteFunc(pages, func(other string) bool { return other == page })
}

// extended returns the pages whose name is this one less a word or two at either end, if the titles that it
// cites have that name and never those words. So "Ardour DAW" doubles "Ardour", but "Apple Watch" not "Apple".
func (t topicIndex) extended(name string, titles func() []string) []string {
	const mostAdded = 2
	words := text.Words(name)
	var pages, said []string
	for added := 1; added <= mostAdded && added < len(words); added++ {
		for _, rest := range [][]string{words[added:], words[:len(words)-added]} {
			shorter := strings.Join(rest, " ")
			same := t.same(shorter, topicKey(shorter))
			if len(same) > 0 && said == nil {
				said = text.Terms(strings.Join(titles(), "\n"))
			}
			isSaid := func(word string) bool { return slices.Contains(said, word) }
			if len(same) > 0 && slices.Equal(keep(topicWords(name), isSaid), topicWords(shorter)) {
				pages = append(pages, same...)
			}
		}
	}
	return pages
}

func keep(words []string, isKept func(string) bool) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !isKept(word) })
}

// TwinOf returns the name of the page that a new one most likely doubles, or "".
// The titles are those that it cites, and the others the new pages that came before it in the same call.
func (ix *Index) TwinOf(page string, titles, others []string) string {
	key := topicKey(Stem(page))
	if key == "" {
		return ""
	}
	shorter := shorterKeys(Stem(page), key)
	topics := ix.topicIndex(func(other string) bool {
		return slices.Contains(shorter, other) || strings.Contains(key, other) || mayShortenTo(other, key)
	})
	for _, other := range others {
		otherKey := topicKey(Stem(other))
		topics[otherKey] = append(topics[otherKey], namedPage{name: Stem(other), page: other})
	}
	twins := append(topics.twins(page, key), topics.extended(Stem(page), func() []string { return titles })...)
	for longer, pages := range topics {
		for _, other := range pages {
			if slices.Contains(shorterKeys(other.name, longer), key) {
				twins = append(twins, other.page)
			}
		}
	}
	if len(twins) == 0 {
		return ""
	}
	return ix.Name(slices.Min(twins))
}

// mayShortenTo is a quick test that passes a key itself, and all that have it among their shorterKeys.
func mayShortenTo(longer, key string) bool {
	first, _, _ := strings.Cut(key, " ")
	hasInitials := strings.Count(longer, " ")+1 == len(key) && !text.HasDigit(longer)
	return hasInitials || strings.Contains(longer, first)
}

// Twins returns, for each page that is wanted and likely doubles another, the path of that other. A pair comes once.
func (ix *Index) Twins(isWanted func(file string) bool) map[string]string {
	topics := ix.topicIndex(func(string) bool { return true })
	pairs := map[string]string{}
	for _, d := range ix.Describe() {
		if !d.isTopic || !d.isWritable || !isWanted(d.Path) {
			continue
		}
		name := Stem(d.Path)
		twins := append(topics.twins(d.Path, d.Topics[0]), ix.nameIndex().variants(name)...)
		twins = append(twins, topics.extended(name, func() []string { return ix.Read(d.Path).SourceTitles() })...)
		twins = slices.DeleteFunc(twins, func(twin string) bool {
			isNamedThere := cmp.Or(len(Stem(twin))-len(name), strings.Compare(twin, d.Path)) >= 0
			other := descriptionOf(ix.described, twin)
			return isNamedThere || !other.isWritable || !other.isTopic
		})
		if len(twins) > 0 {
			pairs[d.Path] = slices.Min(twins)
		}
	}
	return pairs
}
