// Package host puts a ready skill where an agent host looks for one.
//
// A ready skill is already built, because a cold build outlasts the time that
// hosts allow a command. Installing never changes the host's own configuration:
// an agent may run any of our commands unasked, and must not be able to grant
// itself more that way. What the host needs is returned as steps for the owner.
package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const skillName = "rss-ingest"

// The hosts that Install knows.
const (
	Decafclaw = "decafclaw"
	Claude    = "claude"
	Codex     = "codex"
	OpenClaw  = "openclaw"
	DSH       = "dsh"
)

// Names lists the hosts that Install knows.
var Names = []string{Decafclaw, Claude, Codex, OpenClaw, DSH}

// Request says what to install and where.
type Request struct {
	Host string // one of Names
	Dir  string // the skill folder itself; "" for the host's usual place

	Home    string // the user's home folder
	DSHHome string // "" for dsh's default

	Workspace string // absolute: the one to use when none is pinned; "" if it is not known
	Pins      Pins   // an empty one keeps what was pinned before
	// VaultOf returns the vault that a workspace uses when none is pinned, or "" if that is not known.
	VaultOf func(workspace string) string

	Binary  string // path of the executable to install
	Version string
	Files   fs.FS // holds SKILL.md, SCHEDULE.md and fetch.sh
}

// Installed reports what Install did.
type Installed struct {
	Dir       string // the skill folder, absolute
	Workspace string // "" when the host chooses it
	Vault     string // "" when it is not known
	Changed   bool   // false when the skill was already up to date
	Steps     []Step // what is left for the owner to do
}

// Install creates or upgrades the skill. Each file is replaced atomically, so it
// is safe while the old binary runs, and a repeat finishes an interrupted install.
func Install(r Request) (Installed, error) {
	target, err := r.resolve()
	if err != nil {
		return Installed{}, err
	}
	planned, err := target.plan()
	if err != nil {
		return Installed{}, err
	}
	err = checkOurs(target.Dir, planned)
	if err != nil {
		return Installed{}, err
	}
	err = target.makeFolders()
	if err != nil {
		return Installed{}, err
	}

	installed := Installed{Dir: target.Dir, Workspace: target.Workspace, Vault: target.vault, Steps: target.steps()}
	for _, f := range planned {
		changed, err := f.writeUnder(target.Dir)
		if err != nil {
			return Installed{}, fmt.Errorf("cannot install %s in %s: %w", f.name, target.Dir, err)
		}
		installed.Changed = installed.Changed || changed
	}
	return installed, nil
}

// installation is a request whose folder, pins and workspace have been settled.
type installation struct {
	Request
	vault string
}

func (r Request) resolve() (*installation, error) {
	dir, err := r.skillDir()
	if err != nil {
		return nil, err
	}
	target := &installation{Request: r}
	target.Dir = dir
	err = target.settlePins()
	if err != nil {
		return nil, err
	}

	switch {
	case target.Pins.Workspace != "":
		target.Workspace = target.Pins.Workspace
	case r.Host == OpenClaw:
		// It runs commands in a folder of its own, wherever it was started.
		target.Workspace = ""
	}
	target.vault = target.Pins.Vault
	if target.vault == "" && target.Workspace != "" {
		target.vault = r.VaultOf(target.Workspace)
	}

	err = checkWritableInInstructions(dir)
	if err == nil && r.Host == Decafclaw {
		err = target.checkForDecafclaw()
	}
	return target, err
}

func (r Request) skillDir() (string, error) {
	if !slices.Contains(Names, r.Host) {
		return "", fmt.Errorf("unknown host %q: choose one of %s", r.Host, strings.Join(Names, ", "))
	}
	if r.Dir != "" {
		return filepath.Abs(r.Dir)
	}
	base, skills := r.usualPlace()
	if base == "" {
		return "", errors.New("cannot tell where this host keeps its skills: name the skill's folder with --dir")
	}
	return filepath.Abs(filepath.Join(base, skills, skillName))
}

func (r Request) usualPlace() (base, skills string) {
	switch r.Host {
	case Decafclaw:
		// A scheduled run may call a script here, and the agent's file tool cannot reach it.
		return r.Home, ".local/bin"
	case Claude:
		return r.Home, ".claude/skills"
	case DSH:
		// dsh reads ~/.agents/skills too, but its pin would then bind the other hosts.
		if r.DSHHome != "" {
			return r.DSHHome, "skills"
		}
		return r.Home, ".dsh/skills"
	default:
		return r.Home, ".agents/skills"
	}
}

// makeFolders creates the workspace and a vault outside it. A sandbox can be opened only to a folder that exists.
func (in *installation) makeFolders() error {
	for _, dir := range []string{in.Workspace, in.outsideVault()} {
		if dir == "" {
			continue
		}
		err := os.MkdirAll(dir, folderMode)
		if err != nil {
			return fmt.Errorf("cannot create %s: %w", dir, err)
		}
	}
	return nil
}

// outsideVault returns the vault, or "" if it is in the workspace.
func (in *installation) outsideVault() string {
	if isInside(in.vault, in.Workspace) {
		return ""
	}
	return in.vault
}

// script is the path of the installed fetch.sh, as it is typed in a shell.
func (in *installation) script() string { return ShellWord(filepath.Join(in.Dir, launcherFile)) }

// isInside reports whether path is folder or lies below it. Both are absolute.
func isInside(path, folder string) bool {
	relative, err := filepath.Rel(withoutLinks(folder), withoutLinks(path))
	return err == nil && filepath.IsLocal(relative)
}

// withoutLinks follows the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(withoutLinks(parent), filepath.Base(path))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
