package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// manyStories has 300 unrelated stories, of which every thirtieth is to be kept.
func manyStories(t *testing.T) *workspace {
	word := func(i int) string { return fmt.Sprintf("%c%cx%[2]c%[1]c", 'a'+i%26, 'a'+i/26) }
	w, _ := oneFeed(t, series("Post", 300, func(i int, p *post) {
		p.title = fmt.Sprintf("Drop %sa %[1]so %[1]su", word(i))
		if i%30 == 0 {
			p.title = fmt.Sprintf("Keep Log %sa %[1]so %[1]su", word(i))
			p.text = strings.Repeat("The "+word(i)+" went on. ", 400)
		}
	})...)
	return w
}

func TestASmallContextSkipsNothingAndShrinksTheRequests(t *testing.T) {
	const contextTokens = 2000
	w := manyStories(t)
	truncated := 0
	w.withScript(func(q question) string {
		reply := diligent(q)
		if q.size/4 > contextTokens {
			truncated++
			reply = jsonReply(object{"picks": []object{}})
		}
		counted := min(q.size/4, contextTokens)
		return strings.Replace(reply, `"total_tokens":100`, fmt.Sprintf(`"prompt_tokens":%d`, counted), 1)
	})
	got := w.exits(0, "ingest")
	holds(t, got.stdout, "10 recorded, 290 skipped, 0 still queued")
	equal(t, strings.Count(got.stderr, "OLLAMA_CONTEXT_LENGTH"), 1)
	equal(t, truncated, 1)
}

func TestRepliesAsModelsReallyWriteThem(t *testing.T) {
	t.Parallel()
	for name, reshape := range map[string]func(key string, entries []string) string{
		"one object a line": func(_ string, entries []string) string { return strings.Join(entries, "\n") },
		"a bare list":       func(_ string, entries []string) string { return "[" + strings.Join(entries, ",") + ",]" },
		"an empty draft first": func(key string, entries []string) string {
			return fmt.Sprintf("{%q:[]}\nOn reflection:\n```json\n{%[1]q:[%s]}\n```", key, strings.Join(entries, ","))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := ingestFeed(t)
			w.withScript(func(q question) string {
				var entries []string
				for _, story := range q.stories() {
					entry := object{"ids": []string{story[0]}, "note": "It happened."}
					if q.kind == "pick" {
						entry = object{"id": story[0], "page": "Log"}
					}
					if encoded, _ := json.Marshal(entry); strings.HasPrefix(story[1], "Keep") {
						entries = append(entries, string(encoded))
					}
				}
				return chatReply(reshape(map[string]string{"pick": "picks", "write": "notes"}[q.kind], entries), "stop")
			})
			holds(t, w.ok("ingest"), "2 recorded, 1 skipped, 0 still queued", "in 2 calls")
		})
	}
}

func TestAStoryThatTheModelForgetsIsAskedForAgain(t *testing.T) {
	w, _ := ingestFeed(t)
	forgetful := func(q question) string {
		if q.kind == "pick" {
			return diligent(q)
		}
		return q.answer(func(id, headline string) object {
			if strings.Contains(headline, "Bees") {
				return nil
			}
			return object{"ids": []string{id}, "note": "It happened."}
		})
	}
	model := w.withScript(forgetful)
	got := w.exits(0, "ingest")
	holds(t, got.stdout+got.stderr, "1 recorded, 1 skipped, 1 still queued", "neither a note nor a skip")

	model.play(only("write", func(q question) string { return jsonReply(object{"skipped": []string{q.stories()[0][0]}}) }))
	holds(t, w.ok("ingest"), "0 recorded, 1 skipped, 0 still queued", "skipped after reading")
}

func TestAServicesReasonIsToldOnce(t *testing.T) {
	t.Parallel()
	for reason, answer := range map[string]struct {
		status int
		body   string
	}{
		"Insufficient credits": {http.StatusOK, `{"error":{"code":402,"message":"Insufficient credits"}}`},
		"API key not valid":    {http.StatusBadRequest, `[{"error":{"code":400,"message":"API key not valid."}}]`},
	} {
		t.Run(reason, func(t *testing.T) {
			w := manyStories(t)
			w.ok("interest", "add", "tides")
			service := newSite(t)
			service.reply(chatPath, answer.status, answer.body)
			w.configure(fmt.Sprintf("model: {name: mine, base_url: %q}", service.URL+"/v1"))
			got := w.exits(1, "ingest")
			holds(t, got.stdout, "300 still queued")
			equal(t, strings.Count(got.stderr, reason), 1)
			equal(t, len(service.requestsFor(chatPath)), 1)
		})
	}
}
