package main

import (
	"bufio"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type toolClient struct {
	*workspace
	session *sdk.ClientSession
}

func (w *workspace) connect(args ...string) toolClient {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(w.Context(), &sdk.CommandTransport{Command: w.command(append([]string{"mcp"}, args...)...)}, nil)
	w.must(err)
	w.Cleanup(func() { _ = session.Close() })
	return toolClient{w, session}
}

func (c toolClient) call(name, arguments string, wantError bool) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(),
		&sdk.CallToolParams{Name: name, Arguments: decode[map[string]any](c, arguments)})
	c.must(err)
	text := ""
	for _, content := range result.Content {
		text += content.(*sdk.TextContent).Text
	}
	if result.IsError != wantError || len(text) > 24000 {
		c.Fatalf("%s %s: error %v, %d bytes: %s", name, arguments, result.IsError, len(text), text)
	}
	return text
}

func (c toolClient) use(name, arguments string) string {
	c.Helper()
	return c.call(name, arguments, false)
}

func TestEveryToolWorks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	client := newWorkspace(t).connect()
	tools, err := client.session.ListTools(t.Context(), nil)
	client.must(err)
	var readOnly, destructive []string
	for _, tool := range tools.Tools {
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		} else if *tool.Annotations.DestructiveHint {
			destructive = append(destructive, tool.Name)
		}
	}
	equal(t, len(tools.Tools), 19)
	sameSet(t, readOnly, []string{"rss_list", "rss_show", "rss_search", "rss_recall", "vault_search", "vault_read"})
	sameSet(t, destructive, []string{
		"rss_fetch", "rss_ack", "rss_interest", "rss_remove", "vault_add", "vault_undo", "vault_retract", "vault_merge",
	})

	holds(t, client.call("rss_fetch", `{}`, true), "no feeds configured", "rss_add")
	holds(t, client.use("rss_add", fmt.Sprintf(`{"url": %q, "title": "Blog"}`, s.publish("/feed", fresh("First")))),
		"added: Blog")
	holds(t, client.use("rss_add", fmt.Sprintf(`{"url": %q}`, s.reply("/down", 503, ""))), "added: ", "warning: ")
	found := regexp.MustCompile(`(?s)id: (\w+).*rss_ack (\{.*\})`).FindStringSubmatch(client.use("rss_fetch",
		`{"keep": true, "id": "Blog"}`))
	holds(t, client.use("rss_show", `{"ids": ["`+found[1]+`"]}`), "> About First.")
	holds(t, client.use("vault_add", `{"page": "Topic", "ids": ["`+found[1]+`"], "note": "A & B; #1"}`),
		"created: [[Topic]]")
	holds(t, client.use("rss_ack", found[2]), "acked: 1 item")
	holds(t, client.use("rss_fetch", `{}`), "(no new items)", "warning: ")
	holds(t, client.use("rss_fetch", `{"since": "7d"}`), "recorded in: [[Topic]]")
	holds(t, client.use("rss_search", `{"query": "first"}`), found[1])
	holds(t, client.use("rss_digest", `{"language": "zh", "mode": "single", "maxItems": 5}`), "每日摘要", "[First]")
	holds(t, client.use("rss_digest", `{}`), "# RSS digest")
	holds(t, client.use("rss_summarize", `{"length": "short"}`), `"summary":"About First."`)
	holds(t, client.use("vault_search", `{"query": "topic"}`), "[[Topic]]")
	holds(t, client.use("vault_read", `{"page": "topic"}`), "A & B; #1")
	holds(t, client.use("rss_remove", `{"id": "`+client.use("rss_list", `{}`)[:8]+`"}`), "removed: Blog")
	for name, arguments := range map[string]string{"rss_remove": `{"id": "Blog"}`, "rss_digest": `{"language": "fr"}`,
		"rss_show": `{}`, "vault_read": `{"page": "None"}`} {
		holds(t, client.call(name, arguments, true), "error: ")
	}
}

// Each tool is a row of names, which only this can hold against the flags of its command.
func TestEachArgumentOfEachToolReachesItsCommand(t *testing.T) {
	t.Parallel()
	client := newWorkspace(t).connect()
	// These are no addresses, so nothing is requested.
	examples := map[string]any{"string": "://", "integer": 1, "boolean": true, "array": []string{"://"}}
	for _, tool := range client.tools() {
		arguments := map[string]any{}
		for name, property := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			arguments[name] = examples[property.(map[string]any)["type"].(string)]
		}
		delete(arguments, "remove") // it would leave the other arguments unused
		result, err := client.session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool.Name, Arguments: arguments})
		client.must(err)
		lacks(t, result.Content[0].(*sdk.TextContent).Text, "unknown flag", "unexpected argument", `expected "<`)
	}
}

func TestNoArgumentOfAToolPassesForAFlag(t *testing.T) {
	t.Parallel()
	client := newWorkspace(t).connect()
	client.use("vault_add", `{"page": "Topic", "note": "--note-file=feeds.txt", "dryRun": false, "replaces": ""}`)
	holds(t, client.use("vault_read", `{"page": "Topic"}`), "note-file=feeds.txt")
	holds(t, client.call("vault_read", `{"page": "--help"}`, true), "no page is named")
	holds(t, client.call("vault_add", `{"page": "", "ids": ["Topic"], "note": "A note."}`, true), "error: ")
	holds(t, client.call("rss_digest", `{"out": "digest.md"}`, true), `"out"`)
}

func TestToolsPageWithinTheBudget(t *testing.T) {
	w, _, titles := busyAndQuiet(t)
	client := w.connect()
	for _, first := range []string{`{"since": "2d"}`, `{}`} {
		all := ""
		for arguments, more := first, true; more; {
			page := client.use("rss_fetch", arguments)
			all += page
			_, arguments, more = strings.Cut(page, "Next: rss_fetch ")
		}
		sameSet(t, headings(all), titles)
	}
	w.prints()
}

func TestItemsStayQueuedWhenTheClientGoesAway(t *testing.T) {
	w, s := oneFeed(t)
	server := w.command("mcp")
	requests, err := server.StdinPipe()
	w.must(err)
	replies, err := server.StdoutPipe()
	w.must(err)
	s.handle("/feed", func(reply http.ResponseWriter, _ *http.Request) {
		_ = replies.Close()
		_, _ = fmt.Fprint(reply, rss(fresh("First")))
	})
	w.must(server.Start())
	_, _ = fmt.Fprintln(requests,
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",`+
			`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	_, err = bufio.NewReader(replies).ReadString('\n')
	w.must(err)
	_, _ = fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"rss_fetch","arguments":{}}}`)
	_ = server.Wait() // it dies of the broken pipe
	s.publish("/feed")
	w.prints("First")
}

func TestTheSchedulerQueuesDeliversAndStopsCleanly(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"watch"}, {"mcp", "--watch"}} {
		s, w, delivered := newSite(t), newWorkspace(t), make(chan bool, 1)
		hook := s.handle("/hook", func(http.ResponseWriter, *http.Request) { delivered <- true })
		w.configure(fmt.Sprintf("feeds: [%q]\nwatch: {digest_time: 00:00}\ndeliver: {webhook: %q}",
			"Blog|"+s.publish("/feed", fresh("First")), hook))
		scheduler := w.command(args...)
		_, err := scheduler.StdinPipe()
		w.must(err)
		w.must(scheduler.Start())
		<-delivered
		s.publish("/feed")
		holds(t, w.prints("First").stdout, "## Blog")
		w.must(scheduler.Process.Signal(syscall.SIGTERM))
		w.must(scheduler.Wait())
		holds(t, w.read(w.digestFiles()[0]), "[First]")
	}
}
