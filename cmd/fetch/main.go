// Command fetch is rss-ingest: it turns feeds into a knowledge base. This is the
// only package that reads the environment or exits.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	_ "time/tzdata" // hosts' containers often have no zone files

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

// version is set for a release, with -ldflags "-X main.version=...".
var version = "0.1.0-dev"

const (
	exitFailure = 1
	exitUsage   = 2
)

type commands struct {
	globals

	readingCommands `group:"Reading:"`
	feedCommands    `group:"Feeds:"`

	Interest interestCommand `cmd:"" group:"Interests:" help:"Say what matters to the owner."`
	Pages    vaultCommand    `cmd:"" name:"vault" group:"Vault:" help:"Record items on Markdown pages, and read them."`

	hostCommands `group:"Hosts:"`
}

type readingCommands struct {
	Fetch     fetchCommand     `cmd:"" default:"withargs" help:"Print the new items. This is the default command."`
	Triage    triageCommand    `cmd:"" help:"Print what waits as stories, those that matter to the owner first."`
	Ingest    ingestCommand    `cmd:"" help:"Do a heartbeat with no agent: poll, record what matters, acknowledge."`
	Ack       ackCommand       `cmd:"" help:"Dequeue a batch that was handled, or clear a backlog unread."`
	Recall    recallCommand    `cmd:"" help:"Tell what happened with a subject, or in a period."`
	Show      showCommand      `cmd:"" help:"Print items and what became of them, or notes and their sources."`
	Save      saveCommand      `cmd:"" help:"Store one article as an item that the owner wants."`
	Search    searchCommand    `cmd:"" help:"Search the archive."`
	Digest    digestCommand    `cmd:"" help:"Write and print the day's briefing."`
	Summarize summarizeCommand `cmd:"" help:"Print a summary of each of the newest items."`
}

type feedCommands struct {
	List    listCommand    `cmd:"" help:"List the subscriptions, or recent items."`
	Add     addCommand     `cmd:"" help:"Subscribe to a feed, or to the feed of a site."`
	Remove  removeCommand  `cmd:"" help:"Unsubscribe."`
	Enable  enableCommand  `cmd:"" help:"Resume a feed where it left off."`
	Disable disableCommand `cmd:"" help:"Pause a feed."`
	Status  statusCommand  `cmd:"" help:"Show the feeds that need attention, the queue and the files."`
	Import  importCommand  `cmd:"" help:"Subscribe to the feeds of an OPML file."`
	Export  exportCommand  `cmd:"" help:"Print the subscriptions as OPML."`
}

type hostCommands struct {
	Install installCommand `cmd:"" help:"Put a ready skill where an agent host looks for one."`
	Approve approveCommand `cmd:"" help:"Let the installed script use changed settings, or a private host."`
	MCP     mcpCommand     `cmd:"" name:"mcp" help:"Serve the operations as MCP tools on standard input and output."`
	Watch   watchCommand   `cmd:"" help:"Poll and make the daily digest on a schedule."`
}

const description = `Turns feeds into a knowledge base. With no command it prints the new items; ` +
	`"fetch.sh fetch --help" lists its flags, such as --keep, --brief and --since.

Example:

  fetch.sh add https://go.dev/blog
  fetch.sh`

func main() { os.Exit(run(os.Args[1:])) }

func newParser(cli *commands) *kong.Kong {
	return kong.Must(cli, kong.Name("fetch.sh"), kong.Description(description),
		kong.Vars{"version": "rss-ingest " + version, "hosts": strings.Join(host.Names, ", ")},
		kong.Vars{"workspace_help": workspaceHelp},
		kong.WithHyphenPrefixedParameters(true), // a note may begin with "- "
		kong.Help(printHelp),
		kong.BindFor(context.Background()))
}

func run(args []string) int {
	reserveHeadroom()
	args, isFromScript := cutMark(args, scriptMark)
	if isFromScript {
		fmt.Fprintln(os.Stderr, "error:", printable(restartForAgent(args).Error()))
		return exitFailure
	}
	args, isAgent := cutMark(args, confinedMark)

	var cli commands
	invocation, err := parse(newParser(&cli), args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "error: %s\nhint: %s --help\n", printable(err.Error()), commandName())
		return exitUsage
	}

	if isAgent {
		err = executeForAgent(invocation, &cli.globals, args)
	} else {
		err = executeForOwner(invocation, &cli.globals)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, clearLine()+"error:", printable(render.Explain(err, voice{&cli.globals})))
	if _, isUsage := errors.AsType[skill.UsageError](err); isUsage {
		return exitUsage
	}
	return exitFailure
}

// cutMark takes off the first argument, if it is this mark.
func cutMark(args []string, mark string) (rest []string, found bool) {
	if len(args) > 0 && args[0] == mark {
		return args[1:], true
	}
	return args, false
}

// commandOf returns the struct of the chosen command, such as a *triageCommand.
func commandOf(invocation *kong.Context) any { return invocation.Selected().Target.Addr().Interface() }

// execute calls the Run method of the chosen command. That may ask for a
// context.Context, the *globals, the *skill.Skill and a render.Printer.
func execute(invocation *kong.Context, g *globals, core *skill.Skill) error {
	return invocation.Run(g, core, g.printer(core.Settings.MaxBytes))
}
