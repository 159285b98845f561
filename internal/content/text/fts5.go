package text

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// IndexEntry is a document as an FTS5 table must be given it for Query.FTS5 to find it: a column for each
// field, under these names. The table's tokeniser must split at spaces alone: tokenize = "ascii tokenchars '+#.'".
type IndexEntry struct {
	Title, Body, About string // their terms
	Language           string // a term that no text has, or "" for English
}

// NewIndexEntry reads a document's plain text. about is what else it may be found by, such as its author.
func NewIndexEntry(title, body, about string) IndexEntry {
	language := LanguageOf(title, body)
	return IndexEntry{
		Title:    language.forIndex(title),
		Body:     language.forIndex(body),
		About:    language.forIndex(about),
		Language: language.indexTerm(),
	}
}

// forIndex returns the terms of text with a space after each.
func (l Language) forIndex(text string) string {
	folded := Fold(text)
	var terms strings.Builder
	terms.Grow(len(folded) + 1)
	for word := range scan(folded) {
		terms.WriteString(l.Stem(folded[word.start:word.end]))
		terms.WriteByte(' ')
	}
	return terms.String()
}

func (l Language) indexTerm() string {
	if l == English {
		return ""
	}
	return "#" + languages[l].code
}

// Columns names the fields of an IndexEntry that a query looks in.
type Columns string

// The choices of columns.
const (
	AllColumns   Columns = ""
	TitleAndBody Columns = "{title body}: "
	TitleOnly    Columns = "{title}: "
)

// FTS5 returns the query as expressions for SQLite's MATCH, one for each group of languages that stem
// it alike. No document matches two of them. Every term is quoted and none can hold a quote,
// so nothing that a user types becomes syntax. The query must not be empty.
func (q Query) FTS5(columns Columns) []string {
	inEnglish := q.expression()
	var others []string // the expressions that differ from it
	languagesOf := map[string][]string{}
	var excepted []string
	for i := range languages {
		expression := q.in(Language(i)).expression()
		if expression == inEnglish {
			continue
		}
		others = sets.AppendNew(others, expression)
		term := `"` + Language(i).indexTerm() + `"`
		languagesOf[expression] = append(languagesOf[expression], term)
		excepted = append(excepted, term)
	}

	within := func(expression string) string { return string(columns) + "(" + expression + ")" }
	if len(others) == 0 {
		return []string{within(inEnglish)}
	}
	expressions := []string{within(inEnglish) + " NOT " + either(excepted)}
	for _, expression := range others {
		expressions = append(expressions, either(languagesOf[expression])+" AND "+within(expression))
	}
	return expressions
}

func (q Query) expression() string {
	groups := make([]string, len(q.required))
	for i, group := range q.required {
		groups[i] = q.anyOf(group)
	}
	expression := strings.Join(groups, " AND ")
	if len(q.excluded) > 0 {
		return "(" + expression + ") NOT " + q.anyOf(q.excluded)
	}
	return expression
}

func (q Query) anyOf(group []int) string {
	alternatives := make([]string, len(group))
	for i, index := range group {
		alternatives[i] = q.stemmed[q.language][index].fts5()
	}
	return either(alternatives)
}

func either(alternatives []string) string {
	return "(" + strings.Join(alternatives, " OR ") + ")"
}

func (p phrase) fts5() string {
	quoted := `"` + strings.Join(p, " ") + `"`
	if p.endsOpen() {
		return quoted + "*"
	}
	return quoted
}
