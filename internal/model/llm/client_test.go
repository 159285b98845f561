package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFailuresAreNotCachedAndStopTheCalls(t *testing.T) {
	hangUp := func(http.ResponseWriter, received) { panic(http.ErrAbortHandler) }
	for name, test := range map[string]struct {
		play     script
		reason   string
		requests int
	}{
		"bad key":          {refuse(401, "bad"), "HTTP 401", 1},
		"forbidden":        {respond(403, testKey), "HTTP 403", 1},
		"unknown model":    {refuse(404, "what"), "HTTP 404", 1},
		"redirect":         {respond(307, "", "Location", "/elsewhere"), "redirects", 1},
		"short 429":        {refuse(429, "slow", "Retry-After", "0"), "HTTP 429", 6},
		"long 429":         {refuse(429, "slow", "Retry-After", "3600"), "HTTP 429", 3},
		"server error":     {respond(502, "<html>"), "HTTP 502", 3},
		"hung up":          {hangUp, "cannot be reached", 3},
		"bad request":      {refuse(400, "no"), "HTTP 400", 12},
		"key under 400":    {respond(400, `[{"error":{"code":400,"message":"API key not valid."}}]`), "API key not valid.", 1},
		"credit under 200": {respond(200, `{"error":{"code":402,"message":"No credits"}}`), "balance): No credits", 1},
		"outage under 200": {respond(200, `{"choices":[{"error":{"code":502,"message":"Is down"}}]}`), "Is down", 3},
		"bare error":       {respond(500, `{"error":"runner stopped"}`), "HTTP 500: runner stopped", 3},
		"too long":         {reply("The board will not", "length"), "cut off", 6},
		"out of room":      {reply("The board will not", "insufficient_system_resource"), "cut off", 6},
		"broke off":        {reply("The board will not", "error"), "cut off", 6},
		"empty":            {reply(" ", "stop"), "empty", 6},
		"only thinking":    {reply("<think>Let me see.", "stop"), "empty", 6},
		"no choices":       {respond(200, "{}"), "empty", 6},
		"not JSON":         {respond(200, "<html>"), "not a chat completion", 6},
		"oversized reply":  {reply(strings.Repeat("x", 16<<20), "stop"), "too large", 6},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, test.play)
			s.options.CacheDir = t.TempDir()
			client := New(s.options)
			for range 10 {
				got, err := client.Ask(t.Context(), question(1))
				if got != "" || err == nil {
					t.Fatalf("got %q", got)
				}
				if !strings.Contains(err.Error(), test.reason) || strings.Contains(err.Error(), testKey) {
					t.Fatal(err)
				}
			}
			if len(s.seen()) != test.requests || client.Stopped() == nil {
				t.Errorf("%d requests, want %d; stopped: %v", len(s.seen()), test.requests, client.Stopped())
			}
		})
	}
}

func TestTimeoutAndDeadline(t *testing.T) {
	s := serve(t, hang)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := New(s.options).Ask(ctx, question(1))
	if !errors.Is(err, ErrDeadline) {
		t.Error(err)
	}
	s.options.Timeout = 10 * time.Millisecond
	_, err = New(s.options).Ask(t.Context(), question(1))
	if !strings.Contains(fmt.Sprint(err), "timed out") {
		t.Error(err)
	}
}

func TestScatteredFailuresDoNotStopTheCalls(t *testing.T) {
	fails := func(r received) bool { return r.Messages[1].Content == "Story 0" }
	client := New(serve(t, unless(fails, refuse(500, "oops"))).options)
	for i := range 20 {
		_, err := client.Ask(t.Context(), question(i%2))
		if (err == nil) != (i%2 == 1) {
			t.Fatal(i, err)
		}
	}
}

type gist struct {
	Gist string `json:"gist" description:"one sentence"`
}

func TestDialects(t *testing.T) {
	oldLimit := func(r received) bool { return r.MaxTokens != 0 || r.MaxCompletionTokens == 0 }
	for model, test := range map[string]struct {
		refused  func(received) bool
		message  string
		requests int // for two questions
	}{
		"gpt-6-luna": {func(r received) bool {
			return oldLimit(r) || r.ReasoningEffort != "none" || r.ResponseFormat.Type != "json_schema"
		}, "", 2},
		"qwen": {func(r received) bool { return r.MaxTokens == 0 || r.ReasoningEffort != "none" }, "", 2},
		"deepseek-flash": {func(r received) bool {
			return r.Thinking.Type != "disabled" || r.ReasoningEffort != "" || r.ResponseFormat.Type != "json_object"
		}, "", 2},
		"renamed":         {oldLimit, "use max_completion_tokens", 3},
		"gpt-old-gateway": {func(r received) bool { return r.MaxTokens == 0 }, "unknown: max_completion_tokens", 3},
		"gpt-6-astra": {func(r received) bool {
			return r.ReasoningEffort != "" || r.MaxCompletionTokens <= reasoningTokens
		}, "unsupported value", 3},
		"deepseek-hosted": {func(r received) bool { return r.Thinking.Type != "" }, "unknown field thinking", 3},
		"no-schemas": {func(r received) bool {
			return r.ResponseFormat.Type == "json_schema"
		}, "response_format", 3},
		"no-json": {func(r received) bool { return r.ResponseFormat.Type != "" }, "bad request", 5},
	} {
		s := serve(t, unless(test.refused, refuse(400, test.message)))
		s.options.Endpoint.Model = model
		client := New(s.options)
		for i := range 2 {
			got, err := AskJSON[gist](t.Context(), client, question(i), nil)
			if err != nil {
				t.Fatalf("%s: %v", model, err)
			}
			if got.Gist != "Gist." {
				t.Errorf("%s: got %v", model, got)
			}
		}
		if len(s.seen()) != test.requests {
			t.Errorf("%s: %d requests, want %d", model, len(s.seen()), test.requests)
		}
	}
}

func TestAddressAndKey(t *testing.T) {
	for _, test := range []struct{ suffix, key, query, bearer, azureKey string }{
		{"", "", "", "", ""},
		{"/", testKey, "", "Bearer " + testKey, ""},
		{"/chat/completions", testKey, "", "Bearer " + testKey, ""},
		{"?api-version=2026-10-01", testKey, "api-version=2026-10-01", "Bearer " + testKey, testKey},
	} {
		s := serve(t, reply("Gist.", "stop"))
		s.options.Endpoint.BaseURL += test.suffix
		s.options.Endpoint.Key = test.key
		_, err := New(s.options).Ask(t.Context(), question(1))
		if err != nil {
			t.Fatal(err)
		}
		request := s.seen()[0].http
		got := []string{request.URL.RawQuery, request.Header.Get("Authorization"), request.Header.Get("Api-Key")}
		if !slices.Equal(got, []string{test.query, test.bearer, test.azureKey}) {
			t.Errorf("%q: got %q", test.suffix, got)
		}
	}
}

func TestRepliesLoseReasoningAndTheKey(t *testing.T) {
	const aboutTags = "Models reason between <think> and </think> tags."
	for content, want := range map[string]string{
		"<think>Hm.</think>\nGist.":     "Gist.",
		"Hm.</think>Gist.":              "Gist.",
		"Gist. <think>Hm.</think>More.": "Gist. More.",
		"Your key is " + testKey:        "Your key is ***",
		`{"gist":"a </think> tag"}`:     `{"gist":"a </think> tag"}`,
		aboutTags:                       aboutTags,
	} {
		got, err := New(serve(t, reply(content, "stop")).options).Ask(t.Context(), question(1))
		if got != want {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestBudgetUsageAndAnnouncement(t *testing.T) {
	var announced []string
	s := serve(t, reply("Gist.", "stop"))
	s.options.TokenBudget = 200
	s.options.CacheDir = t.TempDir()
	s.options.Announce = func(message string) { announced = append(announced, message) }
	client := New(s.options)
	for i, number := range []int{1, 2, 3, 1} {
		_, err := client.Ask(t.Context(), question(number))
		if strings.Contains(fmt.Sprint(err), "budget of 200") != (i == 2) || (err != nil) != (i == 2) {
			t.Errorf("question %d: %v", i, err)
		}
	}
	if client.Usage() != (Usage{Calls: 2, Cached: 1, InputTokens: 140, OutputTokens: 60}) {
		t.Errorf("%+v", client.Usage())
	}
	if len(announced) != 1 || !strings.Contains(announced[0], s.options.Endpoint.Host()) {
		t.Error(announced)
	}
}

func TestOnlyAcceptedRepliesAreCached(t *testing.T) {
	s := serve(t, reply("Gist.", "stop"))
	s.options.CacheDir = filepath.Join(t.TempDir(), "cache")
	picky := question(1)
	picky.Check = func(string) error { return os.ErrInvalid }
	_, err := New(s.options).Ask(t.Context(), picky)
	_, rejected := errors.AsType[*Rejection](err)
	if !rejected || !errors.Is(err, os.ErrInvalid) {
		t.Fatal(err)
	}

	expired, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), expired} {
		got, err := New(s.options).Ask(ctx, question(1))
		if got != "Gist." || len(s.seen()) != 2 {
			t.Errorf("got %q, %v after %d requests", got, err, len(s.seen()))
		}
	}
	s.options.Endpoint.Model = "other"
	_, err = New(s.options).Ask(t.Context(), question(1))
	if err != nil {
		t.Fatal(err)
	}
	if len(s.seen()) != 3 {
		t.Errorf("another model: %d requests", len(s.seen()))
	}
	info, err := os.Stat(s.options.CacheDir)
	if err != nil {
		t.Fatal(err)
	}
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the cache has the mode %v", info.Mode())
	}
}

func TestCachePrunesOnlyItsOldEntries(t *testing.T) {
	s := serve(t, reply("Gist.", "stop"))
	dir := t.TempDir()
	old := filepath.Join(dir, entryName("old"))
	foreign := filepath.Join(dir, "notes")
	for _, path := range []string{old, foreign} {
		err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
		if err != nil {
			t.Fatal(err)
		}
	}
	// The second is a file where the folder should be, which costs only the caching.
	for _, cacheDir := range []string{dir, foreign} {
		s.options.CacheDir = cacheDir
		_, err := New(s.options).Ask(t.Context(), question(1))
		if err != nil {
			t.Error(err)
		}
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(left) != 2 || slices.Contains(left, old) {
		t.Error(left)
	}
}

func FuzzReadCompletion(f *testing.F) {
	f.Add(`{"choices":[{"message":{"content":"<think>a</think>{}"}}],"usage":{"total_tokens":-1}}`)
	f.Fuzz(func(t *testing.T, body string) {
		got, err := readAnswer(http.StatusOK, []byte(body)).completion(question(1), Endpoint{})
		if got.inputTokens < 0 || got.outputTokens < 0 || (err == nil) == (got.text == "") {
			t.Errorf("%+v, %v", got, err)
		}
	})
}
