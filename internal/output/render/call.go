package render

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/skill/recall"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

// Voice writes things the way that the reader of the output must type them.
type Voice interface {
	Say(Call) string
	// Option names an option, given as the command line has it but without dashes.
	Option(name string) string
}

// Call is a next step: a command, such as "vault read", and what to give it.
type Call struct {
	Command string
	Inputs  []Input
}

// Input is a flag or an argument of a call.
type Input struct {
	Name  string // as the command's help has it: "--since" or "<page>"
	Value any    // a string, a []string, an int or true
}

// Value returns nil for an input that the call lacks.
func (c Call) Value(name string) any {
	for _, input := range c.Inputs {
		if input.Name == name {
			return input.Value
		}
	}
	return nil
}

func call(command string) Call { return Call{Command: command} }

// with adds an input, unless its value is empty.
func (c Call) with(name string, value any) Call {
	if texts, isList := value.([]string); isList && len(texts) == 0 {
		return c
	}
	if value == "" || value == 0 || value == false {
		return c
	}
	c.Inputs = append(slices.Clip(c.Inputs), Input{name, value})
	return c
}

// The calls that more than one result suggests.

func addCall(url string) Call { return call("add").with("<url>", url) }

func enableCall(feed string) Call { return call("enable").with("<feed>", feed) }

func ackCall(batch string) Call { return call("ack").with("<batch>", batch) }

func readCall(page string) Call { return call("vault read").with("<page>", page) }

func undoCall(change string) Call { return call("vault undo").with("<change>", change) }

func fetchCall(request queue.Request) Call {
	command := "fetch"
	if request.Triage {
		command = "triage"
	}
	return call(command).
		with("--no-fetch", request.NoFetch).
		with("--since", request.Window.Since).
		with("--feed", request.Feeds).
		with("--brief", request.Brief).
		with("--max-per-feed", request.MaxPerFeed).
		with("--keep", request.Keep).
		with("--end", request.Window.End).
		with("--start", request.Window.Start).
		with("--after", request.After)
}

// searchCall is for the latest items if the request has no words.
func searchCall(request search.Request) Call {
	start := call("search").with("<words>", request.Words)
	if request.Words == "" {
		start = call("list").with("--items", true)
	}
	return start.with("--feed", request.Feeds).with("--since", request.Since).with("--limit", request.Limit)
}

func recallCall(subject, since string) Call {
	return call("recall").with("<subject>", subject).with("--since", since)
}

func showCall(request recall.ShowRequest) Call {
	return call("show").with("<id>", request.IDs).with("--full", request.Full).with("--brief", request.Brief)
}
