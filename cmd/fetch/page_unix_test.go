//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"
)

// runAndKill kills a run after some time, and returns what it printed and whether it had finished.
func (w *workspace) runAndKill(after time.Duration, args ...string) (string, bool) {
	w.Helper()
	var stdout, stderr bytes.Buffer
	command := w.command(args...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	w.must(command.Start())
	timer := time.AfterFunc(after, func() { _ = command.Process.Kill() })
	finished := command.Wait() == nil
	timer.Stop()
	equal(w, stderr.String(), "")
	return stdout.String(), finished
}

func TestKillsLoseNoItemOfAPageAndDamageNoArticle(t *testing.T) {
	t.Parallel()
	const paragraphs = 20
	s := newSite(t)
	posts := headlines("Report", 3, 5*day)
	address := s.page("/news", index(cardDesign, posts...))
	w := newWorkspace(t, "Blog|"+address+" #page")
	w.configure(wantArticles)
	begun := time.Now()
	w.ok()
	lifetime := time.Since(begun)

	random := rand.New(rand.NewPCG(15, 2027))
	printed := map[string]string{} // ids, by title
	take := func(output string) {
		var page fetched
		if json.Unmarshal([]byte(output), &page) == nil {
			for _, item := range page.Items {
				printed[item.Title] = item.ID
			}
		}
	}
	rounds := 0
	for killed := 0; killed < *killRounds; rounds++ {
		latest := today(fmt.Sprint("Arrival ", rounds))
		s.page("/posts/"+latest.guid, articlePage("The story of "+latest.title, paragraphs))
		posts = append([]post{latest}, posts...)
		s.page("/news", index(cardDesign, posts...))

		selector := []string{"article", "main > *"}[rounds%2]
		commands := [][]string{{"--json", "--force"}, {"add", address, "--selector", selector}}
		id := printed[posts[1].title]
		if id != "" {
			commands = append(commands, []string{"show", "--full", id})
		}
		args := commands[random.IntN(len(commands))]
		output, finished := w.runAndKill(time.Duration(random.Float64()*1.5*float64(lifetime)), args...)
		if args[0] == "--json" {
			take(output)
		}
		if !finished {
			killed++
		}
	}

	take(w.ok("--json", "--force", "--max-bytes", "0"))
	equal(t, len(printed), rounds)
	equal(t, strings.Count(w.read(stateFile("feeds.txt")), "\n"), 1)
	show := []string{"show", "--full", "--max-bytes", "0"}
	for _, id := range printed {
		show = append(show, id)
	}
	equal(t, strings.Count(w.ok(show...), "The story of Arrival"), paragraphs*rounds)
}

func TestTheSchedulerGetsArticlesThatHeartbeatsGaveUp(t *testing.T) {
	w, s := oneFeed(t)
	w.configure(wantArticles)
	s.reply("/a", 502, "")
	s.linking("/a")
	for range 3 {
		w.ok()
	}
	s.page("/a", articlePage("The zeppelin landed", 20))
	watch := w.command("watch", "--no-digest")
	w.must(watch.Start())
	defer func() {
		w.must(watch.Process.Signal(syscall.SIGTERM))
		w.must(watch.Wait())
	}()
	begun := time.Now()
	for !strings.Contains(w.ok("search", "zeppelin"), "Post 0") {
		if time.Since(begun) > time.Minute {
			t.Fatal("the article was not stored")
		}
		time.Sleep(50 * time.Millisecond)
	}
}
