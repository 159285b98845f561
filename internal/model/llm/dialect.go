package llm

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// A model's reasoning counts against the limit of its reply, so these are added to that limit.
const (
	reasoningTokens = 3072 // when it cannot be told not to reason
	roomyTokens     = 8192 // when it has run out of tokens before
)

// parameters are some members of a request's JSON object.
type parameters = map[string]any

// dialect is the set of optional parameters that an endpoint accepts. It starts
// as a guess and is corrected by refusals, because gateways rename models.
type dialect struct {
	// These have what is left to try, and the first of each is used.
	limitNames  []string
	jsonFormats []string // with none, only the prompt asks for JSON

	// noReasoning tells the model not to reason, which would be slow and paid for. It is nil once it has been refused.
	noReasoning parameters
}

func guessDialect(endpoint Endpoint) dialect {
	d := dialect{
		limitNames:  []string{"max_tokens", "max_completion_tokens"},
		jsonFormats: []string{"json_schema", "json_object"},
		noReasoning: parameters{"reasoning_effort": "none"}, // OpenAI and Ollama
	}
	isGPT := strings.HasPrefix(endpoint.Model, "gpt-") && !strings.HasPrefix(endpoint.Model, "gpt-oss")
	switch {
	case endpoint.Host() == deepSeekHost || isDeepSeekModel(endpoint.Model):
		d.jsonFormats = d.jsonFormats[1:]
		d.noReasoning = parameters{"thinking": parameters{"type": "disabled"}}
	case isGPT || endpoint.Host() == openAIHost:
		// Local servers ignore max_completion_tokens, so it is the first guess only for OpenAI's own models.
		slices.Reverse(d.limitNames)
	}
	return d
}

// afterRefusal returns the dialect to try after a request was refused with
// this message, or false when nothing is left to leave out.
func (d dialect) afterRefusal(message string, wantsJSON bool) (dialect, bool) {
	namesLimit := strings.Contains(message, "max_tokens") || strings.Contains(message, "max_completion_tokens")
	namesFormat := strings.Contains(message, "response_format") || strings.Contains(message, "json_schema")
	switch {
	case namesLimit && len(d.limitNames) > 1:
		d.limitNames = d.limitNames[1:]
	case wantsJSON && len(d.jsonFormats) > 0 && (namesFormat || d.noReasoning == nil):
		d.jsonFormats = d.jsonFormats[1:]
	case d.noReasoning != nil:
		d.noReasoning = nil
	default:
		return d, false
	}
	return d, true
}

func (d dialect) body(model string, request Request) ([]byte, error) {
	limit := request.MaxTokens
	if request.roomy {
		limit += roomyTokens
	} else if d.noReasoning == nil {
		limit += reasoningTokens
	}
	messages := []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: request.Instructions},
		{Role: openai.ChatMessageRoleUser, Content: request.Data},
	}
	// A gateway may stream its reply unless it is told not to.
	body := parameters{"model": model, "messages": messages, "stream": false, d.limitNames[0]: limit}
	maps.Copy(body, d.noReasoning)
	if request.schema != nil && len(d.jsonFormats) > 0 {
		format := parameters{"type": d.jsonFormats[0]}
		if d.jsonFormats[0] == "json_schema" {
			format["json_schema"] = parameters{"name": "reply", "schema": request.schema, "strict": true}
		}
		body["response_format"] = format
	}
	return json.Marshal(body)
}
