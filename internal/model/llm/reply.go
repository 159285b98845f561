package llm

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf8"

	openai "github.com/sashabaranov/go-openai"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A shorter key is a placeholder such as "ollama", and may be an ordinary word.
const minSecretLength = 8

// completion is a model's reply and what it cost.
type completion struct {
	text         string
	inputTokens  int
	outputTokens int
}

func readCompletion(body []byte, request Request, endpoint Endpoint) (completion, error) {
	var decoded struct {
		Choices []openai.ChatCompletionChoice
		Usage   openai.Usage
	}
	err := json.Unmarshal(body, &decoded)
	if err != nil {
		return completion{}, failf(badReply, "%v sent a reply that is too large or not a chat completion", endpoint)
	}
	var choice openai.ChatCompletionChoice
	if len(decoded.Choices) > 0 {
		choice = decoded.Choices[0]
	}

	reply := costOf(decoded.Usage, request, choice.Message.Content)
	if wasTruncated(request, decoded.Usage.PromptTokens) {
		fits := min(decoded.Usage.PromptTokens*bytesPerToken, request.size()*3/4)
		return reply, &TooLongError{endpoint: endpoint, fits: fits}
	}
	if isOutOfTokens(choice.FinishReason) {
		return reply, fmt.Errorf("the reply of %v was %w", endpoint, errOutOfTokens)
	}
	if !isFinished(choice.FinishReason) {
		return reply, failf(badReply, "the reply of %v was cut off", endpoint)
	}
	reply.text = strings.TrimSpace(withoutReasoning(choice.Message.Content))
	if reply.text == "" {
		return reply, failf(badReply, "the reply of %v was empty", endpoint)
	}
	if len(endpoint.Key) >= minSecretLength {
		reply.text = strings.ReplaceAll(reply.text, endpoint.Key, "***")
	}
	return reply, nil
}

// costOf estimates the counts that the endpoint left out.
func costOf(usage openai.Usage, request Request, content string) completion {
	input := usage.PromptTokens
	if input <= 0 {
		input = request.size() / bytesPerToken
	}
	if usage.TotalTokens > 0 {
		input = min(input, usage.TotalTokens)
		return completion{inputTokens: input, outputTokens: usage.TotalTokens - input}
	}
	output := usage.CompletionTokens
	if output <= 0 {
		output = len(content) / bytesPerToken
	}
	return completion{inputTokens: input, outputTokens: output}
}

// wasTruncated reports whether a server counted too few tokens to have read the whole request.
// Ollama drops the beginning of what its context cannot hold, and gives no other sign.
func wasTruncated(request Request, counted int) bool {
	const smallestContext = 1024 // a lower count is a placeholder, or leaves out what the server had cached
	if counted < smallestContext {
		return false
	}
	text := request.Instructions + request.Data
	characters := utf8.RuneCountInString(text)
	if counted < len(strings.Fields(text)) || counted < characters/6 {
		return true // no tokeniser is that thrifty
	}
	// A slight overflow shows only as a count that stops at the size of a context, give or take a marker.
	const markers = 3
	context := 1 << (bits.Len(uint(counted)) - 1)
	return counted-context <= markers && counted < request.size()/bytesPerToken
}

func isOutOfTokens(reason openai.FinishReason) bool {
	return strings.EqualFold(string(reason), "length") || strings.EqualFold(string(reason), "max_tokens")
}

// isFinished knows the few ways in which servers say that a model ended by itself.
// Any other reason means part of a reply, which may say the opposite of the whole.
func isFinished(reason openai.FinishReason) bool {
	switch strings.ToLower(string(reason)) {
	case "", "stop", "stop_sequence", "end_turn", "eos", "eos_token":
		return true
	}
	return false
}

// reasoningBlock matches what local servers leave in the content. In mid-reply,
// a tag that a space follows is being talked about.
var reasoningBlock = lazy.Regexp(`(?is)^\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|$)` +
	`|<think(?:ing)?>[\w\n].*?</think(?:ing)?>`)

func withoutReasoning(content string) string {
	if json.Valid([]byte(content)) {
		return content // any tag in it is inside a string
	}
	if !strings.Contains(content, "<think") && strings.Contains(content, "</think") {
		content = "<think>" + content // some servers put the opening tag in the prompt
	}
	return reasoningBlock().ReplaceAllString(content, "")
}
