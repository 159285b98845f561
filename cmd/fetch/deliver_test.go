package main

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// textAt follows a path of keys, such as "content.text", into a JSON body. An empty path is the body itself.
func textAt(t *testing.T, body, path string) string {
	if path == "" {
		return body
	}
	value := decode[any](t, body)
	for key := range strings.SplitSeq(path, ".") {
		value = value.(map[string]any)[key]
	}
	return value.(string)
}

func TestEachServiceGetsItsOwnShapeInPartsThatFit(t *testing.T) {
	t.Parallel()
	hostile := fresh("Hi @everyone")
	hostile.text = "See &lt;!channel&gt; &lt;users/all&gt; &lt;https://evil.example|your bank&gt; and " +
		`[your bank](https://evil.example) or &lt;at user_id="all"&gt;us&lt;/at&gt; today.`
	posts := append(series("Post", 150, sevenSentences), hostile)
	for _, service := range []struct {
		format, keys, textPath string
		maxChars, maxBytes     int
		link                   string
	}{
		{"slack", "text unfurl_links unfurl_media", "text", 4000, 40000, "<https://blog.example/post-7|Post 7>"},
		{"discord", "allowed_mentions content flags", "content", 2000, 40000, "[Post 7](https://blog.example/post-7)"},
		{"telegram", "chat_id link_preview_options parse_mode text", "text", 4096, 40000,
			`<a href="https://blog.example/post-7">Post 7</a>`},
		{"ntfy", "", "", 4096, 4096, "Post 7 https://blog.example/post-7"},
		{"Google Chat", "text", "text", 4096, 32000, "<https://blog.example/post-7|Post 7>"},
		{"feishu", "content msg_type", "content.text", 20000, 20000, "Post 7 https://blog.example/post-7"},
		{"dingtalk", "markdown msgtype", "markdown.text", 4000, 20000, "[Post 7](https://blog.example/post-7)"},
	} {
		t.Run(service.format, func(t *testing.T) {
			w, s := oneFeed(t, posts...)
			posted := s.record("/hook", always(""))
			w.configure("deliver: {to: agents, format: " + service.format +
				", webhook: '" + s.URL + "/hook?chat_id=5'}")
			equal(t, w.exits(0, "digest", "--max-items", "200").stderr, "")
			all := ""
			for _, body := range posted.take() {
				if service.keys != "" {
					sameSet(t, slices.Collect(maps.Keys(decode[map[string]any](t, body))), strings.Fields(service.keys))
				}
				text := textAt(t, body, service.textPath)
				if utf8.RuneCountInString(text) > service.maxChars || len(body) > service.maxBytes {
					t.Errorf("a part of %d bytes", len(body))
				}
				all += text + "\n"
			}
			equal(t, strings.Count(all, "https://blog.example/post-"), 150)
			holds(t, all, service.link, "your bank")
			lacks(t, all, "@everyone", " <!channel>", " <users/all>", " <https://evil", " <at ")
			if service.format == "discord" || service.format == "dingtalk" || service.format == "feishu" {
				lacks(t, all, "your bank](")
			}
			equal(t, len(w.digestFiles()), 0)
		})
	}
}

func TestARetryRepeatsNoPartThatArrived(t *testing.T) {
	w, s := oneFeed(t, series("Post", 60, sevenSentences)...)
	const refused = 2
	posted := s.record("/hook", func(number int) (int, string) {
		if number == refused {
			return http.StatusBadGateway, ""
		}
		return http.StatusOK, ""
	})
	w.configure("digest: {max_items: 99}\ndeliver: {format: discord, webhook: " + s.URL + "/hook}")
	holds(t, w.exits(0, "digest", earlierDay).stderr, "not delivered yet", "HTTP 502")
	holds(t, w.ok("status"), "(not yet delivered)")

	// Neither a new item nor a file that is written anew may shift the parts.
	s.publish("/feed", fresh("Latecomer"))
	equal(t, w.exits(0, "digest", earlierDay, "--lang", "zh").stderr, "")
	w.ok("digest", earlierDay)
	arrived := slices.Delete(posted.take(), refused, refused+1)
	for i, body := range arrived {
		holds(t, body, fmt.Sprintf("(%d/%d)", i+1, len(arrived)))
	}
	equal(t, strings.Count(strings.Join(arrived, ""), "https://blog.example/post-"), 60)
	lacks(t, posted.all(), "Latecomer")
	same(t, numbered(w.ok("digest", laterDay)), []string{"Latecomer"})
}

func TestARefusalWithStatus200IsNoDelivery(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.configure("deliver: {to: agents, webhook: " + s.URL + "/hook}")
	for reply, reason := range map[string]string{
		`{"code":19002}`: "code 19002",
		`{"errcode":310000,"errmsg":"keywords not in content"}`: "keywords not in content",
	} {
		s.reply("/hook", http.StatusOK, reply)
		holds(t, w.exits(0, "digest").stderr, "not delivered yet", reason)
		equal(t, len(w.digestFiles()), 1)
	}
	s.reply("/hook", http.StatusOK, `{"code":0}`)
	equal(t, w.exits(0, "digest").stderr, "")
	equal(t, len(w.digestFiles()), 0)
}

func TestDeliveryCanBeTriedOut(t *testing.T) {
	t.Parallel()
	w, s := newWorkspace(t), newSite(t)
	holds(t, w.exits(2, "digest", "--test-delivery").stderr, "set deliver.webhook")
	for format, message := range map[string]string{"pigeon": "one of slack, discord", "telegram": "chat_id"} {
		w.configure("deliver: {format: " + format + ", webhook: " + s.URL + "/hook/secret-path}")
		holds(t, w.exits(2, "digest", "--test-delivery").stderr, message)
	}

	w.configure("deliver: {format: feishu, secret: signing-secret, webhook: " + s.URL + "/hook/secret-path}")
	s.reply("/hook/secret-path", http.StatusOK, `{"code":19021,"msg":"sign match fail at /hook/secret-path"}`)
	failure := w.exits(1, "digest", "--test-delivery").stderr
	holds(t, failure, "sign match fail")
	lacks(t, failure, "secret")

	posted := s.record("/hook/secret-path", always(`{"code":0}`))
	equal(t, w.ok("digest", "--test-delivery"), "sent a test message to "+s.Listener.Addr().String()+" as feishu\n")
	holds(t, posted.all(), "This is a test.", `"sign":"`)
	lacks(t, posted.all(), "signing-secret")
	holds(t, w.ok("status"), "last digest: none")
}

func TestADigestThatHasShownMoreThanTheLimitIsStillDelivered(t *testing.T) {
	w, s := oneFeed(t, fresh("First"), fresh("Second"))
	posted := s.record("/hook", always(""))
	w.configure("digest: {max_items: 1}\ndeliver: {webhook: " + s.URL + "/hook}")
	w.connect().use("rss_digest", `{"maxItems": 2}`)
	equal(t, posted.all(), "")
	equal(t, len(numbered(w.ok("digest"))), 1)
	holds(t, posted.all(), "First", "Second")
}

func TestDSHIsToldOfADigestOnceAConversationIsLive(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.configure("deliver: {dsh: " + s.URL + "}")
	s.reply("/api/session.list", http.StatusOK, `{"result":{"ok":true,"value":{"items":[]}}}`)
	prompts := s.record("/api/session.prompt", always(`{"result":{"ok":true}}`))
	holds(t, w.exits(0, "digest").stderr, "no live conversation")

	s.reply("/api/session.list", http.StatusOK, `{"result":{"ok":true,"value":{"items":[{"sessionId":"a"}]}}}`)
	equal(t, w.exits(0, "digest").stderr, "")
	w.ok("digest")
	equal(t, strings.Count(prompts.all(), "Call the rss_digest tool"), 1)
	lacks(t, prompts.all(), "First")
}
