package summary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	minReplyTokens  = 1024
	maxReplyTokens  = 4096
	reasoningTokens = 3072 // on top, since reasoning counts against max_completion_tokens
	minSecretLength = 8    // a shorter key is a placeholder such as "ollama", and may be a word
)

// chat requests completions in the dialect that its endpoint turns out to speak.
type chat struct {
	endpoint  Endpoint
	http      *http.Client
	timeout   time.Duration
	reasoning atomic.Bool // takes max_completion_tokens in place of max_tokens
	deepSeek  atomic.Bool // thinks unless told not to
}

func newChat(endpoint Endpoint, client *http.Client, timeout time.Duration) *chat {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return errRedirected }
	c := &chat{endpoint: endpoint, http: &direct, timeout: timeout}
	c.deepSeek.Store(endpoint.host() == deepSeekHost || isDeepSeekModel(endpoint.Model))
	return c
}

// complete returns the reply as plain text, and the tokens it cost.
func (c *chat) complete(run context.Context, p prompt) (text string, tokens int, failed *failure) {
	ctx, cancel := context.WithTimeout(run, c.timeout)
	defer cancel()
	response, err := c.negotiate(ctx, p)
	switch {
	case err != nil && run.Err() != nil:
		return "", 0, &failure{reason: outOfTime}
	case err != nil:
		return "", 0, explain(cmp.Or(ctx.Err(), err), c.endpoint)
	}
	tokens = cmp.Or(max(0, response.Usage.TotalTokens), p.estimateTokens())
	for _, choice := range response.Choices[:min(1, len(response.Choices))] {
		if choice.FinishReason == openai.FinishReasonLength || choice.FinishReason == openai.FinishReasonContentFilter {
			return "", tokens, &failure{fmt.Sprintf("the reply of %v was cut off", c.endpoint), badReply}
		}
		text = plainReply(choice.Message.Content)
	}
	if text == "" {
		return "", tokens, &failure{fmt.Sprintf("the reply of %v was empty", c.endpoint), badReply}
	}
	if len(c.endpoint.Key) >= minSecretLength {
		text = strings.ReplaceAll(text, c.endpoint.Key, "***")
	}
	return text, tokens, nil
}

// negotiate asks again without a parameter that was refused. Model names are no
// guide to the dialect, as gateways rename them.
func (c *chat) negotiate(ctx context.Context, p prompt) (openai.ChatCompletionResponse, error) {
	for {
		reasoning, deepSeek := c.reasoning.Load(), c.deepSeek.Load()
		response, err := c.send(ctx, p, reasoning, deepSeek)
		status, message := httpFailure(err)
		refused := func(parameter string) bool {
			return (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && strings.Contains(message, parameter)
		}
		switch {
		case !reasoning && (refused("max_completion_tokens") || errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated)):
			c.reasoning.Store(true)
		case deepSeek && refused("thinking"):
			c.deepSeek.Store(false)
		default:
			return response, err
		}
	}
}

func (c *chat) send(ctx context.Context, p prompt, reasoning, deepSeek bool) (openai.ChatCompletionResponse, error) {
	maxTokens, maxCompletionTokens := min(max(p.maxChars, minReplyTokens), maxReplyTokens), 0
	if reasoning {
		maxTokens, maxCompletionTokens = 0, maxTokens+reasoningTokens
	}
	request := openai.ChatCompletionRequest{
		Model: c.endpoint.Model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: p.instructions},
			{Role: openai.ChatMessageRoleUser, Content: p.data},
		},
		MaxTokens:           maxTokens, //nolint:staticcheck // DeepSeek and Ollama know no other limit
		MaxCompletionTokens: maxCompletionTokens,
	}
	config := openai.DefaultConfig(c.endpoint.Key)
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(c.endpoint.BaseURL, "/"), "/chat/completions")
	config.HTTPClient = transport{client: c.http, disableThinking: deepSeek}
	return openai.NewClientWithConfig(config).CreateChatCompletion(ctx, request)
}
