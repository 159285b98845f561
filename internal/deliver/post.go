// Package deliver announces a digest to a webhook or to dsh conversations.
//
// Each call is one attempt; the caller keeps the retry state. Errors name only
// the receiver's host and never quote its reply, because the rest of a webhook's
// URL is its secret and a reply may echo it.
package deliver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	attemptTimeout = 15 * time.Second
	maxReplyBytes  = 16 << 20
)

// post sends message as JSON and returns the body of a 2xx reply.
func post(ctx context.Context, client *http.Client, target string, message any) ([]byte, error) {
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, errors.New("the address is not a valid http or https URL")
	}
	request.Header.Set("Content-Type", "application/json")

	// Following a redirect would turn the POST into a GET, whose success delivers nothing.
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := direct.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.URL.Host, withoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	if status := response.StatusCode; status/100 != 2 {
		return nil, fmt.Errorf("%s answered HTTP %d %s", request.URL.Host, status, http.StatusText(status))
	}
	// The status is the receipt. A reply cut short matters only to a caller that parses it.
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return reply, nil
}

// withoutURL drops the URL that net/http adds, and the messages that quote a garbled reply.
func withoutURL(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if strings.Contains(err.Error(), `"`) {
		return errors.New("the reply is not valid HTTP")
	}
	return err
}
