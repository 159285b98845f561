package deliver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

const maxReasonChars = 160

// verdict is the union of the fields in which the services report how a message fared.
type verdict struct {
	OK          *bool       // Telegram
	Code        json.Number // Feishu, Discord, ntfy
	ErrCode     json.Number // DingTalk
	Description string      // Telegram
	Msg         string      // Feishu
	ErrMsg      string      // DingTalk
	Message     string      // Discord
	Error       any         // ntfy's is text, and Google Chat's an object with a message

	RetryAfter float64 `json:"retry_after"` // Discord
	Parameters struct {
		RetryAfter float64 `json:"retry_after"` // Telegram
	}
}

func (r response) verdict() verdict {
	var v verdict
	_ = json.Unmarshal(r.body, &v) // a field of another type, or no JSON at all, says nothing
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

func (r response) reason() string {
	v := r.verdict()
	nested, _ := v.Error.(string)
	if details, isObject := v.Error.(object); isObject {
		nested, _ = details["message"].(string)
	}
	// Slack answers with one word, such as channel_is_archived.
	word := string(r.body)
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") != "" {
		word = ""
	}
	return cmp.Or(v.Description, v.Msg, v.ErrMsg, v.Message, nested, word)
}

func (r response) retryWait() time.Duration {
	wait, asked := web.RetryAfter(r.header, time.Now())
	if asked {
		return wait
	}
	v := r.verdict()
	seconds := min(max(v.RetryAfter, v.Parameters.RetryAfter), time.Hour.Seconds())
	return cmp.Or(time.Duration(seconds*float64(time.Second)), defaultRetryWait)
}

// refusal returns nil if the response is a receipt. Feishu and DingTalk refuse with status 200.
func (r *Receiver) refusal(answer response) error {
	v := answer.verdict()
	message := "webhook: " + r.address.Host
	switch {
	case answer.status/100 != 2:
		message += fmt.Sprintf(" answered HTTP %d %s", answer.status, http.StatusText(answer.status))
	case v.errorCode() != "":
		message += fmt.Sprintf(" refused the message with code %.12s", v.errorCode())
	case v.OK != nil && !*v.OK:
		message += " refused the message"
	default:
		return nil
	}
	reason := r.withoutSecrets(answer.reason())
	if reason != "" {
		message += fmt.Sprintf(": %q", prose.Truncate(reason, maxReasonChars))
	}
	return errors.New(message)
}

var longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d]{6,}`) })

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
