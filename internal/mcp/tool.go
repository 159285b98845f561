package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// tool is a command, as a client sees it.
type tool struct {
	name, description string
	command           string
	fixedFlags        []string
	arguments         []argument

	writes, repeatable, network bool
	// destroys is for a tool that can, with any of its arguments, remove or replace something and not only add.
	destroys bool
	// consumes is for a tool that dequeues what it has printed. It does so only once the client has the reply.
	consumes bool
}

// argument is a flag or an argument of a tool's command, under the tool's own name for it.
type argument struct {
	name        string
	kind        string
	input       string // as the command's help has it: "--since" or "<page>"
	description string
}

// The kinds of argument. Most are types of JSON Schema.
const (
	text   = "string"
	number = "integer"
	toggle = "boolean"
	list   = "array" // of texts

	// These are texts that count even when they are empty. Any other empty value is the same as none.
	required  = "required"
	clearable = "clearable"
)

func (t tool) describe() *sdk.Tool {
	hints := &sdk.ToolAnnotations{
		ReadOnlyHint:   !t.writes,
		IdempotentHint: t.repeatable || !t.writes,
		OpenWorldHint:  &t.network,
	}
	if t.writes {
		hints.DestructiveHint = &t.destroys // otherwise it has no meaning, and the list must stay short
	}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: t.schema(), Annotations: hints}
}

// schema gives each value one type, as hosts backed by Gemini refuse every request if one has two.
func (t tool) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // which is written as false
	for _, a := range t.arguments {
		property := &jsonschema.Schema{Type: a.kind, Description: a.description}
		switch a.kind {
		case list:
			property.Items = &jsonschema.Schema{Type: text}
		case required:
			property.Type = text
			schema.Required = append(schema.Required, a.name)
		case clearable:
			property.Type = text
		}
		schema.Properties[a.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, a.name)
	}
	return schema
}

// readArguments takes a null for an argument that was left out, which is what models mean by it.
func (t tool) readArguments(raw json.RawMessage) (map[string]any, error) {
	given := map[string]any{}
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, fmt.Errorf("the arguments of %s must be a JSON object", t.name)
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	schema, err := t.schema().Resolve(nil)
	if err != nil {
		return nil, err
	}
	return given, schema.Validate(given)
}

// commandLine joins each value to its flag or puts it after "--", so that none can pass for a flag.
func (t tool) commandLine(given map[string]any) (command string, args []string) {
	if t.command == "interest" {
		t = interestTool(t, given)
	}
	flags := slices.Clone(t.fixedFlags)
	positional := []string{"--"}
	for _, a := range t.arguments {
		for _, word := range a.words(given[a.name]) {
			if strings.HasPrefix(a.input, "--") {
				flags = append(flags, a.input+"="+word)
			} else {
				positional = append(positional, word)
			}
		}
	}
	return t.command, append(flags, positional...)
}

// words writes a value that has met the schema.
func (a argument) words(value any) (words []string) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			words = append(words, fmt.Sprint(element))
		}
	case string:
		if value != "" || a.kind == required || a.kind == clearable {
			words = []string{value}
		}
	case float64:
		if value != 0 {
			words = []string{strconv.FormatFloat(value, 'f', -1, 64)}
		}
	case bool:
		if value {
			words = []string{"true"}
		}
	}
	return words
}

// interestTool chooses among the three commands for which rss_interest stands.
func interestTool(t tool, given map[string]any) tool {
	isGiven := func(a argument) bool { return len(a.words(given[a.name])) > 0 }
	switch {
	case !slices.ContainsFunc(t.arguments, isGiven):
		t.command = "interest list"
	case given["remove"] == true:
		t.command = "interest remove"
		t.arguments = []argument{topic}
	default:
		t.command = "interest add"
	}
	return t
}
