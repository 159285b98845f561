package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// parse reads the command line. A search's -word looks like a flag to kong, so when
// that fails, such words get a space in front, which a query ignores, and a second try.
func parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	invocation, err := parser.Parse(args)
	failure, failed := errors.AsType[*kong.ParseError](err)
	if !failed || failure.Context == nil {
		return invocation, err
	}
	command := failure.Context.Selected()
	if command == nil || (command.Name != "search" && command.Name != "recall") {
		return invocation, err
	}

	shielded := slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
			shielded[i] = " " + arg
		}
	}
	return parser.Parse(shielded)
}

// joinQuery makes one query of a command's arguments. In `search "write ahead" log` the
// shell has taken the quotes, so they are put back. A lone argument is a whole query.
func joinQuery(args []string) string {
	var parts []string
	for _, arg := range args {
		arg = strings.TrimSpace(arg)
		words, isExcluded := strings.CutPrefix(arg, "-")
		hasSyntax := strings.Contains(words, `"`) || strings.Contains(words, " OR ") || strings.Contains(words, " -")
		switch {
		case len(args) == 1 || hasSyntax || !strings.Contains(words, " "):
			parts = append(parts, arg)
		case isExcluded:
			parts = append(parts, `-"`+words+`"`)
		default:
			parts = append(parts, `"`+words+`"`)
		}
	}
	return strings.Join(parts, " ")
}
