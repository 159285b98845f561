package mcp

import (
	"encoding/json"
	"strings"
)

// voice writes next steps as tool calls. The method for each tool stands beside that tool,
// and encodes the tool's own input type, so it cannot suggest a call that the tool rejects.
type voice struct{}

// Option turns "no-fetch" into "noFetch", as the tools name their arguments.
func (voice) Option(name string) string {
	if name == "max-bytes" {
		return "the setting max_bytes"
	}
	words := strings.Split(name, "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return `"` + strings.Join(words, "") + `"`
}

func toolCall(name string, input any) string {
	arguments, _ := json.Marshal(input) // our input types always encode
	return name + " " + string(arguments)
}

// commandOnly is for a step that has no tool.
func commandOnly(command string) string { return "the " + command + " command of fetch.sh" }

// paged is part of the input of the tools whose results come in pages.
type paged struct {
	From int `json:"from,omitempty"` // needs no description: the result before gives the whole call
}

// oneFeed is part of the input of the tools that can be limited to a feed.
type oneFeed struct {
	ID string `json:"id,omitempty" jsonschema:"only this feed or folder"`
}

// onlyFeed limits a call to a feed if there is just one. A call for all feeds takes in any other choice.
func onlyFeed(feeds []string) oneFeed {
	if len(feeds) != 1 {
		return oneFeed{}
	}
	return oneFeed{ID: feeds[0]}
}

func (f oneFeed) feeds() []string {
	if f.ID == "" {
		return nil
	}
	return []string{f.ID}
}
