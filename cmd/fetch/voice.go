package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
)

// voice writes next steps as command lines, with the global flags of this run.
type voice struct{ *globals }

func (voice) Option(name string) string { return "--" + name }

func (v voice) Say(call render.Call) string {
	words := v.asTyped()
	if call.Command != "fetch" { // the default
		words = append(words, strings.Fields(call.Command)...)
	}
	for _, input := range call.Inputs {
		values, isList := input.Value.([]string)
		if !isList {
			values = []string{fmt.Sprint(input.Value)}
		}
		isQuery := input.Name == "<words>" || input.Name == "<subject>"
		for _, value := range values {
			switch {
			case input.Value == true:
				words = append(words, input.Name)
			case strings.HasPrefix(input.Name, "--"):
				words = append(words, input.Name, value)
			case isQuery && strings.HasPrefix(value, "-"):
				words = append(words, " "+value) // or it would be taken for a flag
			default:
				words = append(words, value)
			}
		}
	}
	return commandLine(commandName(), words...)
}

// asTyped returns the global flags that were given.
func (g *globals) asTyped() (words []string) {
	if g.Workspace != "" {
		words = append(words, "--workspace", g.Workspace)
	}
	if g.Vault != "" {
		words = append(words, "--vault", g.Vault)
	}
	if g.JSON {
		words = append(words, "--json")
	}
	if g.MaxBytes != nil {
		words = append(words, "--max-bytes", strconv.Itoa(*g.MaxBytes))
	}
	return words
}

// commandLine adds words to a command, quoted for a shell.
func commandLine(command string, words ...string) string {
	for _, word := range words {
		command += " " + host.ShellWord(word)
	}
	return command
}

// commandName is how this program was called, which fetch.sh passes on.
func commandName() string {
	return host.ShellWord(cmp.Or(os.Getenv("RSS_INGEST_COMMAND"), filepath.ToSlash(os.Args[0])))
}
