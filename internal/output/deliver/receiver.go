// Package deliver sends a digest to a chat service or another webhook, or announces it in dsh conversations.
//
// The caller keeps the state between runs. Errors name only the receiver's
// host, because the rest of a webhook's URL is its secret.
package deliver

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/post"
)

// retries is generous, since a digest in several parts often meets a short rate limit.
const retries = 3

// Receiver is a webhook, and the shape of message that it takes.
type Receiver struct {
	service
	address *url.URL
	secret  string
}

// NewReceiver checks a webhook's settings. An empty format is chosen from the
// URL. secret signs the messages of a Feishu or DingTalk bot that asks for that.
func NewReceiver(webhook, format, secret string) (*Receiver, error) {
	address, err := parseAddress(webhook)
	if err != nil {
		return nil, err
	}
	r := &Receiver{address: address, service: serviceNamed(cmp.Or(format, formatOf(address))), secret: secret}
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

// Key tells receivers apart, and gives nothing of the address away.
func (r *Receiver) Key() string { return shortHash(r.address.String()) }

// Post sends one part. A nil error means that the receiver has accepted it. If it answered, the error is a *Refusal.
func (r *Receiver) Post(ctx context.Context, client *http.Client, part Part) error {
	request := r.request(part, time.Now())
	request.Retries = retries
	request.ReadLimit = r.readLimit
	reply, err := send(ctx, client, r.address.Host, request)
	if err != nil {
		return fmt.Errorf("webhook: %w", err)
	}
	return r.refusal(reply)
}

func (r *Receiver) request(part Part, now time.Time) post.Request {
	if r.format == Ntfy {
		header := http.Header{}
		header.Set("Content-Type", "text/plain; charset=utf-8")
		header.Set("Title", mime.BEncoding.Encode("UTF-8", part.title))
		return post.Request{URL: r.address.String(), Header: header, Body: []byte(part.text)}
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
