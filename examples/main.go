// Command examples plays one heartbeat offline. It serves the sample feeds on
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
	"regexp"
	"strings"
)

//go:embed *.xml *.atom
var samples embed.FS

func main() {
	if err := heartbeat(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func heartbeat() error {
	site := httptest.NewServer(http.FileServerFS(samples))
	defer site.Close()
	workspace, err := os.MkdirTemp("", "rss-ingest-example")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(workspace) }()

	// run does nothing after a failure, and returns what the command printed.
	run := func(args ...string) string {
		if err != nil {
			return ""
		}
		fmt.Println(strings.TrimSpace("$ ./fetch.sh " + shown(args)))
		var output bytes.Buffer
		command := exec.Command("./fetch.sh", args...)
		// The samples have fixed dates, so a new feed's usual 24 hours would show none of them.
		command.Env = append(os.Environ(), "RSS_INGEST_WORKSPACE="+workspace, "RSS_INGEST_VAULT="+workspace+"/vault", "RSS_INGEST_FIRST_SIGHT=5000w")
		command.Stdout, command.Stderr = io.MultiWriter(os.Stdout, &output), os.Stderr
		err = command.Run()
		fmt.Println()
		return output.String()
	}
	run("add", site.URL+"/harbour-notes.xml")
	run("add", site.URL+"/storage-weekly.atom")
	found := regexp.MustCompile(`(?s)### Tidepool.*?id: (\w+).* ack (\w+)`).FindStringSubmatch(run("--keep"))
	if found == nil {
		return errors.Join(err, errors.New("the sample items were not printed; run this from the top of the checkout"))
	}
	run("vault", "add", "Tidepool", found[1], "--note", "Version 2.0 (2026-12-30) made backups incremental.", "--tags", "databases")
	run("ack", found[2])
	run()
	run("vault", "read", "Tidepool")
	return err
}

func shown(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; strings.Contains(arg, " ") {
			words[i] = `"` + arg + `"`
		}
	}
	return strings.Join(words, " ")
}
