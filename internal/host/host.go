// Package host puts a ready skill where an agent host looks for one.
//
// A ready skill is already built, because a cold build outlasts the time that hosts allow a command.
// Installing never changes the host's own configuration. What the host needs is returned as steps for the owner.
package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/confine"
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

// UsualDir returns the folder in which a host looks for the skill. dshHome is "" for dsh's default.
func UsualDir(name, home, dshHome string) (string, error) {
	base := home
	var skills string
	switch name {
	case Decafclaw:
		// A scheduled run may call a script here, and the agent's file tool cannot reach it.
		skills = ".local/bin"
	case Claude:
		skills = ".claude/skills"
	case DSH:
		// dsh reads ~/.agents/skills too, but its pins would then bind the other hosts.
		skills = ".dsh/skills"
		if dshHome != "" {
			base = dshHome
			skills = "skills"
		}
	default:
		skills = ".agents/skills"
	}
	if base == "" {
		return "", errors.New("cannot tell where this host keeps its skills: name the skill's folder with --dir")
	}
	return filepath.Abs(filepath.Join(base, skills, skillName))
}

// UsualWorkspace returns the workspace for an install that names none. here is the one that we would use ourselves.
func UsualWorkspace(name, home, here string) (string, error) {
	switch name {
	case OpenClaw:
		// It runs commands in a folder of its own, wherever it was started.
		if home != "" {
			return filepath.Join(home, ".openclaw", workspaceFolder), nil
		}
	case Decafclaw:
		for _, dir := range []string{here, filepath.Join(here, usualAgentDir, workspaceFolder)} {
			if IsDecafclawWorkspace(dir) {
				return dir, nil
			}
		}
	default:
		return here, nil
	}
	return "", fmt.Errorf("cannot tell where the workspace of %s is: name it with --workspace", name)
}

// Installation says what to install and where.
type Installation struct {
	Host string // one of Names
	Dir  string // the skill's own folder, absolute
	Pins confine.Pins

	Binary  string // path of the executable to install
	Version string
	Files   fs.FS // holds SKILL.md and SCHEDULE.md
}

// Install creates or upgrades the skill, and reports whether anything changed. Each file is replaced
// atomically, so it is safe while the old binary runs, and a repeat finishes an interrupted install.
func (in Installation) Install() (changed bool, err error) {
	if err := in.check(); err != nil {
		return false, err
	}
	planned, err := in.plan()
	if err != nil {
		return false, err
	}
	if err := checkOurs(in.Dir, planned); err != nil {
		return false, err
	}
	if err := in.makeFolders(); err != nil {
		return false, err
	}
	for _, f := range planned {
		wrote, err := confine.WriteReadOnly(filepath.Join(in.Dir, filepath.FromSlash(f.name)), f.content, f.mode)
		if err != nil {
			return false, fmt.Errorf("cannot install %s in %s: %w", f.name, in.Dir, err)
		}
		changed = changed || wrote
	}
	_ = os.Remove(filepath.Join(in.Dir, oldPinsFile)) // nothing reads one that stays
	return changed, nil
}

func (in Installation) check() error {
	if !slices.Contains(Names, in.Host) {
		return fmt.Errorf("unknown host %q: choose one of %s", in.Host, strings.Join(Names, ", "))
	}
	if IsInside(in.Dir, in.Pins.Approved.Vault) && !isHiddenIn(in.Dir, in.Pins.Approved.Vault) {
		return fmt.Errorf("%s is in the vault, where its instructions would be a page: "+
			"with --dir, name a folder outside %s", in.Dir, in.Pins.Approved.Vault)
	}
	if err := checkWritableInInstructions(in.Dir); err != nil {
		return err
	}
	if in.Host == Decafclaw {
		return in.checkForDecafclaw()
	}
	return nil
}

// makeFolders creates the workspace and a vault outside it. A sandbox can be opened only to a folder that exists.
func (in Installation) makeFolders() error {
	for _, dir := range []string{in.Pins.Workspace, in.outsideVault()} {
		if dir == "" {
			continue
		}
		err := os.MkdirAll(dir, 0o755)
		if err != nil {
			return fmt.Errorf("cannot create %s: %w", dir, err)
		}
	}
	return nil
}

// outsideVault returns the vault, or "" if it is in the workspace.
func (in Installation) outsideVault() string {
	if IsInside(in.Pins.Approved.Vault, in.Pins.Workspace) {
		return ""
	}
	return in.Pins.Approved.Vault
}

// script is the path of the installed fetch.sh, as it is typed in a shell.
func (in Installation) script() string { return ShellWord(filepath.Join(in.Dir, launcherFile)) }

// OwnersCommand returns the program in a skill's folder, as it is typed in a shell.
func OwnersCommand(dir string) string { return ShellWord(filepath.Join(dir, binaryFile)) }

// DirOf returns the skill's folder that an executable would belong to,
// or "" if it does not lie as an installed one does.
func DirOf(executable string) string {
	dir, isInstalled := strings.CutSuffix(withoutLinks(executable), filepath.FromSlash("/"+binaryFile))
	if !isInstalled {
		return ""
	}
	return dir
}
