package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

func warn(message string) { fmt.Fprintln(os.Stderr, "warning:", printable(prose.Clean(message))) }

// printable keeps a message valid UTF-8, free of the secrets in any URL it quotes, and short: it counts against the hosts' limits.
func printable(message string) string {
	return prose.Truncate(strings.ToValidUTF8(link.Scrub(message), "\uFFFD"), 4000)
}

// terminalProgress returns nil unless a person is watching.
func terminalProgress() func(done, total int) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	var mutex sync.Mutex
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if fmt.Fprint(os.Stderr, "\r\x1b[K"); done < total {
			fmt.Fprintf(os.Stderr, "polling %d of %d feeds", done, total)
		}
	}
}

// spell writes a call as a command line, with the global flags of this run.
func (g *globals) spell(call skill.Call) string {
	sticky := skill.Call{}.With("workspace", g.Workspace).With("vault", g.Vault).With("json", g.JSON)
	if g.MaxBytes != nil {
		sticky = sticky.With("max-bytes", fmt.Sprint(*g.MaxBytes))
	}
	words := append([]string{commandName()}, spellArgs(sticky.Args)...)
	return strings.Join(append(append(words, strings.Fields(call.Name)...), spellArgs(call.Args)...), " ")
}

func spellArgs(args []skill.Arg) []string {
	var words []string
	for _, arg := range args {
		values, isList := arg.Value.([]string)
		if !isList {
			values = []string{fmt.Sprint(arg.Value)}
		}
		for _, value := range values {
			if !arg.Positional {
				words = append(words, "--"+arg.Name)
			}
			if _, isSwitch := arg.Value.(bool); !isSwitch {
				words = append(words, shellWord(value))
			}
		}
	}
	return words
}

// shellWord quotes only where it must: hosts pre-approve a command by its raw text.
func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:+,=@%", r)
	}
	if strings.ContainsFunc(word, special) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// example formats the example of a command's help.
func example(lines ...string) string {
	return "Example:\n\n  fetch.sh " + strings.Join(lines, "\n  fetch.sh ")
}
