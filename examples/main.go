// Command examples plays one heartbeat and one question, offline. It serves the sample feeds on
// loopback and runs ./fetch.sh in a temporary workspace, as an agent would.
package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed *.xml *.atom
var samples embed.FS

// notes is what the agent writes, once it has read the triage.
const notes = `[{"page": "Tidepool", "ids": [%q],
  "note": "Version 2.0 makes backups incremental: 40 GB take three minutes, not an hour.",
  "now": "2.0 is the current release.", "summary": "A database", "tags": ["databases"]}]
`

func main() {
	if err := heartbeat(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func heartbeat() error {
	site := httptest.NewServer(http.FileServerFS(samples))
	defer site.Close()
	script, err := filepath.Abs("fetch.sh")
	if err != nil {
		return err
	}
	workspace, err := os.MkdirTemp("", "rss-ingest-example")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(workspace) }()
	agent := &agent{workspace: workspace}
	agent.err = os.Symlink(script, filepath.Join(workspace, "fetch.sh"))

	for _, name := range []string{"harbour-notes.xml", "storage-weekly.atom", "coast-tech.xml"} {
		agent.run("add", site.URL+"/"+name)
	}
	agent.run("interest", "add", "backups",
		"--words", "Tidepool,snapshot,restore,rsync,incremental", "--page", "Tidepool")

	triage := agent.run("triage")
	found := regexp.MustCompile(`(?s)id: (\w+).* ack (\w+)`).FindStringSubmatch(triage)
	if found == nil {
		return errors.Join(agent.err, errors.New("no sample item was printed; run this from the top of the checkout"))
	}
	itemID, batch := found[1], found[2]
	agent.write("rss-notes.json", fmt.Sprintf(notes, itemID))
	agent.run("vault", "apply", "rss-notes.json", "--ack", batch)

	agent.run("vault", "read", "Tidepool")
	agent.run("recall", "backups")
	return agent.err
}

// agent shows each step as it takes it. After a failure it takes no more.
type agent struct {
	workspace string
	err       error
}

// run returns what the command printed.
func (a *agent) run(args ...string) string {
	if a.err != nil {
		return ""
	}
	fmt.Println("$ ./fetch.sh " + strings.Join(args, " "))
	var output bytes.Buffer
	command := exec.Command("./fetch.sh", args...)
	command.Dir = a.workspace
	command.Env = append(os.Environ(),
		"RSS_INGEST_WORKSPACE="+a.workspace,
		"RSS_INGEST_VAULT="+filepath.Join(a.workspace, "vault"),
		// The samples have fixed dates, so a new feed's usual 24 hours would show none of them.
		"RSS_INGEST_FIRST_SIGHT=5000w")
	command.Stdout = io.MultiWriter(os.Stdout, &output)
	command.Stderr = os.Stderr
	a.err = command.Run()
	fmt.Println()
	return output.String()
}

func (a *agent) write(name, content string) {
	if a.err != nil {
		return
	}
	fmt.Println("$ cat " + name + "\n" + content)
	a.err = os.WriteFile(filepath.Join(a.workspace, name), []byte(content), 0o600)
}
