// Package render prints the results of operations, as Markdown or JSON and within a budget of bytes.
// The command line and MCP share it. Each gives it a Voice, to write next commands in its own words.
package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/interests"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/state"
)

// Printer is where a result goes, and in what form. Each of its methods writes once.
type Printer struct {
	W        io.Writer
	JSON     bool
	MaxBytes int // 0 for no limit
	Voice    Voice
}

func (p Printer) write(text string) error {
	if _, err := io.WriteString(p.W, strings.ToValidUTF8(text, "\uFFFD")); err != nil {
		return fmt.Errorf("writing the output: %w", err)
	}
	return nil
}

// Print prints a short result, whatever the budget: its text or, in JSON, its value.
func (p Printer) Print(text string, value any) error { return p.write(p.either(text, value)) }

// either returns the text or, for a JSON printer, the value.
func (p Printer) either(text string, value any) string {
	if p.JSON {
		return jsonLine(value)
	}
	return text
}

// jsonLine encodes one of our own types, none of which can fail to encode.
func jsonLine(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return out.String()
}

// Explain returns an error's message in the reader's words, with the next step where there is one.
func Explain(err error, voice Voice) string {
	message := err.Error()
	if usage, isUsage := errors.AsType[skill.UsageError](err); isUsage && usage.Option != "" {
		message = strings.Replace(message, usage.Error(), voice.Option(usage.Option)+" "+usage.Err.Error(), 1)
	}
	if hint := hintFor(err, voice); hint != "" {
		message += "\nhint: " + hint
	}
	return message
}

func hintFor(err error, voice Voice) string {
	switch {
	case errors.Is(err, skill.ErrNoFeeds):
		return "add one with " + voice.Say(addCall("URL"))
	case errors.Is(err, skill.ErrAllDisabled):
		return voice.Say(enableCall("FEED"))
	case errors.Is(err, skill.ErrNoSuchFeed):
		return voice.Say(call("list")) + " shows the ids"
	case errors.Is(err, skill.ErrNoSuchItem):
		return voice.Say(searchCall(search.Request{Words: "WORDS"})) + " finds ids"
	case errors.Is(err, interests.ErrNotFound):
		return voice.Say(call("interest list")) + " shows them"
	case errors.Is(err, state.ErrNoBatch):
		return voice.Say(call("fetch").with("--keep", true)) +
			" prints what waits, and the command that acknowledges it"
	}
	return hintForAdd(err, voice)
}
