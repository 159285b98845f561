//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var killRounds = flag.Int("kill-rounds", 40, "runs that the endurance test kills")

// churn is feeds that gain items and drop those that a poll has finished with.
type churn struct {
	*workspace
	site    *site
	listed  [3][]post
	titles  []string
	handled map[string]bool
}

func newChurn(t *testing.T) *churn {
	c := &churn{site: newSite(t), handled: map[string]bool{}}
	c.workspace = newWorkspace(t, c.site.publish("/0"), c.site.publish("/1"), c.site.publish("/2"))
	return c
}

// grow publishes an item in each feed. After a finished poll the older ones scroll off, so only our files have them.
func (c *churn) grow(polled bool) {
	for i := range c.listed {
		if polled {
			c.listed[i] = nil
		}
		p := fresh(fmt.Sprint("Post ", len(c.titles)))
		wordy(0, &p)
		c.listed[i], c.titles = append(c.listed[i], p), append(c.titles, p.title)
		body := rss(c.listed[i]...)
		c.site.handle(fmt.Sprint("/", i), withETag(body, p.guid))
	}
}

// take counts what a run printed, whatever became of the run afterwards.
func (c *churn) take(stdout string) (page fetched) {
	if json.Unmarshal([]byte(stdout), &page) == nil {
		for _, item := range page.Items {
			c.handled[item.Title] = true
		}
	}
	return page
}

func (c *churn) nothingIsLostOrUnreadable() {
	c.Helper()
	last := c.exits(0, "--json")
	c.take(last.stdout)
	same(c, slices.DeleteFunc(slices.Clone(c.titles), func(title string) bool { return c.handled[title] }), nil)
	archived := c.fetch("--since", "all", "--no-fetch").Items
	equal(c, len(archived), len(c.titles))
	for _, item := range archived {
		holds(c, item.Excerpt, "About "+item.Title+".")
	}
	equal(c, last.stderr+c.exits(0, "digest").stderr+c.exits(0, "status").stderr, "")
}

func TestKillingARunAtAnyMomentLosesNothing(t *testing.T) {
	c := newChurn(t)
	c.grow(false)
	first := c.take(c.ok("--json")).Items[0]
	recorded := []string{"First note."}
	c.ok("vault", "add", "Log", first.ID, "--note", recorded[0])
	k := newKiller(c.workspace)
	polled := true
	for round := 1; k.killed < *killRounds; round++ {
		c.grow(polled)
		note := "Note " + strings.Repeat("i", round) + "." // a figure or a capital would be unverified
		args := [][]string{{"--json"}, {"--keep", "--json"}, {"digest"}, {"ack"},
			{"vault", "add", "Log", first.ID, "--note", note}}[k.random.IntN(5)]
		if args[0] == "ack" {
			args = append(args, c.take(c.ok("--keep", "--json")).Batch)
		}
		output, finished := k.run(args...)
		if args[0] == "--json" {
			c.take(output)
		} else if args[0] == "vault" && finished {
			recorded = append(recorded, note)
		}
		polled = args[0] == "ack" || (finished && args[0] != "vault")
	}
	c.nothingIsLostOrUnreadable()
	holds(t, c.read("vault/agent/pages/rss/Log.md"), recorded...)
	c.ok("vault", "check")
}

func TestMixedCommandsAtOnce(t *testing.T) {
	c := newChurn(t)
	c.configure("digest: {vault: true}")
	idle := c.site.publish("/idle")
	c.ok("add", idle)
	c.grow(false)
	id := c.take(c.ok("--json")).Items[0].ID
	printed := slices.Clone(c.titles)
	for round := range 5 {
		c.grow(true)
		apply := c.noteAll()
		c.grow(true)
		commands := []string{"--json", "--json", "--keep", "digest", "--since 1d", "search post",
			fmt.Sprint("vault add Log ", id, " --note Note", round),
			"add " + c.site.publish(fmt.Sprint("/extra", round)),
			"triage", "triage --no-fetch", strings.Join(apply, " "), "ack --feed " + idle, "list --stats",
			fmt.Sprint("interest add first", round), fmt.Sprint("interest add second", round)}
		results := make([]result, len(commands))
		var runs sync.WaitGroup
		for i, args := range commands {
			runs.Go(func() { results[i] = finish(c.command(strings.Fields(args)...)) })
		}
		runs.Wait()
		for _, got := range results {
			equal(t, fmt.Sprint(got.code, got.stderr), "0")
			for _, item := range c.take(got.stdout).Items {
				printed = append(printed, item.Title)
			}
		}
	}
	equal(t, len(slices.Compact(slices.Sorted(slices.Values(printed)))), len(printed))
	equal(t, strings.Count(c.ok("interest", "list"), "first"), 5)
	equal(t, strings.Count(c.ok("interest", "list"), "second"), 5)
	c.takeNoted()
	c.nothingIsLostOrUnreadable()
}

// A limit on file size fails a write part-way, as a full disk does, and needs no privileges.
func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	c := newChurn(t)
	c.write("vault/agent/Log.md", strings.Repeat("Mine.\n", 20000))
	c.configure("digest: {vault: true}")
	idle := c.site.publish("/idle")
	c.ok("add", idle)
	c.ok("interest", "add", "earliest")
	failures := 0
	for blocks := 0; blocks < 100; blocks += 8 {
		c.grow(false)
		apply := strings.Join(c.noteAll(), " ")
		c.grow(false)
		for _, args := range []string{
			"--json", "digest", "vault add Log --note Lost", "triage", apply, "ack --feed " + idle,
			fmt.Sprint("interest add topic", blocks), "ingest",
		} {
			got := finish(c.program("/bin/sh", "-c", fmt.Sprintf("ulimit -f %d; exec %s %s", blocks, binary, args)))
			c.take(got.stdout)
			if got.code != 0 {
				holds(t, got.stderr, "error: ", "too large")
				failures++
			}
		}
		c.take(c.ok("--json"))
	}
	if failures < 50 {
		t.Errorf("only %d writes failed", failures)
	}
	c.nothingIsLostOrUnreadable()
	holds(t, c.ok("interest", "list"), "earliest")
	equal(t, c.read("vault/agent/Log.md"), strings.Repeat("Mine.\n", 20000))
}

func TestAReadOnlyWorkspaceCanBeReadAndLosesNothing(t *testing.T) {
	t.Parallel()
	c := newChurn(t)
	c.grow(false)
	id := c.fetch("--keep").Items[0].ID
	c.ok("vault", "add", "Earlier", id, "--note", "A note.")
	apply := strings.Join(c.noteAll(), " ")
	c.grow(true)
	chmod := func(mode string) {
		c.ended(0, c.program("/bin/chmod", "-R", mode, filepath.Dir(c.dir), filepath.Dir(binary)))
	}
	chmod("a+rX")
	c.ended(0, c.program("/bin/chmod", "-R", "a-w", c.dir))
	for args, code := range map[string]int{"--json": 1, "digest": 1, "add --no-check https://a.example": 1,
		"vault add Log " + id: 1, "list": 0, "status": 0, "show " + id: 0, "search post": 0,
		"triage": 1, "ingest": 1, apply: 1, "ack --older-than 1s": 1, "interest add topic": 1, "vault undo": 1,
		"interest list": 0, "list --stats": 0, "vault log": 0, "vault read Earlier --brief": 0, "vault check": 0} {
		command := c.command(strings.Fields(args)...)
		if os.Geteuid() == 0 { // root may write anywhere
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		got := c.ended(code, command)
		if code != 0 && !strings.Contains(got.stderr, "the page is read-only") {
			holds(t, got.stderr, "permission denied")
		}
	}
	chmod("u+w")
	c.nothingIsLostOrUnreadable()
}
