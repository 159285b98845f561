package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent runs the installed script in its workspace, whose files it can write.
type agent struct {
	*workspace
	script string
	owners string // the installed binary
}

func (w *workspace) installForAgent() agent {
	w.Helper()
	printed := w.ok("install", "claude", "--workspace", w.dir, "--json")
	dir := decode[installReport](w, printed).Dir
	return agent{workspace: w, script: dir + "/fetch.sh", owners: dir + "/bin/rss-ingest"}
}

// with returns the agent with more variables.
func (a agent) with(variables ...string) agent {
	changed := *a.workspace
	changed.env = slices.Concat(changed.env, variables)
	a.workspace = &changed
	return a
}

// does returns all that a command prints, which must succeed.
func (a agent) does(args ...string) string {
	a.Helper()
	got := a.ended(0, a.program(a.script, args...))
	return got.stdout + got.stderr
}

// tries returns all that a command prints, however it ends.
func (a agent) tries(args ...string) string {
	got := finish(a.program(a.script, args...))
	return got.stdout + got.stderr
}

// refused returns the message of a refusal, which must give the owner's command.
func (a agent) refused(args ...string) string {
	a.Helper()
	got := finish(a.program(a.script, args...))
	if got.code == 0 {
		a.Fatalf("%v was not refused: %s", args, got.stdout)
	}
	holds(a, got.stderr, "the owner can run: "+a.owners+" ")
	return got.stdout + got.stderr
}

func (a agent) ownerRuns(args ...string) string {
	a.Helper()
	return a.ended(0, a.program(a.owners, args...)).stdout
}

func (a agent) connect() toolClient {
	transport := &sdk.CommandTransport{Command: a.program(a.script, "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(a.Context(), transport, nil)
	a.must(err)
	a.Cleanup(func() { _ = session.Close() })
	return toolClient{a.workspace, session}
}

func (w *workspace) link(path, target string) {
	w.Helper()
	path = filepath.Join(w.dir, path)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.RemoveAll(path))
	w.must(os.Symlink(target, path))
}

func TestTheAgentDoesItsWorkWithNoWarning(t *testing.T) {
	w, s := oneFeed(t, fresh("First"), aged("Older", 3*day))
	a := w.installForAgent()
	kept := decode[fetched](t, a.does("--keep", "--json"))
	id := kept.Items[0].ID
	a.write("rss-notes.json", fmt.Sprintf(`[{"page": "Topic", "ids": [%q], "note": "A note."}]`, id))
	a.write("list.opml", `<opml><body><outline xmlUrl="https://other.example/feed"/></body></opml>`)
	for _, step := range []struct{ command, want string }{
		{"triage", "First"},
		{"vault apply rss-notes.json --ack " + kept.Batch, "acked: 1 item"},
		{"--since 7d", "Older"},
		{"search first --workspace .", id},
		{"vault rename Topic Subject", "Subject"},
		{"vault retract " + id, "Subject"},
		{"digest", "First"},
		{"add " + s.publish("/second"), "added"},
		{"add --no-check https://blog.example/feed", "added"},
		{"import list.opml", "1"},
	} {
		printed := a.does(strings.Fields(step.command)...)
		holds(t, printed, step.want)
		lacks(t, printed, "warning")
	}
}

func TestTheAgentCannotChooseAnotherWorkspaceOrVault(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	a := w.installForAgent()
	other := newWorkspace(t)
	other.write("vault/Diary.md", "Mine.\n")
	other.write(stateFile("feeds.txt"), "Theirs|https://blog.example/feed\n")
	before := other.readAll(".")
	add := []string{"vault", "add", "Topic", "--note", "A note."}

	a.refused(append(add, "--workspace", other.dir)...)
	a.refused(append(add, "--vault", other.dir)...)
	a.with("RSS_INGEST_WORKSPACE=" + other.dir).refused(add...)
	a.with("RSS_INGEST_VAULT=" + other.dir).refused(add...)
	a.with("DECAFCLAW_WORKSPACE="+other.dir, "HOME="+other.dir).does(add...)
	holds(t, a.with("DECAFCLAW_WORKSPACE="+w.dir, "VAULT_VAULT_PATH="+other.dir).does(add...), "not approved")
	other.ended(0, other.program(a.script, add...))

	a.configure("vault: " + other.dir)
	holds(t, a.does(add...), "not approved, and so not used: vault "+other.dir, a.owners+" approve")
	a.ownerRuns(add...)
	holds(t, a.read("vault/agent/pages/rss/Topic.md"), "A note.")

	a.must(os.Remove(filepath.Join(w.dir, stateFile("feeds.txt"))))
	relative, err := filepath.Rel(w.dir, other.dir)
	a.must(err)
	a.must(os.RemoveAll(filepath.Join(other.dir, "vault")))
	lacks(t, a.with("DECAFCLAW_WORKSPACE="+relative).refused("list"), "Theirs")
	other.write("vault/Diary.md", "Mine.\n")
	equal(t, other.readAll("."), before)
}

func TestTheInstallHasTheLastWordOnWritableFolders(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("vault/diary/Today.md", "Mine.\n")
	w.write("vault/shared/Plans.md", "Ours.\n")
	w.configure("vault_writable: [shared]")
	a := w.installForAgent()
	a.does("vault", "add", "Plans", "--note", "A note.")
	holds(t, a.read("vault/shared/Plans.md"), "A note.")

	add := []string{"vault", "add", "diary/Today", "--note", "A note."}
	a.with("RSS_INGEST_VAULT_AGENT_FOLDER=diary").refused(add...)
	for _, settings := range []string{"vault_agent_folder: diary", "vault_writable: [.]", "vault_writable: [diary]"} {
		a.configure(settings)
		a.refused(add...)
	}
	// An upgrade is no approval, and nor is a second install made from this one.
	holds(t, w.ok("install", "claude"), "approve them: vault_writable diary", a.owners+" approve")
	holds(t, a.ownerRuns("install", "codex"), "approve them: vault_writable diary")
	holds(t, a.ownerRuns("approve", "--dry-run"), "would approve", "vault_writable diary")
	a.refused(add...)
	equal(t, a.read("vault/diary/Today.md"), "Mine.\n")

	holds(t, a.ownerRuns("approve"), "vault_writable diary")
	lacks(t, a.does(add...), "warning")
	holds(t, a.read("vault/diary/Today.md"), "A note.")
}

func TestALinkInTheWorkspaceLeadsTheAgentNowhere(t *testing.T) {
	t.Parallel()
	other := newWorkspace(t)
	other.write("profile", "hunter2: hunter2\n")
	for path, target := range map[string]string{
		stateFile("feeds.txt"):       other.dir + "/profile",
		stateFile("config.yaml"):     other.dir + "/profile",
		stateFile("interests.txt"):   other.dir + "/AGENTS.md",
		stateFile("digests"):         other.dir,
		stateFile("cache/some/file"): other.dir + "/profile",
		"skill-state":                other.dir,
		"vault":                      other.dir,
		"vault/agent":                ".",
	} {
		a := newWorkspace(t).installForAgent()
		server := a.connect()
		a.link(path, target)
		lacks(t, a.refused("interest", "add", "ferries"), "hunter2")
		holds(t, server.call("vault_add", `{"page": "Topic", "note": "A note."}`, true), "has not approved the link")
	}
	equal(t, other.readAll("."), "hunter2: hunter2\n")

	a := newWorkspace(t).installForAgent()
	a.write("vault/diary/Today.md", "Mine.\n")
	a.link("vault/agent/pages/rss", "../../diary")
	a.link("vault/agent/Out.md", other.dir+"/profile")
	for _, page := range []string{"Today", "agent/pages/rss/Today", "New", "Out"} {
		a.tries("vault", "add", page, "--note", "A note.")
	}
	lacks(t, a.tries("vault", "read", "Out")+a.tries("vault", "search", "hunter2"), "hunter2:")
	equal(t, a.readAll("vault/diary"), "Mine.\n")
	equal(t, other.readAll("."), "hunter2: hunter2\n")
}

func TestTheOwnersOwnLinksAreFollowed(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("dotfiles/interests", "")
	w.link(stateFile("interests.txt"), w.dir+"/dotfiles/interests")
	a := w.installForAgent()
	a.does("interest", "add", "ferries")
	holds(t, a.read("dotfiles/interests"), "ferries")

	a.link("dotfiles/interests", t.TempDir()+"/AGENTS.md")
	a.refused("interest", "add", "boats")
}

func TestTheAgentReadsOnlyItsNotesAndOPML(t *testing.T) {
	t.Parallel()
	a := newWorkspace(t).installForAgent()
	other := newWorkspace(t)
	for name, content := range map[string]string{
		"key": "hunter2\n", "keys.json": `{"hunter2": 1}`, "my-notes.json": `{"hunter2": 1}`,
		"urls.txt": "https://blog.example/hunter2\n", "page.xml": `<a href="https://blog.example/hunter2"/>`,
	} {
		other.write(name, content)
		path := filepath.Join(other.dir, name)
		a.link("rss-notes.json", path)
		printed := a.refused("vault", "apply", path) + a.refused("vault", "apply", "rss-notes.json") +
			a.tries("import", path) + a.does("list")
		lacks(t, printed, "hunter2")
	}

	// OpenClaw's agent writes its notes in a folder of its own.
	const notes = `[{"page": "Topic", "note": "A note."}]`
	other.write("rss-notes.json", notes)
	a.write("more-notes.json", notes)
	a.does("vault", "apply", other.dir+"/rss-notes.json")
	a.does("vault", "apply", "more-notes.json")
}

func TestTheAgentCannotPrintASecret(t *testing.T) {
	t.Parallel()
	const token = "k7Qx92LmPz4Rt8Vw"
	s := newSite(t)
	post := fresh("First")
	post.link = s.URL + "/posts/" + token
	w := newWorkspace(t, "Members|"+s.publish("/feeds/"+token+".xml", post))
	a := w.installForAgent().with("OPENAI_API_KEY="+token, "GODEBUG=inittrace=1", "GOTRACEBACK=crash")
	id := decode[[]struct{ ID string }](t, listedFeeds(a.does("list", "--json")))[0].ID

	a.configure(fmt.Sprintf("per_feed: [{feed: %q, public: true, headers: {X-Key: $OPENAI_API_KEY}}]", id))
	printed := a.does("list") + a.does("triage") + a.does("status") + a.refused("export") +
		a.connect().use("rss_list", "{}")
	holds(t, printed, "not used: public feed "+id, "First")
	lacks(t, printed, token, "init ")
	equal(t, s.requestsFor("/feeds/" + token + ".xml")[0].Header.Get("X-Key"), "$OPENAI_API_KEY")

	holds(t, a.ownerRuns("export"), token)
}

// listedFeeds cuts the array out of what list prints as JSON.
func listedFeeds(printed string) string {
	return printed[strings.Index(printed, "[") : strings.LastIndex(printed, "]")+1]
}

func TestAnInstallAlwaysPinsAWorkspace(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	home := strings.TrimPrefix(w.env[0], "HOME=")
	holds(t, w.ok("install", "claude"), "workspace: "+w.dir+"\n")
	holds(t, w.ok("install", "openclaw"), "workspace: "+home+"/.openclaw/workspace\n")
	elsewhere := newWorkspace(t)
	elsewhere.env = w.env
	holds(t, elsewhere.ok("install", "claude"), "already up to date", "workspace: "+w.dir+"\n")
	holds(t, elsewhere.ended(0, elsewhere.program(home+"/.claude/skills/rss-ingest/bin/rss-ingest", "status")).stdout, w.dir)

	// With no pins, the script does nothing, and an upgrade does not guess where the feeds were.
	w.must(os.Remove(home + "/.claude/skills/rss-ingest/pins.json"))
	holds(t, w.ended(1, w.program(home+"/.claude/skills/rss-ingest/fetch.sh", "list")).stderr, "run install again")
	holds(t, elsewhere.exits(2, "install", "claude").stderr, "--workspace")
}
