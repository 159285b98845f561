package deliver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func postedText(t *testing.T, markdown string) string {
	t.Helper()
	var got struct{ Text, Date string }
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		err := json.NewDecoder(r.Body).Decode(&got)
		if err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("got %s %v: %v", r.Method, r.Header, err)
		}
	})
	if err := Webhook(t.Context(), &http.Client{}, url, "2027-01-02", markdown); err != nil || got.Date != "2027-01-02" {
		t.Fatalf("got date %q, error %v", got.Date, err)
	}
	return got.Text
}

func TestMentionsAreBrokenAndLinksAreNot(t *testing.T) {
	for text, want := range map[string]string{
		"# Digest\n\n> a < b & c":              "# Digest\n\n> a < b & c",
		"@channel hi@everyone":                 "@·channel hi@·everyone",
		"<!here> <!subteam^S1> <@U1> <#C1>":    "<·!here> <·!subteam^S1> <@·U1> <·#C1>",
		"[a](https://example.com/@ann/1)@here": "[a](https://example.com/@ann/1)@·here",
		"https://example.com/@everyone<!here>": "https://example.com/%40everyone<·!here>",
	} {
		if got := strings.ReplaceAll(postedText(t, text), "\u200b", "·"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongDigestIsCutBetweenLinesOrCharacters(t *testing.T) {
	for piece, end := range map[string]string{"- [a title](https://example.com/a)\n": "/a)", "語": "語", "@": "\u200b"} {
		got := postedText(t, strings.Repeat(piece, 20000))
		kept, cut := strings.CutSuffix(got, cutNotice)
		if !cut || len(got) > maxTextBytes || len(got) < maxTextBytes-100 || !strings.HasSuffix(strings.TrimSuffix(kept, "@"), end) {
			t.Errorf("%q: %d bytes, ending %q", piece, len(got), got[len(got)-80:])
		}
	}
}

func TestFailuresKeepTheAddressSecret(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, base := range map[string]string{
		"HTTP 404": serve(t, func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.RequestURI, http.StatusNotFound) }),
		"HTTP 302": serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/SECRET", http.StatusFound) }),
		"not valid HTTP": serve(t, func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = fmt.Fprintf(conn, "%s\r\n\r\n", r.RequestURI)
			_ = conn.Close()
		}),
		"refused":     closed.URL,
		"not a valid": closed.URL + "/%zz",
		"or https":    strings.Replace(closed.URL, "http", "ftp", 1),
	} {
		url := strings.Replace(base, "://", "://user:SECRET@", 1) + "/hooks/SECRET?token=SECRET"
		err := Webhook(t.Context(), &http.Client{}, url, "2027-01-02", "text")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestCancellingEndsAnAttempt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	defer close(returned)
	url := serve(t, func(http.ResponseWriter, *http.Request) { cancel(); <-returned })
	if err := Webhook(ctx, &http.Client{}, url, "2027-01-02", "text"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
