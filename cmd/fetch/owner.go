package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// executeForOwner runs any command. In an install, the pins stand in for a workspace or a vault that is not named.
func executeForOwner(invocation *kong.Context, g *globals) error {
	command := commandOf(invocation)
	if _, isInstall := command.(*installCommand); isInstall {
		// An upgrade must work where the settings are broken.
		return invocation.Run(g)
	}
	at, own, err := g.locateForOwner()
	if err != nil {
		return err
	}
	installs := installsFor(at, own)
	if _, isApprove := command.(*approveCommand); isApprove {
		return invocation.Run(g, at, installs)
	}
	core, err := g.openForOwner(at, own, command)
	if err != nil {
		return err
	}
	if len(installs) == 0 {
		return execute(invocation, g, core)
	}

	// An agent shares this workspace, and must not have the owner's polls read a private address for it.
	if !readsTypedAddresses(command) {
		core.Owner = sourceCheck(installs, command)
	}
	if !changesSubscriptions(command) {
		return execute(invocation, g, core)
	}
	before := subscribedSources(at)
	if err := execute(invocation, g, core); err != nil {
		return err
	}
	pinSources(installs, command, before, subscribedSources(at))
	return nil
}

// readsTypedAddresses reports whether a command reads what the owner has just named, and not what feeds.txt says.
func readsTypedAddresses(command any) bool {
	switch command := command.(type) {
	case *addCommand, *importCommand, *saveCommand:
		return true
	case *summarizeCommand:
		return len(command.URLs) > 0 || command.Input != ""
	}
	return false
}

func changesSubscriptions(command any) bool {
	switch command.(type) {
	case *addCommand, *importCommand, *removeCommand:
		return true
	}
	return false
}

// locateForOwner also returns the install that this program is a part of, if that is pinned to the workspace.
func (g *globals) locateForOwner() (place, *install, error) {
	own, err := ownInstall()
	if err != nil {
		return place{}, nil, err
	}
	if own == nil {
		at, err := locate(g.Workspace)
		return at, nil, err
	}
	at, err := locate(cmp.Or(g.Workspace, os.Getenv(workspaceVariable), own.pins.Workspace))
	if !sameFolder(at.workspace, own.pins.Workspace) {
		own = nil
	}
	return at, own, err
}

func (g *globals) openForOwner(at place, own *install, command any) (*skill.Skill, error) {
	vault := absolute(cmp.Or(g.Vault, os.Getenv(vaultVariable)), "")
	usesPin := vault == "" && own != nil
	if usesPin {
		vault = own.pins.GivenVault
	}
	settings, err := at.settings(vault)
	if err != nil {
		return nil, err
	}
	if usesPin && settings.Vault != own.pins.Approved.Vault {
		// The owner and the agent must not each have a vault.
		own.warnOfWithheld([]string{"vault " + settings.Vault})
		settings.Vault = own.pins.Approved.Vault
	}
	return g.newSkill(at, settings, command)
}

// subscribedSources returns the source of each feed. The command itself reports a feeds.txt that cannot be read.
func subscribedSources(at place) []string {
	list, err := lists.Folder{Dir: at.stateDir}.FeedList()
	if err != nil {
		return nil
	}
	var sources []string
	for _, subscription := range list.Feeds {
		sources = append(sources, confine.SourceOf(subscription.URL))
	}
	return sources
}

// pinSources tells the installs what a command of the owner's has subscribed to, or dropped.
// The rest of feeds.txt is left out of it, since the agent may have written that.
func pinSources(installs []*install, command any, before, after []string) {
	added := sets.Without(after, before)
	if add, isAdd := command.(*addCommand); isAdd {
		subscription, _ := lists.NewSource("", discover.WithScheme(add.URL)) // the command has accepted it
		typed := confine.SourceOf(subscription.URL)
		if slices.Contains(after, typed) {
			added = append(added, typed)
		}
	}
	for _, in := range installs {
		err := confine.EditPins(in.dir, func(pins *confine.Pins) {
			pins.RemoveSources(sets.Without(before, after)...)
			pins.AddSources(added...)
		})
		if err != nil {
			warn("the agent's script does not know of this change: " + err.Error())
		}
	}
}
