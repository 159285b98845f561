package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Flags that several commands share.
const (
	// --workspace and --vault may only repeat what the install has pinned.
	everyCommandsFlags = "--help --version --json --max-bytes --workspace --vault"

	agentNetwork  = " --timeout --retries --per-host --max-size"
	agentQueue    = " --feed --no-fetch --force --max-per-feed --first-sight --deadline" + agentNetwork
	agentItems    = " --feed --since --limit --from"
	agentDigest   = " --lang --mode --max-items --max-length --timezone --no-links" + agentModel + agentNetwork
	agentModel    = " --model --no-llm" // --model may only be "default", or the model that the owner named
	agentSchedule = " --interval --digest-time --ingest --no-poll --no-digest"
)

// agentCommands is all that the agent's script accepts: each command, with its arguments and flags.
//
// Hosts run that script unasked, for an agent that has read what strangers wrote. So list nothing that
// names a file or folder, prints a secret, or raises a spending limit. The two files are the agent's notes
// and an OPML list. What is missing here is the owner's, and TestTheOwnersPartOfTheGrammar names it.
var agentCommands = map[string]string{
	"fetch":     "--keep --brief --since --start --end --after" + agentQueue,
	"triage":    "--keep --brief" + agentQueue,
	"ingest":    "--dry-run" + agentModel + agentQueue,
	"ack":       "<batch> --feed --older-than",
	"show":      "<id> --full --brief --from --deadline" + agentNetwork,
	"recall":    "<subject> --since --from --deadline",
	"save":      "<url> --deadline" + agentNetwork,
	"search":    "<words> --deadline" + agentItems,
	"digest":    "--since --feed --format --no-fetch --test-delivery --deadline" + agentDigest,
	"summarize": "<url> --length --max-items --timeout --retries --format --deadline" + agentModel,

	"list":    "--items --stats" + agentItems,
	"add":     "<url> <name> --no-check --starred --page --selector --header --deadline" + agentNetwork,
	"remove":  "<feed>",
	"enable":  "<feed>",
	"disable": "<feed>",
	"status":  "--from",
	"import":  "<file>",

	"interest add":    "<text> --words --page --alert --not",
	"interest list":   "--from",
	"interest remove": "<text>",

	"vault add":     "<page> <id> --note --now --replaces --tags --summary --url --date --title --dry-run",
	"vault apply":   "<file> --ack --dry-run",
	"vault search":  "<words> --from",
	"vault read":    "<page> --brief --from",
	"vault log":     "--since --from",
	"vault undo":    "<change> --dry-run",
	"vault retract": "<id> --feed --dry-run",
	"vault merge":   "<from> <into> --dry-run",
	"vault rename":  "<from> <to> --dry-run",
	"vault check":   "--all --from",

	"mcp": "--watch" + agentSchedule + agentDigest,
}

// firstUnlisted returns the first part of a command line that agentCommands lacks, or "".
func firstUnlisted(invocation *kong.Context) string {
	command := invocation.Selected().Path()
	listed, isListed := agentCommands[command]
	if !isListed {
		return command
	}
	allowed := strings.Fields(everyCommandsFlags + " " + listed)
	for _, step := range invocation.Path {
		var part string
		switch {
		case step.Flag != nil:
			part = "--" + step.Flag.Name
		case step.Positional != nil:
			part = "<" + step.Positional.Name + ">"
		default:
			continue
		}
		if !slices.Contains(allowed, part) {
			return command + " " + part
		}
	}
	return ""
}
