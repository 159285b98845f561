package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/bits"
	"net/http"
	"strconv"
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

// answer is what a service sends back: a model's reply, or an error in place of one.
type answer struct {
	status    int
	reason    string // the service's own, which may quote the key
	isDecoded bool
	choice    choice
	usage     openai.Usage
}

type choice struct {
	openai.ChatCompletionChoice
	Error serviceError
}

// serviceError is the "error" of an answer: an object, or only a message.
type serviceError struct {
	Code    any
	Message string
}

func (e *serviceError) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.Message) == nil {
		return nil
	}
	type fields serviceError
	return json.Unmarshal(data, (*fields)(e))
}

func readAnswer(status int, body []byte) answer {
	var decoded struct {
		Choices []choice
		Usage   openai.Usage
		Error   serviceError
		Message any
	}
	err := json.Unmarshal(bytes.Trim(body, "[] \r\n"), &decoded) // Gemini puts its error in a list
	a := answer{status: status, isDecoded: err == nil, usage: decoded.Usage}
	if len(decoded.Choices) > 0 {
		a.choice = decoded.Choices[0]
	}
	failed := decoded.Error
	if failed.Message == "" {
		failed = a.choice.Error
	}
	remark, _ := decoded.Message.(string)
	a.reason = cmp.Or(failed.Message, remark)
	if !a.isRefusal() && failed.Message != "" {
		// OpenRouter has sent its 200 before the model fails, so the real status is in the body.
		a.status, _ = strconv.Atoi(fmt.Sprint(failed.Code))
		if a.status/100 != 4 && a.status/100 != 5 {
			a.status = http.StatusBadGateway
		}
	}
	return a
}

func (a answer) completion(request Request, endpoint Endpoint) (completion, error) {
	if !a.isDecoded {
		return completion{}, failf(badReply, "%v sent a reply that is too large or not a chat completion", endpoint)
	}
	reply := costOf(a.usage, request, a.choice.Message.Content)
	if wasTruncated(request, a.usage.PromptTokens) {
		fits := min(a.usage.PromptTokens*bytesPerToken, request.size()*3/4)
		return reply, &TooLongError{endpoint: endpoint, fits: fits}
	}
	switch strings.ToLower(string(a.choice.FinishReason)) {
	case "", "stop", "stop_sequence", "end_turn", "eos", "eos_token": // the model ended by itself
	case "length", "max_tokens":
		return reply, fmt.Errorf("the reply of %v was %w", endpoint, errOutOfTokens)
	default: // a part of a reply may say the opposite of the whole
		return reply, failf(badReply, "the reply of %v was cut off", endpoint)
	}
	reply.text = strings.TrimSpace(withoutReasoning(a.choice.Message.Content))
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
