package deliver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/post"
)

// sendTimeout bounds one message, with its retries.
const sendTimeout = 20 * time.Second

type object = map[string]any

func parseAddress(raw string) (*url.URL, error) {
	address, err := url.Parse(raw)
	if err == nil && link.IsHTTP(raw) {
		return address, nil
	}
	return nil, errors.New("the address is not a valid http or https URL")
}

func jsonRequest(address *url.URL, payload object) post.Request {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(payload) // it holds only strings, numbers and booleans
	header := http.Header{"Content-Type": {"application/json"}}
	return post.Request{URL: address.String(), Header: header, Body: body.Bytes()}
}

// send returns the reply whatever its status, and even if its body was cut short:
// once the status has come, the message has arrived and must not be sent again.
func send(ctx context.Context, client *http.Client, host string, request post.Request) (post.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	reply, err := post.Send(ctx, client, request)
	if err != nil {
		return reply, fmt.Errorf("%s: %w", host, withoutURL(err))
	}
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
