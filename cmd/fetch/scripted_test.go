package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// question is one call to a scripted model.
type question struct {
	kind string // words, pick, write or repair
	data string
	size int // of the whole request, in bytes
}

var (
	storyLinePattern = regexp.MustCompile(`(?m)^(\w{8}) (.*) \[.*\]$`)
	pageNamePattern  = regexp.MustCompile(`<page>\nName: (.*)`)
	reportPattern    = regexp.MustCompile(`(?s)<story>.*?<report id="(\w+)">\n([^\n]*) \([^\n]*\)\n`)
)

// stories returns the id and the headline of each story that the question shows.
func (q question) stories() (found [][2]string) {
	pattern := reportPattern
	if q.kind == "pick" {
		pattern = storyLinePattern
	}
	for _, match := range pattern.FindAllStringSubmatch(q.data, -1) {
		found = append(found, [2]string{match[1], match[2]})
	}
	return found
}

// answer is a reply with an entry for each story of which entry makes one.
func (q question) answer(entry func(id, headline string) object) string {
	return q.answerWith(entry, "", "")
}

// answerWith also gives each page that the question shows a Now and a summary.
func (q question) answerWith(entry func(id, headline string) object, now, summary string) string {
	entries := []object{}
	for _, story := range q.stories() {
		if made := entry(story[0], story[1]); made != nil {
			entries = append(entries, made)
		}
	}
	pages := []object{}
	for _, match := range pageNamePattern.FindAllStringSubmatch(q.data, -1) {
		pages = append(pages, object{"name": match[1], "now": now, "summary": summary})
	}
	switch q.kind {
	case "words":
		return jsonReply(object{"topics": entries})
	case "pick":
		return jsonReply(object{"picks": entries})
	}
	return jsonReply(object{"notes": entries, "pages": pages})
}

func jsonReply(reply object) string {
	content, _ := json.Marshal(reply)
	return chatReply(string(content), "stop")
}

// diligent keeps the stories whose headlines begin with "Keep", on the page that the second word names.
func diligent(q question) string {
	return q.answer(func(id, headline string) object {
		words := strings.Fields(headline)
		switch {
		case q.kind != "pick":
			return object{"ids": []string{id}, "note": "Noted: " + headline + "."}
		case words[0] == "Keep":
			return object{"id": id, "page": words[1]}
		}
		return nil
	})
}

// scriptedModel is a loopback chat server whose script returns the body of each reply.
type scriptedModel struct {
	mutex  sync.Mutex
	script func(question) string
	asked  []question
}

// withScript names a scripted model in config.yaml, before any other settings.
func (w *workspace) withScript(script func(question) string, settings ...string) *scriptedModel {
	model := &scriptedModel{script: script}
	server := newSite(w)
	server.handle(chatPath, func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		var chat struct{ Messages []struct{ Content string } }
		if json.Unmarshal(body, &chat) != nil {
			return // the program was killed while it sent this
		}
		q := question{kind: "write", data: chat.Messages[1].Content, size: len(body)}
		switch {
		case strings.Contains(q.data, "<stories>"):
			q.kind = "pick"
		case strings.Contains(q.data, "<topics>"):
			q.kind = "words"
		case strings.Contains(q.data, "Fault: "):
			q.kind = "repair"
		}
		model.mutex.Lock()
		model.asked = append(model.asked, q)
		script := model.script
		model.mutex.Unlock()
		_, _ = io.WriteString(reply, script(q))
	})
	w.configure(fmt.Sprintf("model: {name: scripted, base_url: %q}\n", server.URL+"/v1") + strings.Join(settings, "\n"))
	return model
}

func (m *scriptedModel) play(script func(question) string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.script = script
}

// take returns the questions since it was last called.
func (m *scriptedModel) take() (kinds []string, data string, size int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, q := range m.asked {
		kinds = append(kinds, q.kind)
		data += q.data
		size += q.size
	}
	m.asked = nil
	return kinds, data, size
}

// only returns a script that is diligent but for one kind of question.
func only(kind string, script func(question) string) func(question) string {
	return func(q question) string {
		if q.kind == kind {
			return script(q)
		}
		return diligent(q)
	}
}
