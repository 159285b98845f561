// Package host puts a ready skill where an agent host looks for one.
//
// A ready skill is already built, because a cold build outlasts the time that
// hosts allow a command. Installing writes only inside the skill's folder: the
// host's own configuration is left to the user, as one printed step.
package host

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

const skillName = "rss-ingest"

// Names lists the hosts that Install knows.
var Names = []string{"decafclaw", "claude", "codex", "openclaw", "dsh"}

// Request says what to install and where.
type Request struct {
	Host string // one of Names
	Dir  string // the skill folder itself; "" for the host's usual place

	Home          string // the user's home folder
	DSHHome       string // "" for dsh's default
	HostWorkspace string // the resolved workspace

	PinWorkspace string // absolute; "" keeps an earlier pin
	PinVault     string // absolute; "" keeps an earlier pin

	Binary  string // path of the executable to install
	Version string
	Files   fs.FS // holds SKILL.md, SCHEDULE.md and fetch.sh
}

// Installed reports what Install did.
type Installed struct {
	Dir      string // the skill folder, absolute
	Changed  bool   // false when it was already up to date
	NextStep string // what is left for the user to do
}

// Install creates or upgrades the skill. Each file is replaced atomically, so it
// is safe while the old binary runs, and a repeat finishes an interrupted install.
func Install(r Request) (Installed, error) {
	dir, err := r.skillDir()
	if err != nil {
		return Installed{}, err
	}
	if err := checkOurs(dir); err != nil {
		return Installed{}, err
	}
	files, err := r.plan(dir)
	if err != nil {
		return Installed{}, err
	}
	installed := Installed{Dir: dir}
	for _, f := range files {
		changed, err := f.writeUnder(dir)
		if err != nil {
			return Installed{}, fmt.Errorf("cannot install %s in %s: %w", f.name, dir, err)
		}
		installed.Changed = installed.Changed || changed
	}
	pinned, err := readPins(dir)
	installed.NextStep = nextStep(r.Host, dir, pinned.workspace)
	return installed, err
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
	case "decafclaw":
		// Scheduled runs may not leave the workspace, and <workspace>/skills is not trusted.
		return r.HostWorkspace, "vendor"
	case "claude":
		return r.Home, ".claude/skills"
	case "dsh":
		// dsh reads ~/.agents/skills too, but its pin would then bind the other hosts.
		if r.DSHHome != "" {
			return r.DSHHome, "skills"
		}
		return r.Home, ".dsh/skills"
	default:
		return r.Home, ".agents/skills"
	}
}

func nextStep(host, dir, workspace string) string {
	switch host {
	case "decafclaw":
		return "add " + dir + " to extra_skill_paths in the agent's config; " +
			"to run every four hours, copy its SCHEDULE.md to the agent's schedules folder as rss-ingest.md"
	case "claude":
		return "start Claude Code and run /rss-ingest"
	case "codex":
		return "let Codex's sandbox use the network, which is off by default, then ask it to use rss-ingest"
	case "openclaw":
		return "add a line to HEARTBEAT.md that tells the agent to run the rss-ingest heartbeat"
	default:
		// The workspace is named because dsh gets a pin even when none was asked for.
		return "to give dsh the feeds of " + workspace + ", run: dsh plugin --profile web add " + shellQuote(filepath.Join(dir, bundleDir))
	}
}
