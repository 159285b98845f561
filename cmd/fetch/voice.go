package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/host"
)

// voice writes next steps as command lines, with the global flags of this run.
// The method for each command stands beside that command.
type voice struct{ *globals }

func (voice) Option(name string) string { return "--" + name }

// commandLine is the words of a command, quoted for a shell. Each method leaves out an empty value.
type commandLine []string

// command begins a command line. The name of the default command is "".
func (v voice) command(name string) commandLine {
	line := commandLine{commandName()}.flag("workspace", v.Workspace).flag("vault", v.Vault).toggle("json", v.JSON)
	if v.MaxBytes != nil {
		line = line.flag("max-bytes", strconv.Itoa(*v.MaxBytes))
	}
	return slices.Concat(line, strings.Fields(name))
}

func (c commandLine) argument(values ...string) commandLine {
	for _, value := range values {
		if value != "" {
			c = append(c, host.ShellWord(value))
		}
	}
	return c
}

// flag repeats the flag for each value.
func (c commandLine) flag(name string, values ...string) commandLine {
	for _, value := range values {
		if value != "" {
			c = append(c, "--"+name, host.ShellWord(value))
		}
	}
	return c
}

func (c commandLine) toggle(name string, on bool) commandLine {
	if !on {
		return c
	}
	return append(c, "--"+name)
}

func (c commandLine) number(name string, value int) commandLine {
	if value == 0 {
		return c
	}
	return c.flag(name, strconv.Itoa(value))
}

func (c commandLine) String() string { return strings.Join(c, " ") }

// commandName is how this program was called, which fetch.sh passes on.
func commandName() string {
	return host.ShellWord(cmp.Or(os.Getenv("RSS_INGEST_COMMAND"), filepath.ToSlash(os.Args[0])))
}
