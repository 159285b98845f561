package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// printHelp puts a command's own flags first. kong would begin with those of every command.
func printHelp(options kong.HelpOptions, invocation *kong.Context) error {
	root := invocation.Model.Node
	common := &kong.Group{Key: "common", Title: "For every command:"}
	for _, flag := range root.Flags {
		flag.Group = common
	}
	if command := invocation.Selected(); command != nil {
		command.Flags = slices.Concat(command.Flags, root.Flags)
		root.Flags = nil
	}
	options.Compact = true
	options.FlagsLast = invocation.Selected() == nil
	return kong.DefaultHelpPrinter(options, invocation)
}

// example formats the example of a command's help.
func example(lines ...string) string {
	return "Example:\n\n  fetch.sh " + strings.Join(lines, "\n  fetch.sh ")
}
