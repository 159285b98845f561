package summary

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

const testKey = "sk-test-0123456789"

type chatRequest struct {
	Messages            []struct{ Content string }
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Thinking            struct{ Type string }
	header              http.Header
	gone                <-chan struct{}
}

type script func(http.ResponseWriter, chatRequest)

// chatServer plays a script on loopback, and records requests and warnings.
type chatServer struct {
	*httptest.Server
	options  Options
	warnings []string

	mu       sync.Mutex
	requests []chatRequest
}

func serve(t *testing.T, play script) *chatServer {
	t.Helper()
	s := &chatServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := chatRequest{header: r.Header, gone: r.Context().Done()}
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &request); err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("request to %s: %v", r.URL, err)
		}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		play(w, request)
	}))
	t.Cleanup(s.Close)
	s.options = Options{
		Endpoint:    Endpoint{s.URL + "/v1", testKey, "m"},
		HTTP:        s.Client(),
		Concurrency: 1,
		Warn:        func(warning string) { s.warnings = append(s.warnings, warning) },
	}
	return s
}

func (s *chatServer) seen() []chatRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *chatServer) summarise(t *testing.T, count int) []Summary {
	return NewModel(s.options).Each(t.Context(), articles(count), 1, "")
}

func articles(count int) []Article {
	list := make([]Article, count)
	for i := range list {
		list[i] = Article{fmt.Sprint("Story ", i), fmt.Sprintf("<p>Lead %d. More follows.</p>", i)}
	}
	return list
}

func reply(content, finish string) script {
	quoted, _ := json.Marshal(content)
	return answer(http.StatusOK, fmt.Sprintf(`{"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"total_tokens":100}}`, quoted, finish))
}

func refuse(status int, message string, header ...string) script {
	return answer(status, fmt.Sprintf(`{"error":{"message":"%s, key %s"}}`, message, testKey), header...)
}

func answer(status int, body string, header ...string) script {
	return func(w http.ResponseWriter, _ chatRequest) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// unless plays a good reply, except to the requests that it is told to refuse.
func unless(refused func(chatRequest) bool, refusal script) script {
	return func(w http.ResponseWriter, request chatRequest) {
		if refused(request) {
			refusal(w, request)
			return
		}
		reply("Gist.", "stop")(w, request)
	}
}

func hang(_ http.ResponseWriter, request chatRequest) { <-request.gone }
