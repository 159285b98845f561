package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
)

// voice writes next steps as tool calls.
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

// Say names the command itself if it has no tool, or none that can go on to a further page.
func (voice) Say(call render.Call) string {
	for _, t := range tools {
		isItsTool := strings.HasPrefix(call.Command+" ", t.command+" ")
		if isItsTool && (call.Value(from.input) == nil || slices.Contains(t.arguments, from)) {
			return t.name + " {" + strings.Join(t.members(call), ",") + "}"
		}
	}
	return "the " + call.Command + " command of fetch.sh"
}

// members writes those inputs of a call that the tool takes, as the members of a JSON object.
func (t tool) members(call render.Call) (members []string) {
	isWritten := map[string]bool{}
	for _, a := range t.arguments {
		value := call.Value(a.input)
		if several, isList := value.([]string); isList && a.kind != list {
			if len(several) > 1 {
				continue // a call for all feeds takes in any choice of them
			}
			value = several[0]
		}
		if value != nil && !isWritten[a.input] {
			isWritten[a.input] = true
			encoded, _ := json.Marshal(value) // texts, numbers and booleans always encode
			members = append(members, fmt.Sprintf("%q:%s", a.name, encoded))
		}
	}
	return members
}
