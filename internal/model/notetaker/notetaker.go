// Package notetaker holds the questions that a model is asked when no agent runs the heartbeat:
// which stories to keep, what to write on their pages, and which words an interest lacks.
//
// The model has no tools and its replies are untrusted. What leaves this package is plain
// text, cites only ids that the model was shown, and has no address that its reports lack.
package notetaker

import (
	"cmp"

	"github.com/rss-ingest/rss-ingest/internal/model/llm"
)

// Limits on what a model is sent, in bytes, so that the cost does not depend on the language or the vault.
const (
	maxRequestBytes  = 42_000
	maxHeadlineBytes = 130
	maxLabelBytes    = 40
	maxPageNameBytes = 100
	// schemaBytes allows for what the client adds to a request: the schema, and why a reply was not used.
	schemaBytes = 1100
)

// Owner is what the model is told of the person it reads for.
type Owner struct {
	Interests []string
	NotWanted []string
	Language  string   // "" if the owner has not said
	Pages     []string // the model's own, those written last first
}

// Notetaker asks one model on behalf of one owner.
type Notetaker struct {
	Client *llm.Client
	Owner  Owner
}

// room returns how many bytes of data a request with these instructions may have.
func (n Notetaker) room(instructions string) int {
	limit := min(maxRequestBytes, cmp.Or(n.Client.MaxRequestBytes(), maxRequestBytes))
	return max(limit-len(instructions)-schemaBytes, 1000)
}

// describe writes what the owner cares about, in a small part of a request that has this much room.
func (o Owner) describe(room int) string {
	return labelled("The owner's interests", o.Interests, room/12) + labelled("Not wanted", o.NotWanted, room/24)
}

func (o Owner) describeLanguage() string {
	const unsaid = "that of the page, or else that of the owner's interests, or else that of the reports"
	return "The owner's language: " + cmp.Or(asData(o.Language, maxLabelBytes), unsaid) + "\n"
}
