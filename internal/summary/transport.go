package summary

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/web"
)

const (
	maxResponseBytes = 1 << 20
	defaultRetryWait = 500 * time.Millisecond
	maxRetryWait     = 5 * time.Second
)

var errRedirected = errors.New("redirected")

// transport adds what the client library lacks: DeepSeek's thinking switch, a
// bound on the reply, and one retry after a short rate limit.
type transport struct {
	client          *http.Client
	disableThinking bool
}

func (t transport) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	if t.disableThinking {
		body = bytes.Replace(body, []byte("{"), []byte(`{"thinking":{"type":"disabled"},`), 1)
	}
	response, err := t.post(request, body)
	if err != nil || response.StatusCode != http.StatusTooManyRequests {
		return response, err
	}
	wait, asked := web.RetryAfter(response.Header, time.Now())
	if !asked {
		wait = defaultRetryWait
	}
	if deadline, _ := request.Context().Deadline(); wait > min(maxRetryWait, time.Until(deadline)/2) {
		return response, nil
	}
	_ = response.Body.Close()
	select {
	case <-time.After(wait):
		return t.post(request, body)
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

func (t transport) post(template *http.Request, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(template.Context(), template.Method, template.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = template.Header
	response, err := t.client.Do(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	return response, nil
}
