package deliver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// serveDSH answers each method with its result, and stores the payload of the last call.
func serveDSH(t *testing.T, results map[string]string, payload *json.RawMessage) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Type, RPCID, Method string
			Payload             *json.RawMessage
		}
		request.Payload = payload
		err := json.NewDecoder(r.Body).Decode(&request)
		result, known := results[request.Method]
		isCall := err == nil && request.Type == "client-request" && request.RPCID != ""
		if !isCall || !known || r.URL.Path != "/api/"+request.Method {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"type":"server-response","rpcId":%q,"result":%s}`, request.RPCID, result)
	})
}

func TestOnlyOpenConversationsOfAPersonAreLive(t *testing.T) {
	const list = `{"ok":true,"value":{"items":[{"sessionId":"child","origin":"subagent"},{"sessionId":"a"},
		{"sessionId":"unused","blank":true},{"sessionId":"b","parentSessionId":"a"},
		{"sessionId":"c"},{"sessionId":"d"},{"sessionId":"e"},{"sessionId":"f"}]}}`
	live := map[string]string{"0": "", "2": "a", "3": "a b", "99": "a b c d e", `"unreadable"`: "a"}
	for open, want := range live {
		url := serveDSH(t, map[string]string{
			"session.list":  list,
			"host.describe": `{"ok":true,"value":{"attachedSessions":` + open + `}}`,
		}, nil)
		ids, err := DSH{url + "/", &http.Client{}}.Conversations(t.Context())
		if (err != nil) != (want == "") {
			t.Fatalf("%s open: %v", open, err)
		}
		if strings.Join(ids, " ") != want {
			t.Errorf("%s open: got %q, want %q", open, ids, want)
		}
	}
}

// oneConversation is the results of a dsh that answers a prompt in this way.
func oneConversation(answer string) map[string]string {
	return map[string]string{"session.list": `{"ok":true,"value":{"items":[{"sessionId":"s1"}]}}`, "session.prompt": answer}
}

func TestAnnounceQueuesTheFixedNotice(t *testing.T) {
	var payload json.RawMessage
	url := serveDSH(t, oneConversation(`{"ok":true,"value":{"accepted":true}}`), &payload)
	err := DSH{url, &http.Client{}}.Announce(t.Context(), DigestNotice)
	want := `{"content":[{"text":"` + string(DigestNotice) + `","type":"text"}],"mode":"queue","sessionId":"s1"}`
	if err != nil {
		t.Fatal(err)
	}
	if string(payload) != want {
		t.Errorf("sent %s", payload)
	}
}

func TestARefusalOrAStrangerIsNotADelivery(t *testing.T) {
	const refusal = `{"ok":false,"error":{"code":"session-not-found"}}`
	for want, url := range map[string]string{
		"session-not-found": serveDSH(t, oneConversation(refusal), nil),
		"HTTP 404":          serveDSH(t, nil, nil),
		"check the address": serve(t, answering(http.StatusOK, "<html>")),
	} {
		err := DSH{url, &http.Client{}}.Announce(t.Context(), DigestNotice)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
