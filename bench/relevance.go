//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
)

type judgedQuery struct {
	Query    string
	Relevant []string // ids of documents
}

// relevanceRows archives a judged collection, such as Cranfield's, as one feed, and scores `search` on its questions.
func (b *bench) relevanceRows() {
	documents := readJudged[judgedItem](b, "search-documents")
	queries := readJudged[judgedQuery](b, "search-queries")
	n := b.newNewsroom()
	defer n.Close()
	n.publish(documents)
	n.run("", "--brief")

	total := 0.0
	for _, query := range queries {
		_, output := n.run("", "search", "--json", "--limit", "10", "--", query.Query)
		var ids []string
		for _, index := range decode[printedItems](output).indexes() {
			ids = append(ids, documents[index].ID)
		}
		total += gainOfTen(ids, query.Relevant) / gainOfTen(query.Relevant, query.Relevant)
	}
	row(fmt.Sprintf("`search`, %d questions on %d documents", len(queries), len(documents)),
		"nDCG@10 %.3f", total/float64(len(queries)))
}

// gainOfTen is the discounted cumulative gain of the first ten ids.
func gainOfTen(ids, relevant []string) float64 {
	gain := 0.0
	for rank, id := range ids[:min(len(ids), 10)] {
		if slices.Contains(relevant, id) {
			gain += 1 / math.Log2(float64(rank+2))
		}
	}
	return gain
}
