package text

// AnyOf returns the query that takes any one of some phrases. Nothing in them is syntax.
func AnyOf(phrases []string) Query {
	var alternatives []piece
	for _, phrase := range phrases {
		if len(Words(phrase)) > 0 {
			alternatives = append(alternatives, piece{text: phrase, quoted: true})
		}
	}
	var query Query
	if len(alternatives) > 0 {
		query.require(alternatives)
	}
	return query
}
