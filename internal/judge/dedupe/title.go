package dedupe

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// titleKind is how much a title says by itself.
type titleKind struct {
	distinctive bool // two authors would hardly choose it for different stories
	generic     bool // only everyday words: "Weekly links"
	blank       bool // names no subject: "", "Untitled", "v2.0", "Release 3"
	long        bool // has five words
}

func readTitleKind(title string) titleKind {
	// Words are counted in halves, as a CJK pair overlaps its neighbours.
	length := 0  // of all but numbers
	subject := 0 // of the words that say what it is about
	var hasNumber, hasFact, isAboutRelease bool
	for _, token := range tokens(title) {
		first, _ := utf8.DecodeRuneInString(token)
		switch {
		case text.IsCJK(first):
			length++
			subject++
		case text.HasDigit(token):
			hasNumber = true
		case facts.IsFactWord(token):
			length += 2
			hasFact = true
		case isCommonWord(token) || text.IsStopWord(token):
			length += 2
		default:
			length += 2
			subject += 2
		}
		if strings.HasPrefix(token, "releas") || token == "version" || token == "available" {
			isAboutRelease = true
		}
	}

	kind := titleKind{long: isLong(title), blank: subject == 0 && (hasNumber || hasFact || length == 0)}
	if versionPattern().MatchString(title) {
		subject += 4 // a name with a version is as telling as three words
	} else if hasNumber && length >= 4 && !isAboutRelease {
		kind.blank = false // "My 2026 in review" is plain, but it is a title
	}
	kind.generic = subject == 0
	// It takes four words of which three name the subject, or five of which two do.
	hasFourWords := length >= 8 || (hasNumber && length >= 6)
	kind.distinctive = (hasFourWords && subject >= 6) || (length >= 10 && subject >= 4)
	return kind
}

// isLong reports whether a title has five words between its spaces. Two CJK characters make a word.
func isLong(title string) bool {
	halves := 0
	for _, r := range title {
		if text.IsCJK(r) {
			halves++
		}
	}
	for word := range strings.FieldsFuncSeq(title, func(r rune) bool { return unicode.IsSpace(r) || text.IsCJK(r) }) {
		if strings.ContainsFunc(word, text.IsWordRune) {
			halves += 2
		}
	}
	return halves >= 10
}

var versionPattern = lazy.Regexp(`\d\.\d`)

// commonWords, beside the stop words, are those of which routine titles are made.
const commonWords = `
	s m last next new latest
	der die das und ist für von mit le la les de du des et est el los las en y para il di
	release released releases releasing version versión versão update updates updated patch hotfix build
	available announcing announcement introducing changelog changes notes stable minor major candidate
	bug bugs fix fixes bugfix security improvements performance features maintenance scheduled
	verfügbar veröffentlicht disponible
	daily weekly monthly day week month year weekend years annual review recap roundup digest summary
	news newsletter links link issue episode edition part chapter volume post posts blog site website title
	open thread discussion questions top best favorite favourite things stuff books read reading list
	welcome hello world happy merry christmas holidays thank thanks test status report quick thoughts`

var isCommonWord = lazy.WordSet(commonWords)
