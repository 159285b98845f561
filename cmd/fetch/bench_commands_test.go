//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// inEachSize runs a benchmark on a usual workspace, and on one ten times its size.
func inEachSize(b *testing.B, run func(*testing.B, *stocked)) {
	for _, feeds := range []int{50, 500} {
		b.Run(fmt.Sprint(feeds, " feeds"), func(b *testing.B) { run(b, newStocked(b, feeds, 20*feeds)) })
	}
}

// inputs returns what stands for each placeholder in the arguments of a run.
func (w *stocked) inputs() map[string]func() string {
	return map[string]func() string{
		"ID": w.id, "PAGE": w.page, "FEED": w.feed, "NAME": w.newName, "URL": w.newFeed, "WEBPAGE": w.newWebPage,
		"SUBSCRIBED": w.subscribed, "RECORDED": w.recordedPage, "CITED": w.recordedItem,
		"CITEDFEED": func() string { return w.feedOf[w.recordedItem()] },
		"NOTEID":    w.recordedNote, "ARTICLE": w.newArticle,
		"WORDS": func() string { return w.text.words(1 + w.text.random.IntN(3)) },
		"NOTE":  func() string { return w.text.words(20) },
		"NOTES": func() string { return w.notesFile(10, w.id) },
		"FOLDER": func() string {
			w.serial++
			return fmt.Sprint("folder", w.serial)
		},
		"BATCH": func() string {
			batch, _ := w.batch()
			return batch
		},
		"INTEREST": func() string {
			name := w.newName()
			w.ok("interest", "add", name)
			return name
		},
	}
}

func (w *stocked) fill(word string) string {
	if input := w.inputs()[word]; input != nil {
		return input()
	}
	return word
}

// line is a step for a command line with placeholders. The queue is full when it runs.
func (w *stocked) line(words string) step {
	return func() []string {
		w.requeue()
		args := strings.Fields(words)
		for i := range args {
			args[i] = w.fill(args[i])
		}
		return args
	}
}

// BenchmarkCommands times each command but watch, which only repeats others. It needs GNU time.
func BenchmarkCommands(b *testing.B) {
	inEachSize(b, func(b *testing.B, w *stocked) {
		w.write("feeds.opml", w.ok("export"))
		for _, line := range []string{
			"triage", "triage --no-fetch", "triage --json", "fetch", "--keep", "--since 7d",
			"ack BATCH", "ack --feed FEED", "ack --older-than 30m",
			"show ID", "show ID ID ID ID ID", "show --brief ID ID ID ID ID", "show --full ID", "show NOTEID",
			"recall", "recall PAGE", "recall WORDS", "recall --since 14d", "search WORDS", "summarize",
			"digest", "digest --since 7d", "digest --since 7d --format html", "digest --since 7d --json",
			"list", "list --items", "list --stats", "status", "export", "import feeds.opml --workspace FOLDER",
			"vault read PAGE", "vault read PAGE --brief", "vault search WORDS", "vault log",
			"vault add PAGE ID --note NOTE", "vault add NAME ID --note NOTE", "vault apply NOTES",
			"vault retract CITED", "vault retract --feed CITEDFEED", "vault undo",
			"vault merge RECORDED RECORDED", "vault rename RECORDED NAME",
			"install claude --dir FOLDER", "mcp",
		} {
			timeCommand(b, w.workspace, line, 0, w.line(line))
		}
		timeCommand(b, w.workspace, "vault apply --ack", 0, w.notesAndAck)
		w.write(ownPage("Faulty"), "A link to [[no page]].\n")
		timeCommand(b, w.workspace, "vault check", 1, withArgs("vault", "check"))
		timeCommand(b, w.workspace, "ingest", 0, w.afresh("ingest"))
		w.withScript(w.choosy)
		timeCommand(b, w.workspace, "ingest with a model", 0, w.afresh("ingest", "--token-budget", "0"))
		w.configure("")

		// These come last, as they change what the others work on.
		for _, line := range []string{
			"interest list", "interest add NAME --words WORDS", "interest remove INTEREST",
			"save ARTICLE", "add URL", "add --page WEBPAGE", "remove SUBSCRIBED", "disable FEED", "enable FEED",
		} {
			timeCommand(b, w.workspace, line, 0, w.line(line))
		}
		w.timePollWithAlert(b)
	})
}

// timePollWithAlert times a poll that brings 20 items, of which one sends an alert.
func (w *stocked) timePollWithAlert(b *testing.B) {
	site := w.text.site
	posted := site.record("/hook", always(""))
	w.configure("deliver: {webhook: '" + site.URL + "/hook'}")
	w.ok("interest", "add", "boats", "--alert", "ferry")
	w.ok("--keep")
	hasRun := false
	timeCommand(b, w.workspace, "--keep with an alert", 0, func() []string {
		hasRun = true
		posts := w.text.posts(20, 6, time.Now())
		posts[0].title += " ferry"
		site.handle("/0", withETag(rss(posts...), posts[0].guid))
		return []string{"--keep"}
	})
	if hasRun && len(posted.drain()) == 0 {
		b.Error("no alert was sent")
	}
}

// BenchmarkTools times one call of each tool to a running server.
func BenchmarkTools(b *testing.B) {
	calls := []string{
		`rss_triage {}`, `rss_fetch {"keep":true}`, `rss_fetch {"since":"7d"}`, `rss_ack {"batch":"BATCH"}`,
		`rss_ack {"feed":"FEED"}`, `rss_show {"id":"ID"}`, `rss_search {"query":"WORDS"}`, `rss_digest {}`,
		`rss_show {"id":"NOTEID"}`, `rss_recall {}`, `rss_recall {"subject":"PAGE"}`, `rss_recall {"subject":"WORDS"}`,
		`rss_recall {"since":"14d"}`, `rss_summarize {}`, `rss_list {}`, `rss_list {"stats":true}`,
		`vault_search {"query":"WORDS"}`, `vault_read {"page":"PAGE"}`, `vault_read {"page":"PAGE","brief":true}`,
		`vault_add {"page":"NAME","url":"URL","date":"2027-01-01","note":"NOTE"}`, `vault_retract {"id":"CITED"}`,
		`vault_undo {}`, `vault_merge {"from":"RECORDED","into":"RECORDED"}`,
		`rss_interest {"text":"NAME"}`, `rss_add {"url":"URL"}`, `rss_remove {"id":"SUBSCRIBED"}`,
		`rss_save {"url":"ARTICLE"}`,
	}
	inEachSize(b, func(b *testing.B, w *stocked) {
		for _, tool := range w.connect().tools() {
			if !slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, tool.Name+" ") }) {
				b.Errorf("%s is not timed", tool.Name)
			}
		}
		for _, call := range calls {
			b.Run(call, func(b *testing.B) { w.timeTool(b, call) })
		}
	})
}

// timeTool starts a server of its own, so that the peak of memory is this tool's.
func (w *stocked) timeTool(b *testing.B, call string) {
	server := w.command("mcp")
	host := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := host.Connect(b.Context(), &sdk.CommandTransport{Command: server}, nil)
	w.must(err)
	defer session.Close()
	client := toolClient{w.workspace, session}
	name, template, _ := strings.Cut(call, " ")

	cpuBefore, _ := useOf(w.workspace, server.Process)
	for b.Loop() {
		b.StopTimer()
		w.requeue()
		arguments := decode[object](b, template)
		for key, value := range arguments {
			if word, isText := value.(string); isText {
				arguments[key] = w.fill(word)
			}
		}
		text, err := json.Marshal(arguments)
		w.must(err)
		b.StartTimer()
		client.use(name, string(text))
	}
	cpu, peakKB := useOf(w.workspace, server.Process)
	reportUse(b, cpu-cpuBefore, peakKB)
}
