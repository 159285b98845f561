package deliver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/post"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

const (
	maxReasonChars = 160
	// feishuTooFrequent is Feishu's rate limit, which comes under status 200.
	feishuTooFrequent = "11232"
)

// Refusal is a receiver's answer that it did not take a message.
type Refusal struct {
	Wait    time.Duration // how long it asked us to stay away, or 0
	message string
}

func (r *Refusal) Error() string { return r.message }

// verdict is the union of the fields in which the services report how a message fared.
type verdict struct {
	OK          *bool       // Telegram
	Code        json.Number // Feishu, Discord, ntfy
	ErrCode     json.Number // DingTalk, WeCom
	Description string      // Telegram
	Msg         string      // Feishu
	ErrMsg      string      // DingTalk, WeCom
	Message     string      // Discord
	Error       any         // ntfy's is text, and Google Chat's an object with a message

	RetryAfter float64 `json:"retry_after"` // Discord
	Parameters struct {
		RetryAfter float64 `json:"retry_after"` // Telegram
	}
}

func verdictOf(reply post.Reply) verdict {
	var v verdict
	_ = json.Unmarshal(reply.Body, &v) // a field of another type, or no JSON at all, says nothing
	return v
}

// errorCode returns "" for success. Some receivers repeat the HTTP status as their code.
func (v verdict) errorCode() string {
	for _, code := range []json.Number{v.ErrCode, v.Code} {
		if code != "" && code != "0" && code != "200" {
			return code.String()
		}
	}
	return ""
}

func reasonOf(reply post.Reply) string {
	v := verdictOf(reply)
	nested, _ := v.Error.(string)
	if details, isObject := v.Error.(object); isObject {
		nested, _ = details["message"].(string)
	}
	// Slack answers with one word, such as channel_is_archived.
	word := string(reply.Body)
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") != "" {
		word = ""
	}
	return cmp.Or(v.Description, v.Msg, v.ErrMsg, v.Message, nested, word)
}

// readLimit knows the services' own ways to state a rate limit.
func (r *Receiver) readLimit(reply *post.Reply) {
	v := verdictOf(*reply)
	if v.errorCode() == feishuTooFrequent {
		reply.Limited = true
	}
	if seconds := max(v.RetryAfter, v.Parameters.RetryAfter); seconds > 0 {
		reply.Wait = time.Duration(min(seconds, web.MaxHold.Seconds()) * float64(time.Second))
	}
	// The address that Discord hands out names no version of its API. There it
	// gives whole milliseconds, where its later versions give seconds with a fraction.
	isUnversioned := r.format == Discord && strings.HasPrefix(r.address.Path, "/api/webhooks/")
	if isUnversioned && reply.Wait%time.Second == 0 {
		reply.Wait /= 1000
	}
}

// refusal returns nil if the response is a receipt. Feishu, DingTalk and WeCom refuse with status 200.
func (r *Receiver) refusal(reply post.Reply) error {
	v := verdictOf(reply)
	message := "webhook: " + r.address.Host
	switch {
	case reply.Status/100 != 2:
		message += fmt.Sprintf(" answered HTTP %d %s", reply.Status, http.StatusText(reply.Status))
	case v.errorCode() != "":
		message += fmt.Sprintf(" refused the message with code %.12s", v.errorCode())
	case v.OK != nil && !*v.OK:
		message += " refused the message"
	default:
		return nil
	}
	reason := r.withoutSecrets(reasonOf(reply))
	if reason != "" {
		message += fmt.Sprintf(": %q", prose.Truncate(reason, maxReasonChars))
	}
	return &Refusal{message: message, Wait: min(reply.Wait, web.MaxHold)}
}

var longWord = lazy.Regexp(`[\pL\d]{6,}`)

// withoutSecrets masks whatever a receiver's message repeats of the webhook's URL or secret.
func (r *Receiver) withoutSecrets(message string) string {
	secrets := r.address.String() + " " + r.secret
	decoded, _ := url.PathUnescape(secrets)
	message = link.Remove(prose.Clean(message))
	if len(r.address.Path) > 1 {
		message = strings.ReplaceAll(message, r.address.Path[1:], "***")
	}
	return longWord().ReplaceAllStringFunc(message, func(word string) string {
		if strings.Contains(secrets+decoded, word) {
			return "***"
		}
		return word
	})
}
