package text

import "strings"

// FTS5 returns the query as an expression for SQLite's MATCH, over a table filled
// from ForIndex. Every term is quoted and none can hold a quote, so nothing that a
// user types becomes syntax. The query must not be empty.
func (q Query) FTS5() string {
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
		alternatives[i] = q.phrases[index].fts5()
	}
	return "(" + strings.Join(alternatives, " OR ") + ")"
}

func (p phrase) fts5() string {
	quoted := `"` + strings.Join(p, " ") + `"`
	if p.endsOpen() {
		return quoted + "*"
	}
	return quoted
}
