package deliver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func receiverAt(t testing.TB, address, format string) *Receiver {
	t.Helper()
	receiver, err := NewReceiver(address, format, "")
	if err != nil {
		t.Fatal(err)
	}
	return receiver
}

func TestTheFormatFollowsFromTheAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://hooks.slack.com/services/T/B/x":                            Slack,
		"https://hooks.slack.com/triggers/T/1/x":                            JSON,
		"https://discord.com/api/webhooks/1/x":                              Discord,
		"https://PTB.discordapp.com/api/webhooks/1/x/slack":                 Discord,
		"https://api.telegram.org/bot1:x/sendMessage?chat_id=5":             Telegram,
		"https://ntfy.sh/topic":                                             Ntfy,
		"http://ntfy.home.example:8080/topic":                               Ntfy,
		"https://chat.googleapis.com/v1/spaces/x/messages":                  GoogleChat,
		"https://open.feishu.cn/open-apis/bot/v2/hook/x":                    Feishu,
		"https://open.larksuite.com/open-apis/bot/v2/hook/x":                Feishu,
		"https://oapi.dingtalk.com/robot/send?access_token=x":               DingTalk,
		"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=x":            WeCom,
		"https://a.1.environment.api.powerplatform.com:443/powerautomate/x": Teams,
		"https://prod-1.westus.logic.azure.com:443/workflows/x":             Teams,
		"https://notdiscord.com/hooks.slack.com":                            JSON,
	} {
		receiver := receiverAt(t, address, "")
		if receiver.format != want || strings.HasSuffix(receiver.address.Path, "/slack") {
			t.Errorf("%s: got %v at %s, want %s", address, receiver, receiver.address.Path, want)
		}
	}
	for _, address := range []string{"https://api.telegram.org/botSECRET/sendMessage", "ftp://SECRET/", "%zz"} {
		_, err := NewReceiver(address, "", "")
		if err == nil {
			t.Fatalf("%s is accepted", address)
		}
		if strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestRepliesAreRead(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{200, "ok", ""},
		{204, "", ""},
		{200, `{"code":0,"msg":"success"}`, ""},
		{200, `{"errcode":0,"errmsg":"ok"}`, ""},
		{200, `{"code":200,"message":"success"}`, ""},
		{200, `{"ok":true,"result":{}}`, ""},
		{200, `{"id":"x","event":"message","message":"the text"}`, ""},
		{200, `{"code":19024,"msg":"Key Words Not Found"}`, `code 19024: "Key Words Not Found"`},
		{200, `{"code":"19002"}`, "code 19002"},
		{200, `{"errcode":310000,"errmsg":"sign not match"}`, `code 310000: "sign not match"`},
		{200, `{"ok":false,"error":"invalid_auth"}`, "invalid_auth"},
		{400, `{"ok":false,"description":"Bad Request: chat not found"}`, "chat not found"},
		{404, `{"message":"Unknown Webhook","code":10015}`, `HTTP 404 Not Found: "Unknown Webhook"`},
		{410, "channel_is_archived", "channel_is_archived"},
		{400, `{"error":{"code":400,"message":"Invalid JSON payload"}}`, "Invalid JSON payload"},
		{429, `{"ok":false,"parameters":{"retry_after":60}}`, "HTTP 429"},
		{403, `{"msg":"bad token SECRET for /hooks/SECRET\nforged"}`, `"bad token *** for /*** forged"`},
	} {
		receiver := receiverAt(t, serve(t, answering(test.status, test.body))+"/hooks/SECRET", JSON)
		err := receiver.Post(t.Context(), &http.Client{}, Part{})
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.body, err, test.want)
		}
	}
}

func TestARateLimitIsWaitedOutOrReported(t *testing.T) {
	const unversioned = "/api/webhooks/1/x"
	for _, test := range []struct {
		name, format, path string
		status             int
		retryAfter, body   string
		wantWait           time.Duration // 0 if the message arrives
	}{
		{"milliseconds", Discord, unversioned, 429, "20", `{"retry_after":20}`, 0},
		{"milliseconds in the header alone", Discord, unversioned, 429, "20", "", 0},
		{"both units", Discord, unversioned, 429, "20", `{"retry_after":0.02}`, 0},
		{"many milliseconds", Discord, unversioned, 429, "45000", `{"retry_after":45000}`, 45 * time.Second},
		{"seconds", Discord, "/api/v10/webhooks/1/x", 429, "20", `{"retry_after":20}`, 20 * time.Second},
		{"under status 200", Feishu, "/hook", 200, "", `{"code":11232,"msg":"frequency limited"}`, 0},
		{"in the body", Telegram, "/?chat_id=1", 429, "", `{"parameters":{"retry_after":60}}`, time.Minute},
		{"an outage", Slack, "/hook", 503, "3600", "", time.Hour},
		{"for years", Slack, "/hook", 429, "999999999", "", 24 * time.Hour},
	} {
		var requests atomic.Int32
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 1 {
				w.Header().Set("Retry-After", test.retryAfter)
				answering(test.status, test.body)(w, r)
			}
		})
		err := receiverAt(t, address+test.path, test.format).Post(t.Context(), &http.Client{}, Part{})
		refusal, isRefused := errors.AsType[*Refusal](err)
		isRight := err == nil && test.wantWait == 0 && requests.Load() == 2
		if isRefused {
			isRight = refusal.Wait == test.wantWait && requests.Load() == 1
		}
		if !isRight {
			t.Errorf("%s: %#v after %d requests", test.name, err, requests.Load())
		}
	}
}

// The expected values were computed with openssl.
func TestSignatures(t *testing.T) {
	now := time.Unix(1599360473, 0)
	feishu, _ := NewReceiver("https://a.test/", Feishu, "demo")
	body := string(feishu.request(Part{}, now).Body)
	if !strings.Contains(body, `"sign":"l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8=","timestamp":"1599360473"`) {
		t.Error(body)
	}
	dingTalk, _ := NewReceiver("https://a.test/?access_token=x", DingTalk, "demo")
	signed, _ := url.Parse(dingTalk.request(Part{}, now).URL)
	query := signed.Query()
	got := query.Get("access_token") + " " + query.Get("timestamp") + " " + query.Get("sign")
	if got != "x 1599360473000 eblRZvilBzXa6Ce18IeBM4pMy1rYNWKicaCg6VMwQe0=" {
		t.Error(got)
	}
}

func TestFailuresKeepTheAddressSecret(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, base := range map[string]string{
		"HTTP 404": serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.RequestURI, http.StatusNotFound)
		}),
		"HTTP 302": serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/SECRET", http.StatusFound)
		}),
		"not valid HTTP": serve(t, func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = fmt.Fprintf(conn, "%s\r\n\r\n", r.RequestURI)
			_ = conn.Close()
		}),
		"refused": closed.URL,
	} {
		address := strings.Replace(base, "://", "://user:SECRET@", 1) + "/hooks/SECRET?token=SECRET"
		err := receiverAt(t, address, JSON).Post(t.Context(), &http.Client{}, Part{})
		if err == nil {
			t.Fatalf("got no error, want %q", want)
		}
		if !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestCancellingEndsAnAttempt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	defer close(returned)
	address := serve(t, func(http.ResponseWriter, *http.Request) {
		cancel()
		<-returned
	})
	err := receiverAt(t, address, JSON).Post(ctx, &http.Client{}, Part{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
