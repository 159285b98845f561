// Package deliver sends a digest to a chat service or another webhook, or announces it in dsh conversations.
//
// The caller keeps the state between runs. Errors name only the receiver's
// host, because the rest of a webhook's URL is its secret.
package deliver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A short rate limit is waited out, since a digest in several parts often meets one.
const (
	maxTries         = 3
	defaultRetryWait = time.Second
	maxRetryWait     = 5 * time.Second
)

// Receiver is a webhook, and the shape of message that it takes.
type Receiver struct {
	address *url.URL
	format  string
	secret  string
}

// NewReceiver checks a webhook's settings. An empty format is chosen from the
// URL. secret signs the messages of a Feishu or DingTalk bot that asks for that.
func NewReceiver(webhook, format, secret string) (*Receiver, error) {
	address, err := parseAddress(webhook)
	if err != nil {
		return nil, err
	}
	r := &Receiver{address: address, format: cmp.Or(formatNamed(format), formatOf(address)), secret: secret}
	switch r.format {
	case Telegram:
		if address.Query().Get("chat_id") == "" {
			return nil, errors.New("a Telegram address must end in /sendMessage?chat_id=YOUR_CHAT")
		}
	case Discord:
		// Under /slack, Discord takes Slack's shape. Without wait, it does not report a message that it drops.
		address.Path = strings.TrimSuffix(address.Path, "/slack")
		r.address = withQuery(address, "wait", "true")
	}
	return r, nil
}

// String names the host and the format, and nothing secret.
func (r *Receiver) String() string { return r.address.Host + " as " + r.format }

// Post sends one part. A nil error means that the receiver has accepted it.
func (r *Receiver) Post(ctx context.Context, client *http.Client, part Part) error {
	for try := 1; ; try++ {
		answer, err := post(ctx, client, r.request(part, time.Now()))
		if err != nil {
			return fmt.Errorf("webhook: %w", err)
		}
		wait := answer.retryWait()
		if answer.status != http.StatusTooManyRequests || try == maxTries || wait > maxRetryWait {
			return r.refusal(answer)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return r.refusal(answer)
		}
	}
}

func (r *Receiver) request(part Part, now time.Time) request {
	if r.format == Ntfy {
		header := http.Header{}
		header.Set("Content-Type", "text/plain; charset=utf-8")
		header.Set("Title", mime.BEncoding.Encode("UTF-8", part.title))
		return request{address: r.address, header: header, body: []byte(part.text)}
	}
	address := r.address
	payload := r.payload(part)
	// The two services sign the same string, but in different ways.
	if r.secret != "" && r.format == Feishu {
		seconds := strconv.FormatInt(now.Unix(), 10)
		payload["timestamp"] = seconds
		payload["sign"] = signature(seconds+"\n"+r.secret, "")
	}
	if r.secret != "" && r.format == DingTalk {
		milliseconds := strconv.FormatInt(now.UnixMilli(), 10)
		address = withQuery(address, "timestamp", milliseconds)
		address = withQuery(address, "sign", signature(r.secret, milliseconds+"\n"+r.secret))
	}
	return jsonRequest(address, payload)
}

func signature(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func withQuery(address *url.URL, name, value string) *url.URL {
	query := address.Query()
	query.Set(name, value)
	changed := *address
	changed.RawQuery = query.Encode()
	return &changed
}

func jsonRequest(address *url.URL, payload object) request {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(payload) // it holds only strings, numbers and booleans
	return request{address: address, header: http.Header{"Content-Type": {"application/json"}}, body: body.Bytes()}
}
