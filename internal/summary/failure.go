package summary

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	openai "github.com/sashabaranov/go-openai"
)

// How much a failure counts against the endpoint. Calls stop at maxStrikes in a row.
const (
	badReply   = 1
	outage     = 2
	maxStrikes = 6
)

const outOfTime = "the deadline passed before the model had summarised everything"

// failure is why a call gave no summary. The reason is in our own words only,
// because servers quote the key in theirs, whole or in part.
type failure struct {
	reason  string
	strikes int
}

func explain(err error, endpoint Endpoint) *failure {
	if status, _ := httpFailure(err); status != 0 {
		return explainStatus(status, endpoint)
	}
	var (
		network     net.Error
		certificate *tls.CertificateVerificationError
		transport   *url.Error
	)
	switch {
	case errors.Is(err, errRedirected):
		return &failure{fmt.Sprintf("%v redirects, and we do not follow (set the base URL to its target)", endpoint), maxStrikes}
	case errors.As(err, &network) && network.Timeout():
		return &failure{fmt.Sprintf("%v timed out", endpoint), outage}
	case errors.As(err, &certificate):
		return &failure{fmt.Sprintf("%v has a certificate that cannot be verified", endpoint), maxStrikes}
	case errors.As(err, &transport):
		return &failure{fmt.Sprintf("%v cannot be reached", endpoint), outage}
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return &failure{endpoint.Model + " is not a chat model", maxStrikes}
	}
	return &failure{fmt.Sprintf("%v sent a reply that is too large or not a chat completion", endpoint), badReply}
}

func explainStatus(status int, endpoint Endpoint) *failure {
	answered := fmt.Sprintf("%v answered HTTP %d", endpoint, status)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &failure{answered + " (check the API key)", maxStrikes}
	case status == http.StatusPaymentRequired:
		return &failure{answered + " (check the account's balance)", maxStrikes}
	case status == http.StatusNotFound:
		return &failure{answered + " (check the model name and the base URL)", maxStrikes}
	case status == http.StatusTooManyRequests:
		return &failure{answered + " (rate limit or quota reached)", outage}
	case status >= http.StatusInternalServerError:
		return &failure{answered, outage}
	}
	return &failure{answered, badReply}
}

// httpFailure returns the status and the server's message, or 0 when err is no HTTP error.
func httpFailure(err error) (status int, message string) {
	if request, ok := errors.AsType[*openai.RequestError](err); ok {
		return request.HTTPStatusCode, string(request.Body)
	}
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		return api.HTTPStatusCode, api.Message
	}
	return 0, ""
}
