package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
)

func TestAnAddressInFeedTextIsNotClickableInAnyFormat(t *testing.T) {
	t.Parallel()
	lure := fresh("Reset it at https://title.example/reset")
	lure.link = "https://blog.example/reset"
	lure.text = "Your bank asks you to open (https://lure.example/login) or www.lure.example or lure.com " +
		"or 203.0.113.9 or HTTP://LURE.EXAMPLE today."
	for _, format := range deliver.Formats() {
		s := newSite(t)
		w := newWorkspace(t, s.publish("/feed", lure))
		posted := s.record("/hook", always(""))
		w.configure("deliver: {format: " + format + ", webhook: '" + s.URL + "/hook?chat_id=5'}")
		w.ok("digest")
		holds(t, posted.all(), "Your bank asks", "https://blog.example/reset")
		lacks(t, posted.all(), "https://title", "://lure", "://LURE", "lure.example", "lure.com", "203.0.113.9")
	}
}

func TestAPartForNtfyFitsAPhonesPush(t *testing.T) {
	posts := series("Post", 40, sevenSentences)
	for i := range posts {
		posts[i].link += strings.Repeat("&amp;a=1", 20)
	}
	w, s := oneFeed(t, posts...)
	posted := s.record("/hook", always(""))
	w.configure("digest: {max_items: 99}\ndeliver: {format: ntfy, webhook: " + s.URL + "/hook}")
	w.ok("digest")
	equal(t, strings.Count(posted.all(), "https://blog.example/post-"), 40)
	for _, body := range posted.take() {
		pushed, err := json.Marshal(body)
		w.must(err)
		if len(pushed) > 1500 {
			t.Errorf("a part of %d bytes as JSON", len(pushed))
		}
	}
}

func TestTeamsGetsAnAdaptiveCard(t *testing.T) {
	w, s := oneFeed(t, series("Post", 150, sevenSentences)...)
	posted := s.record("/hook", always(""))
	w.configure("digest: {max_items: 150}\ndeliver: {format: Teams, webhook: " + s.URL + "/hook}")
	w.ok("digest")
	type message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type string
				Body []struct{ Type, Text string }
			}
		}
	}
	all := ""
	for _, body := range posted.take() {
		sent := decode[message](t, body)
		card := sent.Attachments[0]
		equal(t, sent.Type+" "+card.ContentType, "message application/vnd.microsoft.card.adaptive")
		equal(t, card.Content.Type, "AdaptiveCard")
		equal(t, len(body) < 28000, true)
		for _, block := range card.Content.Body {
			equal(t, block.Type, "TextBlock")
			all += block.Text + "\n"
		}
	}
	equal(t, strings.Count(all, "](https://blog.example/post-"), 150)
}

func TestWeComGetsMarkdownInPartsThatFit(t *testing.T) {
	type message struct {
		MsgType  string
		Markdown struct{ Content string }
	}
	w, s := oneFeed(t, series("Post", 150, sevenSentences)...)
	posted := s.record("/hook", always(`{"errcode":0,"errmsg":"ok"}`))
	w.configure("digest: {max_items: 150}\ndeliver: {format: wecom, webhook: " + s.URL + "/hook}")
	w.ok("digest")
	equal(t, strings.Count(posted.all(), "](https://blog.example/post-"), 150)
	for _, body := range posted.take() {
		sent := decode[message](t, body)
		equal(t, sent.MsgType, "markdown")
		equal(t, len(sent.Markdown.Content) <= 4096, true)
	}
}

func TestAWebhooksRetryAfterIsObeyedByLaterRuns(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	s.handle("/hook", func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Retry-After", "3600")
		reply.WriteHeader(http.StatusTooManyRequests)
	})
	w.configure("deliver: {webhook: " + s.URL + "/hook}")
	for range 2 {
		holds(t, w.exits(0, "digest").stderr, "not delivered yet", "HTTP 429", "asks us to wait until 20")
	}
	holds(t, w.exits(1, "digest", "--test-delivery").stderr, "asks us to wait")
	equal(t, len(s.requestsFor("/hook")), 1)

	w.configure("deliver: {webhook: " + s.reply("/other", http.StatusOK, "") + "}")
	equal(t, w.exits(0, "digest").stderr, "")
	equal(t, len(s.requestsFor("/other")), 1)
}
