package llm

import (
	"net/http"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const maxReasonLength = 200

func (a answer) isRefusal() bool { return a.status/100 != 2 }

func (a answer) isBadRequest() bool {
	return a.status == http.StatusBadRequest || a.status == http.StatusUnprocessableEntity
}

// blames reports whether this is a bad request whose reason has one of these phrases.
func (a answer) blames(phrases ...string) bool {
	reason := strings.ReplaceAll(strings.ToLower(a.reason), "_", " ")
	isNamed := func(phrase string) bool { return strings.Contains(reason, phrase) }
	return a.isBadRequest() && slices.ContainsFunc(phrases, isNamed)
}

func (a answer) isForKey() bool {
	return a.status == http.StatusUnauthorized || a.status == http.StatusForbidden || a.blames("api key")
}

func (a answer) isForLength() bool {
	return a.blames("context size", "context length", "context window")
}

func (a answer) mayBeForParameter() bool {
	return a.isBadRequest() && !a.isForKey() && !a.isForLength()
}

func (a answer) explain(request Request, endpoint Endpoint) error {
	strikes, hint := badReply, ""
	switch {
	case a.status/100 == 3:
		return failf(maxStrikes, "%v redirects, and we do not follow (set the base URL to its target)", endpoint)
	case a.isForLength():
		return &TooLongError{endpoint: endpoint, fits: request.size() / 2}
	case a.isForKey():
		strikes, hint = maxStrikes, " (check the API key)"
	case a.status == http.StatusPaymentRequired:
		strikes, hint = maxStrikes, " (check the account's balance)"
	case a.status == http.StatusNotFound:
		strikes, hint = maxStrikes, " (check the model name and the base URL)"
	case a.status == http.StatusTooManyRequests:
		strikes, hint = outage, " (rate limit or quota reached)"
	case a.status >= http.StatusInternalServerError:
		strikes = outage
	}
	if reason := printableReason(a.reason, endpoint.Key); reason != "" {
		hint += ": " + reason
	}
	return failf(strikes, "%v answered HTTP %d%s", endpoint, a.status, hint)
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
