package llm

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type shoppingList struct {
	Things []struct {
		Name string `json:"name"`
	} `json:"things"`
}

func TestReadingAReply(t *testing.T) {
	const unusable = "unusable"
	const tea = `{"things":[{"name":"tea"}]}`
	for reply, want := range map[string]string{
		tea:             "[{tea}]",
		`{"things":[]}`: "[]",
		"Here it is [1]:\n```json\n" + tea + "\n```\nDone {ok}.": "[{tea}]",
		`{"things":[]}` + "\nOn reflection:\n" + tea:             "[{tea}]",
		tea + tea:                                       "[{tea}]",
		`[{"name":"tea"},{"name":"jam"}]`:               "[{tea} {jam}]",
		`{"name":"tea"}` + "\n" + `{"name":"jam"}`:      "[{tea} {jam}]",
		`{"things":[]}` + "\n" + `{"name":"jam"}`:       "[{jam}]",
		`{things: [{'name': 'tea',},]}`:                 "[{tea}]",
		`{"things":[{"name":"a "good" tea"}]}`:          `[{a "good" tea}]`,
		`{"things":[{"name":"tea ] \" }"}]}`:            `[{tea ] " }}]`,
		`{"things":[`:                                   unusable,
		`{"things":[{"name":"tea"}`:                     unusable,
		`{"things":[]} {"things":[{"name":"te`:          unusable,
		tea + `{"things":[]}`:                           unusable,
		tea + `{"things":[{"name":"jam"}]}`:             unusable,
		`{"things":5}`:                                  unusable,
		`{"things":[]} {"things":[{"name":["a","b"]}]}`: unusable,
		"[]":             unusable,
		"{}":             unusable,
		"I cannot help.": unusable,
	} {
		list, err := decodeReply[shoppingList](reply)
		got := fmt.Sprint(list.Things)
		if err != nil {
			got = unusable
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", reply, got, want)
		}
	}
}

func TestABadReplyIsAskedForOnceMoreWithTheReason(t *testing.T) {
	isFirstTry := func(r received) bool { return !strings.Contains(r.Messages[1].Content, errNotJSON.Error()) }
	s := serve(t, unless(isFirstTry, reply("Gist, in prose.", "stop")))
	s.options.CacheDir = t.TempDir()
	for range 2 {
		got, err := AskJSON[gist](t.Context(), New(s.options), question(1), nil)
		if got.Gist != "Gist." || len(s.seen()) != 2 {
			t.Fatalf("got %q, %v after %d requests", got.Gist, err, len(s.seen()))
		}
	}
	if !strings.Contains(s.seen()[0].Messages[0].Content, "one sentence") {
		t.Error("the model is not shown the schema")
	}

	s = serve(t, reply("Gist, in prose.", "stop"))
	_, err := AskJSON[gist](t.Context(), New(s.options), question(1), nil)
	if !errors.Is(err, errNotJSON) || len(s.seen()) != 2 {
		t.Errorf("%v after %d requests", err, len(s.seen()))
	}
}

func FuzzDecodeReply(f *testing.F) {
	f.Add("```json\n{things: [{'name': \"a \"good\" tea\\n\",}, /* more */ ...]}\n``` {\"name\":\"C:\\tea\"}")
	f.Fuzz(func(t *testing.T, reply string) {
		list, err := decodeReply[shoppingList](reply)
		if (err == nil) != (list.Things != nil) {
			t.Errorf("%+v, %v", list, err)
		}
	})
}
