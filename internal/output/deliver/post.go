package deliver

import (
	"bytes"
	"context"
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

type request struct {
	address *url.URL
	header  http.Header
	body    []byte
}

type response struct {
	status int
	header http.Header
	body   []byte
}

func parseAddress(raw string) (*url.URL, error) {
	address, err := url.Parse(raw)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the address is not a valid http or https URL")
	}
	return address, nil
}

// post makes one attempt, and returns the response whatever its status.
func post(ctx context.Context, client *http.Client, message request) (response, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	body := bytes.NewReader(message.body)
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodPost, message.address.String(), body)
	if err != nil {
		return response{}, withoutURL(err)
	}
	outgoing.Header = message.header

	// Following a redirect would turn the POST into a GET, whose success delivers nothing.
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	answer, err := direct.Do(outgoing)
	if err != nil {
		return response{}, fmt.Errorf("%s: %w", message.address.Host, withoutURL(err))
	}
	defer answer.Body.Close()
	// Once the status has come, the message has arrived. A reply cut short must not have it sent again.
	reply, _ := io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes))
	return response{status: answer.StatusCode, header: answer.Header, body: reply}, nil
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
