package main

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

func warn(message string) {
	fmt.Fprintln(os.Stderr, clearLine()+"warning:", printable(prose.Clean(message)))
}

// clearLine returns what removes a line of progress, or "" if standard error is no terminal and so has none.
func clearLine() string {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return ""
	}
	return "\r\x1b[K"
}

// printable keeps a message valid UTF-8, free of the secrets in any URL that it quotes,
// and short, since it counts against the hosts' limits.
func printable(message string) string {
	return prose.Truncate(strings.ToValidUTF8(secret.Scrub(message), "\uFFFD"), 4000)
}

// terminalProgress returns nil unless a person is watching.
func terminalProgress() func(step string, done, total int) {
	if clearLine() == "" {
		return nil
	}
	var mutex sync.Mutex
	return func(step string, done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		fmt.Fprint(os.Stderr, clearLine())
		if done < total {
			fmt.Fprintf(os.Stderr, "%s: %d of %d", step, done, total)
		}
	}
}
