package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/skill"
)

// These stand first among the arguments of the agent's runs. They are no flags, so no later argument can undo them.
const (
	scriptMark   = "--as-agent"       // from the installed fetch.sh
	confinedMark = "--as-agent-again" // from restartForAgent
)

// agentRun is a command line that came through the installed fetch.sh.
type agentRun struct {
	*install
	args []string
}

func agentsInstall() (*install, error) {
	own, err := ownInstall()
	if err == nil && own == nil {
		return nil, fmt.Errorf("this skill has no %s; the owner must run install again", confine.PinsFile)
	}
	return own, err
}

// restartForAgent replaces this process with one that has only the variables that the agent may set, and
// returns only if it cannot. Unsetting the rest would come too late:
// libraries read some, such as the proxy, at start-up.
func restartForAgent(args []string) error {
	own, err := agentsInstall()
	if err != nil {
		return err
	}
	environment, withheld := own.pins.Approved.Environment(os.Environ())
	own.warnOfWithheld(withheld)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(program, append([]string{program, confinedMark}, args...), environment)
}

// executeForAgent is the one place where the agent's limits are put on a command.
func executeForAgent(invocation *kong.Context, g *globals, args []string) error {
	own, err := agentsInstall()
	if err != nil {
		return err
	}
	run := agentRun{install: own, args: args}
	if err := run.checkCommandLine(invocation, g); err != nil {
		return err
	}
	core, err := run.open(g, commandOf(invocation))
	if err != nil {
		return err
	}
	// The tokens of a model of the agent's choosing may cost far more than those of the owner's.
	if !slices.Contains([]string{"", llm.DefaultModel, core.Settings.Model.Name}, core.Models.Flag) {
		return run.refuse("only the owner chooses a model; this script takes --model %s", llm.DefaultModel)
	}
	return execute(invocation, g, core)
}

// refuse says what the script may not do, and gives the same command line for the owner.
func (r agentRun) refuse(format string, args ...any) error {
	line := commandLine(host.OwnersCommand(r.dir), r.args...)
	return skill.Usagef("%s\nhint: the owner can run: %s", fmt.Sprintf(format, args...), line)
}

func (r agentRun) checkCommandLine(invocation *kong.Context, g *globals) error {
	if part := firstUnlisted(invocation); part != "" {
		return r.refuse("%q is for the owner, and this script is the agent's", part)
	}
	for _, choice := range []struct{ by, named, pinned string }{
		{"--workspace", g.Workspace, r.pins.Workspace},
		{workspaceVariable, os.Getenv(workspaceVariable), r.pins.Workspace},
		{"--vault", g.Vault, r.pins.Approved.Vault},
		{vaultVariable, os.Getenv(vaultVariable), r.pins.Approved.Vault},
	} {
		if choice.named != "" && !sameFolder(absolute(choice.named, ""), choice.pinned) {
			return r.refuse("%s names another folder than %s, to which this script is pinned", choice.by, choice.pinned)
		}
	}
	if add, isAdd := commandOf(invocation).(*addCommand); isAdd && link.IsMailbox(add.URL) {
		// The address is not repeated, as it may hold a password.
		r.args = []string{"add", "ADDRESS"}
		return r.refuse("only the owner subscribes to a mailbox")
	}
	if apply, isApply := commandOf(invocation).(*vaultApplyCommand); isApply && !r.isNotesFile(apply.File) {
		return r.refuse("this script reads notes only from an ordinary file named %s", host.NotesFile)
	}
	return nil
}

// isNotesFile goes by name, since an error about any other file would quote some of it.
// The usual name may be anywhere, as some hosts run the agent in a folder of their own.
func (r agentRun) isNotesFile(path string) bool {
	if path == "-" {
		return true
	}
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		return false
	}
	name := filepath.Base(path)
	if name == host.NotesFile {
		return true
	}
	isNamedSo := strings.Contains(name, "notes") && filepath.Ext(name) == ".json"
	// The folder is cut off as it is written, since cleaning "link/.." would make it another one.
	folder, _ := filepath.Split(path)
	return isNamedSo && sameFolder(folder+".", r.pins.Workspace)
}

// open builds the skill from as much of the settings as the owner has approved.
func (r agentRun) open(g *globals, command any) (*skill.Skill, error) {
	at, err := locate(r.pins.Workspace)
	if err != nil {
		return nil, err
	}
	// This comes first, since config.yaml may be such a link.
	checkFiles := func() error { return r.checkFiles(at) }
	if err := checkFiles(); err != nil {
		return nil, err
	}

	settings, err := at.settings(r.pins.GivenVault)
	if err != nil {
		return nil, err
	}
	r.warnOfWithheld(r.pins.Approved.Restrict(&settings))
	core, err := g.newSkill(at, settings, command)
	if err != nil {
		return nil, err
	}
	core.Owner = sourceCheck([]*install{r.install}, command)
	if isLongLived(command) {
		core.Recheck = checkFiles
	}
	return core, nil
}

// checkFiles makes sure that our own files, and the folders that may be written, are where they seem to be.
func (r agentRun) checkFiles(at place) error {
	relative, err := filepath.Rel(r.pins.Workspace, at.stateDir)
	if err != nil {
		return err
	}
	if !filepath.IsLocal(relative) {
		return r.refuse("DECAFCLAW_WORKSPACE leads out of %s, to which this script is pinned", r.pins.Workspace)
	}
	links, err := r.pins.Approved.NewLinks(at.stateDir)
	if err != nil {
		return err
	}
	if len(links) > 0 {
		return skill.Usagef("the owner has not approved the %s\n"+
			"hint: remove it or, if it is theirs, the owner can run: %s", prose.Clean(links[0]), r.approveCommand())
	}
	return nil
}
