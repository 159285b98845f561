package dedupe

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

type wordClass int

const (
	subjectWord wordClass = iota
	cjkPair
	commonWord // says nothing about the subject
	factWord   // changes the story when it alone is added or replaced
	numberWord
)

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

var commonWordSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(commonWords) {
		set[word] = true
	}
	return set
})

func classify(token string) wordClass {
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case text.IsCJK(first):
		return cjkPair
	case text.HasDigit(token):
		return numberWord
	case facts.IsFactWord(token):
		return factWord
	case commonWordSet()[token] || text.IsStopWord(token):
		return commonWord
	}
	return subjectWord
}
