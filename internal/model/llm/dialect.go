package llm

import (
	"encoding/json"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// A model's reasoning counts against the limit of its reply, so these are added to that limit.
const (
	reasoningTokens = 3072 // when it cannot be told not to reason
	roomyTokens     = 8192 // when it has run out of tokens before
)

// dialect is the set of optional parameters that an endpoint accepts. It starts
// as a guess and is corrected by refusals, because gateways rename models.
type dialect struct {
	completionTokens bool // the limit is max_completion_tokens, not max_tokens
	limitSwapped     bool // the other name for the limit has been refused
	reasoning        reasoningSwitch
	format           jsonFormat
}

// reasoningSwitch is how a model is told not to reason, which would be slow and paid for.
type reasoningSwitch int

const (
	effortNone       reasoningSwitch = iota // OpenAI and Ollama
	thinkingDisabled                        // DeepSeek
	noSwitch
)

// jsonFormat is how a JSON reply is asked for, from the strictest way to the plainest.
type jsonFormat int

const (
	jsonSchema jsonFormat = iota
	jsonObject
	jsonByPrompt
)

func guessDialect(endpoint Endpoint) dialect {
	if endpoint.Host() == deepSeekHost || isDeepSeekModel(endpoint.Model) {
		return dialect{reasoning: thinkingDisabled, format: jsonObject}
	}
	// Local servers ignore max_completion_tokens, so it is the first guess only for OpenAI's own models.
	isGPT := strings.HasPrefix(endpoint.Model, "gpt-") && !strings.HasPrefix(endpoint.Model, "gpt-oss")
	return dialect{completionTokens: isGPT || endpoint.Host() == openAIHost}
}

// afterRefusal returns the dialect to try after a request was refused with
// this message, or false when nothing is left to leave out.
func (d dialect) afterRefusal(message string, wantsJSON bool) (dialect, bool) {
	namesLimit := strings.Contains(message, "max_tokens") || strings.Contains(message, "max_completion_tokens")
	namesFormat := strings.Contains(message, "response_format") || strings.Contains(message, "json_schema")
	hasPlainerFormat := wantsJSON && d.format != jsonByPrompt
	switch {
	case namesLimit && !d.limitSwapped:
		d.completionTokens = !d.completionTokens
		d.limitSwapped = true
	case hasPlainerFormat && (namesFormat || d.reasoning == noSwitch):
		d.format++
	case d.reasoning != noSwitch:
		d.reasoning = noSwitch
	default:
		return d, false
	}
	return d, true
}

// chatRequest adds DeepSeek's switch to OpenAI's request.
type chatRequest struct {
	openai.ChatCompletionRequest
	Thinking map[string]string `json:"thinking,omitempty"`
}

func (d dialect) body(model string, request Request) ([]byte, error) {
	var body chatRequest
	body.Model = model
	body.Messages = []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: request.Instructions},
		{Role: openai.ChatMessageRoleUser, Content: request.Data},
	}

	limit := request.MaxTokens
	switch d.reasoning {
	case effortNone:
		body.ReasoningEffort = openai.ReasoningEffortNone
	case thinkingDisabled:
		body.Thinking = map[string]string{"type": "disabled"}
	case noSwitch:
		limit += reasoningTokens
	}
	if request.roomy {
		limit = request.MaxTokens + roomyTokens
	}
	if d.completionTokens {
		body.MaxCompletionTokens = limit
	} else {
		body.MaxTokens = limit //nolint:staticcheck // DeepSeek and Ollama know no other limit
	}

	if request.schema != nil {
		body.ResponseFormat = d.format.parameter(request.schema)
	}
	return json.Marshal(body)
}

func (f jsonFormat) parameter(schema json.RawMessage) *openai.ChatCompletionResponseFormat {
	switch f {
	case jsonSchema:
		return &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: schema, Strict: true},
		}
	case jsonObject:
		return &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	return nil
}
