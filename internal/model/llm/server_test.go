package llm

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

// received is a request as the server saw it.
type received struct {
	Messages            []struct{ Content string }
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	ReasoningEffort     string `json:"reasoning_effort"`
	Stream              *bool
	Thinking            struct{ Type string }
	ResponseFormat      struct{ Type string } `json:"response_format"`
	http                *http.Request
}

type script func(http.ResponseWriter, received)

// chatServer plays a script on loopback, and records the requests.
type chatServer struct {
	options Options

	mutex    sync.Mutex
	requests []received
}

func serve(t *testing.T, play script) *chatServer {
	t.Helper()
	s := &chatServer{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := received{http: r}
		body, _ := io.ReadAll(r.Body)
		err := json.Unmarshal(body, &request)
		if err != nil {
			t.Error(err)
		}
		if r.URL.Path != "/v1/chat/completions" {
			t.Errorf("request to %s", r.URL)
		}
		if request.Stream == nil || *request.Stream {
			t.Error("the request does not turn streaming off")
		}
		s.mutex.Lock()
		s.requests = append(s.requests, request)
		s.mutex.Unlock()
		play(w, request)
	}))
	t.Cleanup(server.Close)
	s.options = Options{Endpoint: Endpoint{BaseURL: server.URL + "/v1", Key: testKey, Model: "m"}}
	return s
}

func (s *chatServer) seen() []received {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func question(number int) Request {
	return Request{Instructions: "Summarise.", Data: fmt.Sprint("Story ", number)}
}

func reply(content, finish string) script {
	quoted, _ := json.Marshal(content)
	const body = `{"choices":[{"message":{"content":%s},"finish_reason":%q}],
		"usage":{"prompt_tokens":70,"completion_tokens":30,"total_tokens":100}}`
	return respond(http.StatusOK, fmt.Sprintf(body, quoted, finish))
}

func refuse(status int, message string, header ...string) script {
	return respond(status, fmt.Sprintf(`{"error":{"message":"%s, key %s"}}`, message, testKey), header...)
}

func respond(status int, body string, header ...string) script {
	return func(w http.ResponseWriter, _ received) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// unless plays a good reply, except to the requests that it is told to refuse.
func unless(refused func(received) bool, refusal script) script {
	return func(w http.ResponseWriter, request received) {
		if refused(request) {
			refusal(w, request)
			return
		}
		reply(`{"gist":"Gist."}`, "stop")(w, request)
	}
}

func hang(_ http.ResponseWriter, request received) { <-request.http.Context().Done() }
