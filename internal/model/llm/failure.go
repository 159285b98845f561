package llm

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
)

// How much a failure counts against the endpoint. Calls stop at maxStrikes in a row.
const (
	badReply   = 1
	outage     = 2
	maxStrikes = 6
)

// ErrDeadline is returned when the caller's context ends before a reply has come.
var ErrDeadline = errors.New("the deadline passed before the model had done everything")

// errOutOfTokens is the cause of a reply that reached its limit, perhaps because the model thought first.
var errOutOfTokens = errors.New("cut off")

// TooLongError says that a request was more than the model's context holds. A shorter one may do.
type TooLongError struct {
	endpoint Endpoint
	fits     int // bytes of a request that should fit
}

func (e *TooLongError) Error() string {
	return fmt.Sprintf("%v cannot hold the whole request (give it a context of 16,000 tokens or more; "+
		"for Ollama, set OLLAMA_CONTEXT_LENGTH)", e.endpoint)
}

// Rejection is a whole reply that the caller's check turned down.
type Rejection struct {
	Err error // what the check returned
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
