package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/post"
)

const maxReasonLength = 200

// refusal is an answer that has an error in place of a reply.
type refusal struct {
	status int
	reason string // the service's own, which may quote the key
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

// readRefusal returns false for an answer that has no error.
func readRefusal(answer post.Reply) (refusal, bool) {
	var body struct {
		Error   serviceError
		Message string
		Choices []struct{ Error serviceError }
	}
	// Gemini puts its error in a list. What does not decode has no reason to give.
	_ = json.Unmarshal(bytes.Trim(answer.Body, "[] \r\n"), &body)
	if body.Error.Message == "" && len(body.Choices) > 0 {
		body.Error = body.Choices[0].Error
	}
	if answer.Status/100 != 2 {
		return refusal{status: answer.Status, reason: cmp.Or(body.Error.Message, body.Message)}, true
	}

	// OpenRouter has sent its 200 before the model fails, so the real status is in the body.
	status, _ := strconv.Atoi(fmt.Sprint(body.Error.Code))
	if status/100 != 4 && status/100 != 5 {
		status = http.StatusBadGateway
	}
	return refusal{status: status, reason: body.Error.Message}, body.Error.Message != ""
}

func (r refusal) isBadRequest() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

// blames reports whether this is a bad request whose reason has one of these phrases.
func (r refusal) blames(phrases ...string) bool {
	reason := strings.ReplaceAll(strings.ToLower(r.reason), "_", " ")
	isNamed := func(phrase string) bool { return strings.Contains(reason, phrase) }
	return r.isBadRequest() && slices.ContainsFunc(phrases, isNamed)
}

func (r refusal) isForKey() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || r.blames("api key")
}

func (r refusal) isForLength() bool {
	return r.blames("context size", "context length", "context window")
}

func (r refusal) mayBeForParameter() bool {
	return r.isBadRequest() && !r.isForKey() && !r.isForLength()
}

func (r refusal) explain(request Request, endpoint Endpoint) error {
	strikes, hint := badReply, ""
	switch {
	case r.status/100 == 3:
		return failf(maxStrikes, "%v redirects, and we do not follow (set the base URL to its target)", endpoint)
	case r.isForLength():
		return &TooLongError{endpoint: endpoint, fits: request.size() / 2}
	case r.isForKey():
		strikes, hint = maxStrikes, " (check the API key)"
	case r.status == http.StatusPaymentRequired:
		strikes, hint = maxStrikes, " (check the account's balance)"
	case r.status == http.StatusNotFound:
		strikes, hint = maxStrikes, " (check the model name and the base URL)"
	case r.status == http.StatusTooManyRequests:
		strikes, hint = outage, " (rate limit or quota reached)"
	case r.status >= http.StatusInternalServerError:
		strikes = outage
	}
	if reason := printableReason(r.reason, endpoint.Key); reason != "" {
		hint += ": " + reason
	}
	return failf(strikes, "%v answered HTTP %d%s", endpoint, r.status, hint)
}

// printableReason returns one short line with no address and no part of the key, whose ends services like to quote.
func printableReason(reason, key string) string {
	const end = 4
	words := strings.Fields(link.Remove(prose.Clean(prose.Truncate(reason, 10*maxReasonLength))))
	for i, word := range words {
		if len(key) < minSecretLength {
			break
		}
		if strings.Contains(word, key[:end]) || strings.Contains(word, key[len(key)-end:]) {
			words[i] = "***"
		}
	}
	return prose.Truncate(strings.Join(words, " "), maxReasonLength)
}
