//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// killer stops commands at random moments.
type killer struct {
	*workspace
	random    *rand.Rand
	lifetimes map[string]time.Duration // of each command, so that the kills are spread over it
	killed    int
}

func newKiller(w *workspace) *killer {
	return &killer{workspace: w, random: rand.New(rand.NewPCG(9, 2027)), lifetimes: map[string]time.Duration{}}
}

// run may let the command finish. Either way it must not warn, as it would of what an earlier kill had damaged.
func (k *killer) run(args ...string) (output string, finished bool) {
	k.Helper()
	var stdout, stderr bytes.Buffer
	command := k.command(args...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	k.must(command.Start())
	begun := time.Now()
	lifetime := time.Duration(k.random.Float64() * 1.2 * float64(k.lifetimes[args[0]]))
	timer := time.AfterFunc(lifetime, func() { _ = command.Process.Kill() })
	finished = command.Wait() == nil
	timer.Stop()
	equal(k, stderr.String(), "")
	if finished {
		k.lifetimes[args[0]] = time.Since(begun)
	} else {
		equal(k, command.ProcessState.ExitCode(), -1)
		k.lifetimes[args[0]] += 3 * time.Millisecond
		k.killed++
	}
	return stdout.String(), finished
}

// waiting polls, and returns the items that wait and the batch of a triage.
func (c *churn) waiting() (items []item, batch string) {
	c.Helper()
	triaged := decode[struct {
		Batch   string
		Stories []struct{ Items []item }
	}](c, c.ok("triage", "--json"))
	for _, story := range triaged.Stories {
		items = append(items, story.Items...)
	}
	return items, triaged.Batch
}

// noteAll writes a note on each waiting item, and returns the command that records and acknowledges them.
func (c *churn) noteAll() []string {
	items, batch := c.waiting()
	notes := []object{}
	for _, item := range items {
		notes = append(notes, object{"page": "Log", "ids": []string{item.ID}, "note": "Noted: " + item.Title + "."})
	}
	text, err := json.Marshal(notes)
	c.must(err)
	c.write("rss-notes.json", string(text))
	return []string{"vault", "apply", "rss-notes.json", "--ack", batch}
}

// takeNoted counts the items that the page of noteAll has, and checks that it has each once.
func (c *churn) takeNoted() {
	c.Helper()
	page := c.read(ownPage("Log"))
	for _, title := range c.titles {
		if strings.Contains(page, "Noted: "+title+".") {
			equal(c, strings.Count(page, "Noted: "+title+"."), 1)
			c.handled[title] = true
		}
	}
}

func TestKillingAHeartbeatAtAnyMomentLosesNothing(t *testing.T) {
	t.Parallel()
	c := newChurn(t)
	c.configure("digest: {vault: true}")
	c.grow(false)
	c.ok(c.noteAll()...)
	k := newKiller(c.workspace)
	var interests []string
	polled := true
	for round := 0; k.killed < *killRounds; round++ {
		c.grow(polled)
		polled = false
		switch round % 6 {
		case 0:
			_, polled = k.run("triage")
		case 1:
			k.run(c.noteAll()...)
			polled = true
		case 2:
			items, _ := c.waiting()
			k.run("ack", "--feed", c.site.URL+"/0")
			left, _ := c.waiting()
			c.takeCleared(items, left)
			polled = true
		case 3:
			topic := "topic " + strings.Repeat("i", round)
			if _, finished := k.run("interest", "add", topic); finished {
				interests = append(interests, topic+"\n")
			}
		case 4:
			k.run("search", "post")
		case 5:
			_, polled = k.run("digest")
		}
	}
	c.takeNoted()
	c.nothingIsLostOrUnreadable()
	holds(t, c.ok("interest", "list"), interests...)
	for _, i := range k.random.Perm(len(c.titles))[:10] {
		holds(t, c.ok("search", `"About `+c.titles[i]+`"`), c.titles[i])
	}
	holds(t, c.readAll("vault/agent/digests"), "Post ")
	c.ok("vault", "check")
}

// takeCleared checks that clearing the first feed took all of its items or none, and counts them.
func (c *churn) takeCleared(before, after []item) {
	c.Helper()
	var others []item
	for _, item := range before {
		var number int
		_, err := fmt.Sscanf(item.Title, "Post %d", &number)
		c.must(err)
		if number%len(c.listed) != 0 {
			others = append(others, item)
		} else if len(after) < len(before) {
			c.handled[item.Title] = true
		}
	}
	if len(after) != len(before) {
		equal(c, len(after), len(others))
	}
}
