package mcp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
)

func TestAToolCallBecomesACommandLine(t *testing.T) {
	for _, test := range [][2]string{
		{`rss_list null`, `list ["--"]`},
		{
			`rss_fetch {"id": "A", "keep": true, "brief": false, "since": "", "end": null}`,
			`fetch ["--feed=A" "--keep=true" "--"]`,
		},
		{
			`rss_show {"ids": ["a", "--full"], "id": "b", "from": 20000000}`,
			`show ["--from=20000000" "--" "a" "--full" "b"]`,
		},
		{`rss_digest {"maxItems": 0}`, `digest ["--deadline=45s" "--"]`},
		{`vault_merge {"from": "", "into": "B"}`, `vault merge ["--" "" "B"]`},
		{`rss_interest {"text": "", "not": false}`, `interest list ["--"]`},
		{`rss_interest {"text": "a", "alert": ""}`, `interest add ["--alert=" "--" "a"]`},
		{`rss_interest {"text": "a", "page": "P", "remove": true}`, `interest remove ["--" "a"]`},
	} {
		call, want := test[0], test[1]
		name, arguments, _ := strings.Cut(call, " ")
		called := tools[slices.IndexFunc(tools, func(t tool) bool { return t.name == name })]
		given, err := called.readArguments([]byte(arguments))
		if err != nil {
			t.Fatalf("%s: %v", call, err)
		}
		command, args := called.commandLine(given)
		if got := fmt.Sprintf("%s %q", command, args); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestANextStepBecomesAToolCall(t *testing.T) {
	for _, test := range []struct {
		command, input string
		value          any
		want           string
	}{
		{"fetch", "--feed", []string{"A"}, `rss_fetch {"id":"A"}`},
		{"fetch", "--feed", []string{"A", "B"}, `rss_fetch {}`},
		{"triage", "--max-per-feed", 3, `rss_triage {}`},
		{"show", "<id>", []string{"a"}, `rss_show {"ids":["a"]}`},
		{"list", "--from", 40, `rss_list {"from":40}`},
		{"interest add", "<text>", `"a"`, `rss_interest {"text":"\"a\""}`},
		{"interest list", "--from", 40, "the interest list command of fetch.sh"},
		{"vault check", "--all", true, "the vault check command of fetch.sh"},
	} {
		call := render.Call{Command: test.command, Inputs: []render.Input{{Name: test.input, Value: test.value}}}
		if got := (voice{}).Say(call); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
