//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAnAlertThatArrivedIsNotRepeatedAfterAKill(t *testing.T) {
	w, s, _ := alertRoom(t, "slack")
	arrived := make(chan struct{})
	s.handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		close(arrived)
		<-r.Context().Done()
	})
	s.publish("/a", ferryAground)
	command := w.command("triage")
	w.must(command.Start())
	<-arrived
	w.must(command.Process.Kill())
	_ = command.Wait()

	posted := s.record("/hook", always(""))
	got := w.exits(0, "triage")
	holds(t, got.stdout, "## Alerts\n### "+ferryAground.title)
	holds(t, got.stderr, "not sent twice: "+ferryAground.title)
	equal(t, len(posted.drain()), 0)
	equal(t, w.exits(0, "triage").stderr, "")
}

func TestKillingAPollRepeatsNoAlertAndLosesNoneInSilence(t *testing.T) {
	w, s, posted := alertRoom(t, "slack")
	w.ok()
	k := newKiller(w)
	var posts []post
	var sent, warned string
	for k.killed < *killRounds {
		posts = append(posts, saying(fmt.Sprintf("Ferry software 1.%d.0", len(posts)), ""))
		s.publish("/a", posts...)
		k.run([][]string{{"--keep"}, {"triage"}, {"ingest"}}[k.random.IntN(3)]...)
		// The next run is left to finish, so that its warnings are heard.
		warned += w.exits(0, "--no-fetch").stderr
		sent += strings.Join(posted.drain(), "")
		w.forgetAlertMessages()
	}
	warned += w.exits(0).stderr
	sent += strings.Join(posted.drain(), "")

	for _, p := range posts {
		times := strings.Count(sent, p.title)
		if times > 1 || (times == 0 && !strings.Contains(warned, p.title)) {
			t.Errorf("%q was sent %d times", p.title, times)
		}
	}
}

func TestWatchDeliversAlerts(t *testing.T) {
	w, s, _ := alertRoom(t, "slack")
	messages := make(chan string, 1)
	s.handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
	})
	s.publish("/a", ferryAground)
	w.configure("{watch: {digest: false}, deliver: {format: slack, webhook: '" + s.URL + "/hook'}}")
	command := w.command("watch")
	w.must(command.Start())
	defer func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}()
	select {
	case message := <-messages:
		holds(t, message, ferryAground.title)
	case <-time.After(time.Minute):
		t.Fatal("no alert came")
	}
}
