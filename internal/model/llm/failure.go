package llm

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
)

// How much a failure counts against the endpoint. Calls stop at maxStrikes in a row.
const (
	badReply   = 1
	outage     = 2
	maxStrikes = 6
)

// ErrDeadline is returned when the caller's context ends before a reply has come.
var ErrDeadline = errors.New("the deadline passed before the model had done everything")

// Rejection is a whole reply that the caller's check turned down.
type Rejection struct {
	Reply string // untrusted
	Err   error  // what the check returned
}

func (r *Rejection) Error() string { return "the model's reply was not used: " + r.Err.Error() }

func (r *Rejection) Unwrap() error { return r.Err }

// failure is why a call gave no reply.
type failure struct {
	reason  string
	strikes int
}

func (f *failure) Error() string { return f.reason }

func failf(strikes int, format string, values ...any) error {
	return &failure{reason: fmt.Sprintf(format, values...), strikes: strikes}
}

func strikesFor(err error) int {
	if errors.Is(err, ErrDeadline) {
		return 0
	}
	failed, isFailure := errors.AsType[*failure](err)
	if isFailure {
		return failed.strikes
	}
	return badReply
}

// explain words an error of the network without the URL, which may hold a key.
func explain(err error, endpoint Endpoint) error {
	var network net.Error
	var certificate *tls.CertificateVerificationError
	switch {
	case errors.As(err, &network) && network.Timeout():
		return failf(outage, "%v timed out", endpoint)
	case errors.As(err, &certificate):
		return failf(maxStrikes, "%v has a certificate that cannot be verified", endpoint)
	}
	return failf(outage, "%v cannot be reached", endpoint)
}

func explainStatus(status int, endpoint Endpoint) error {
	answered := fmt.Sprintf("%v answered HTTP %d", endpoint, status)
	switch {
	case status/100 == 3:
		return failf(maxStrikes, "%v redirects, and we do not follow (set the base URL to its target)", endpoint)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failf(maxStrikes, "%s (check the API key)", answered)
	case status == http.StatusPaymentRequired:
		return failf(maxStrikes, "%s (check the account's balance)", answered)
	case status == http.StatusNotFound:
		return failf(maxStrikes, "%s (check the model name and the base URL)", answered)
	case status == http.StatusTooManyRequests:
		return failf(outage, "%s (rate limit or quota reached)", answered)
	case status >= http.StatusInternalServerError:
		return failf(outage, "%s", answered)
	}
	return failf(badReply, "%s", answered)
}
