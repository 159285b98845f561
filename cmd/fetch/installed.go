package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// The variables that name a workspace and a vault.
const (
	workspaceVariable = "RSS_INGEST_WORKSPACE"
	vaultVariable     = "RSS_INGEST_VAULT"
)

// install is a skill's folder with its pins.
type install struct {
	dir  string
	pins *confine.Pins
}

// ownInstall returns the install that this program is a part of, or nil in a checkout or an archive.
func ownInstall() (*install, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir := host.DirOf(executable)
	if dir == "" {
		return nil, nil
	}
	pins, err := confine.ReadPins(dir)
	if pins == nil {
		return nil, err
	}
	return &install{dir: dir, pins: pins}, nil
}

// installsFor returns the installs that are pinned to a workspace. own may be nil.
func installsFor(at place, own *install) []*install {
	var installs []*install
	if own != nil {
		installs = append(installs, own)
	}
	for _, dir := range confine.NotedInstalls(at.stateDir) {
		if own != nil && sameFolder(dir, own.dir) {
			continue
		}
		pins, _ := confine.ReadPins(dir) // an install with damaged pins says so itself
		if pins != nil && sameFolder(pins.Workspace, at.workspace) {
			installs = append(installs, &install{dir: dir, pins: pins})
		}
	}
	return installs
}

// sourceCheck opens a private address or a mailbox only if one of the installs knows it as the owner's.
func sourceCheck(installs []*install, command any) web.OwnerCheck {
	return func(address string) error {
		for _, in := range installs {
			pins := in.pins
			if !pins.HasSource(address) && isLongLived(command) {
				// The owner may have subscribed since this run began.
				current, _ := confine.ReadPins(in.dir)
				pins = cmp.Or(current, pins)
			}
			if pins.HasSource(address) {
				return nil
			}
		}
		source := confine.SourceOf(address)
		return fmt.Errorf("refused: %s is private, and is not approved (the owner can run: %s)",
			source, installs[0].approveCommand(source))
	}
}

func isLongLived(command any) bool {
	switch command.(type) {
	case *mcpCommand, *watchCommand:
		return true
	}
	return false
}

// approveCommand is what the owner types to approve the settings or, if some are given, sources.
func (in *install) approveCommand(sources ...string) string {
	return commandLine(host.OwnersCommand(in.dir)+" approve", sources...)
}

func (in *install) warnOfWithheld(withheld []string) {
	const mostNamed = 5
	if len(withheld) == 0 {
		return
	}
	warn(fmt.Sprintf("not approved, and so not used: %s. If that is their wish, the owner can run: %s",
		prose.Some(withheld, mostNamed), in.approveCommand()))
}
