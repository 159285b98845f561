package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (c toolClient) tools() []*sdk.Tool {
	c.Helper()
	listed, err := c.session.ListTools(c.Context(), nil)
	c.must(err)
	return listed.Tools
}

// A host sends the list to its model with every request.
func TestTheToolListIsSmall(t *testing.T) {
	t.Parallel()
	client := newWorkspace(t).connect()
	list, err := json.Marshal(client.tools())
	client.must(err)
	t.Logf("the tool list has %d bytes", len(list))
	const bytesForEach = 460
	if len(list) >= bytesForEach*len(client.tools()) {
		t.Errorf("the tool list is too long:\n%s", list)
	}
}

func checkSingleTypes(t *testing.T, path string, value any) {
	schema, _ := value.(map[string]any)
	if _, isSingle := schema["type"].(string); !isSingle {
		t.Errorf("%s has the type %v", path, schema["type"])
	}
	if items, isList := schema["items"]; isList {
		checkSingleTypes(t, path+"[]", items)
	}
	properties, _ := schema["properties"].(map[string]any)
	for name, property := range properties {
		checkSingleTypes(t, path+"."+name, property)
	}
}

func TestEachSchemaHasASingleType(t *testing.T) {
	t.Parallel()
	client := newWorkspace(t).connect()
	for _, tool := range client.tools() {
		checkSingleTypes(t, tool.Name, tool.InputSchema)
	}
	holds(t, client.use("vault_add", `{"page": "Topic", "note": "A note.", "ids": null, "summary": null}`), "[[Topic]]")
}

// Hosts run a read-only tool without asking. Each tool is called with a model set up, to see which ones use it.
func TestNoToolThatCallsAModelIsReadOnly(t *testing.T) {
	post := fresh("First")
	post.text = "The ferry sails again after a month in dry dock. It has a new motor. Fares stay as they were."
	w, s := oneFeed(t, post)
	var calls atomic.Int32
	s.handle("/model/chat/completions", func(reply http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		_, _ = fmt.Fprint(reply, `{"choices": [{"message": {"content": "The ferry is back."}}]}`)
	})
	w.configure(fmt.Sprintf("model: {name: mock, api_key: key, base_url: %q}", s.URL+"/model"))
	id := w.fetch("--keep").Items[0].ID
	w.ok("vault", "add", "Ferries", id, "--note", "The ferry is back.")
	arguments := map[string]map[string]any{
		"rss_show":   {"id": id},
		"rss_search": {"query": "ferry"},
		"vault_read": {"page": "Ferries"},
	}

	client := w.connect()
	spenders := 0
	for _, tool := range client.tools() {
		before := calls.Load()
		result, err := client.session.CallTool(t.Context(), &sdk.CallToolParams{
			Name: tool.Name, Arguments: arguments[tool.Name],
		})
		w.must(err)
		spent := calls.Load() > before
		if spent {
			spenders++
		}
		if tool.Annotations.ReadOnlyHint && (spent || result.IsError) {
			t.Errorf("%s is read-only; called the model: %v; failed: %v", tool.Name, spent, result.IsError)
		}
	}
	if spenders < 2 {
		t.Errorf("only %d tools called the model, though rss_digest and rss_summarize should", spenders)
	}
}
