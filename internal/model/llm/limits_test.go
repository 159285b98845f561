package llm

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestAModelThatAlwaysReasonsGetsRoomFromThenOn(t *testing.T) {
	isCramped := func(r received) bool { return r.MaxTokens < 5000 }
	s := serve(t, unless(isCramped, reply("", "length")))
	s.options.CacheDir = t.TempDir()
	for run, requests := range []int{2, 3} {
		_, err := New(s.options).Ask(t.Context(), question(run))
		if err != nil {
			t.Fatal(err)
		}
		if len(s.seen()) != requests {
			t.Errorf("run %d: %d requests, want %d", run, len(s.seen()), requests)
		}
	}
}

func TestTellingThatARequestWasTruncated(t *testing.T) {
	const english = "The harbour board met on Monday, and approved the new ferry. "
	const russian = "Совет порта собрался в понедельник и одобрил новый паром. "
	const chinese = "港务局周一开会，批准了新的渡轮。"
	for _, test := range []struct {
		sentence string
		times    int
		counted  int // about right where want is false
		want     bool
	}{
		{english, 500, 6500, false},
		{russian, 500, 7500, false},
		{chinese, 500, 5500, false},
		{english, 500, 2000, true},
		{english, 330, 2050, true},
		{english, 170, 2048, true},
		{chinese, 500, 2050, true},
		{english, 500, 0, false},
		{english, 500, 70, false},
	} {
		request := Request{Data: strings.Repeat(test.sentence, test.times)}
		if wasTruncated(request, test.counted) != test.want {
			t.Errorf("%+v", test)
		}
	}
}

func TestASmallContextIsRememberedForAWhile(t *testing.T) {
	long := Request{Data: strings.Repeat("word ", 5000)}
	for name, play := range map[string]script{
		"truncated": respond(200, `{"choices":[{"message":{"content":"Gist."}}],"usage":{"prompt_tokens":2050}}`),
		"refused":   refuse(400, "request (5000 tokens) exceeds the available context size (4096 tokens)"),
	} {
		s := serve(t, play)
		s.options.CacheDir = t.TempDir()
		client := New(s.options)
		_, err := client.Ask(t.Context(), long)
		if _, isTooLong := errors.AsType[*TooLongError](err); !isTooLong || len(s.seen()) != 1 {
			t.Errorf("%s: %v after %d requests", name, err, len(s.seen()))
		}
		if limit := New(s.options).MaxRequestBytes(); limit == 0 || limit > len(long.Data)/2 {
			t.Errorf("%s: the limit is %d", name, limit)
		}
		client.note(func(l *ledger) { l.limits.Measured = time.Now().Add(-contextLifetime - time.Hour) })
		if limit := New(s.options).MaxRequestBytes(); limit != 0 {
			t.Errorf("%s: the limit is still %d", name, limit)
		}
	}
}

func TestAServicesReasonIsPrintedWithoutTheKey(t *testing.T) {
	for reason, want := range map[string]string{
		"Incorrect key: " + testKey + ".":              "Incorrect key: ***",
		"Incorrect key: sk-te*******6789. Try again.":  "Incorrect key: *** Try again.",
		"Your key: ****6789 is invalid":                "Your key: *** is invalid",
		"No route\nto https://gateway.example/?key=ab": "No route to",
	} {
		if got := printableReason(reason, testKey); got != want {
			t.Errorf("%q: got %q", reason, got)
		}
	}
}
