package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/skill"
)

type installCommand struct {
	Host string `arg:"" enum:"${hosts}" help:"One of ${hosts}."`
	Dir  string `placeholder:"DIR" help:"The skill's folder (default: where the host looks)."`
}

func (*installCommand) Help() string {
	return "The installed fetch.sh is the agent's, and is confined to one workspace and one vault. " +
		"The installed bin/rss-ingest is yours. " +
		"The host's own settings are not changed: the steps that remain are printed.\n\n" +
		example("install claude --workspace ~/feeds --vault ~/notes")
}

func (c *installCommand) Run(g *globals) error {
	dir, err := c.skillDir()
	if err != nil {
		return err
	}
	earlier, err := earlierPins(dir)
	if err != nil {
		return err
	}
	at, err := c.workspace(g, earlier)
	if err != nil {
		return err
	}
	pins, err := newPins(at, absolute(g.Vault, ""), earlier)
	if err != nil {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}

	installation := host.Installation{
		Host: c.Host, Dir: dir, Pins: pins, Binary: binary, Version: version, Files: rssingest.SkillFiles,
	}
	changed, err := installation.Install()
	if err != nil {
		return err
	}
	if err := confine.NoteInstall(at.stateDir, dir); err != nil {
		warn(fmt.Sprintf("subscribe to private hosts with %s only: %v", host.OwnersCommand(dir), err))
	}
	steps := append(approvalSteps(at, &install{dir: dir, pins: &pins}), installation.Steps()...)
	return printInstalled(g, installation, changed, steps)
}

func (c *installCommand) skillDir() (string, error) {
	if c.Dir != "" {
		return absolute(c.Dir, ""), nil
	}
	home, _ := os.UserHomeDir() // UsualDir says so if it needs one
	return host.UsualDir(c.Host, home, os.Getenv("DSH_HOME"))
}

// earlierPins returns the pins of the install that is replaced or, for a new one, of the install that makes it.
func earlierPins(dir string) (*confine.Pins, error) {
	pins, err := host.EarlierPins(dir)
	if err != nil {
		return nil, err
	}
	if pins != nil {
		return pins, nil
	}
	own, err := ownInstall()
	if own == nil {
		return nil, err
	}
	return own.pins, nil
}

// workspace returns the one to pin. Were none pinned, the agent could choose one by changing directory.
func (c *installCommand) workspace(g *globals, earlier *confine.Pins) (place, error) {
	if g.Workspace == "" && earlier != nil && earlier.Workspace != "" {
		return locate(earlier.Workspace)
	}
	at, err := locate(g.Workspace)
	if err != nil {
		return place{}, err
	}
	if at.named {
		return at, nil
	}
	home, _ := os.UserHomeDir() // UsualWorkspace says so if it needs one
	usual, err := host.UsualWorkspace(c.Host, home, at.workspace)
	if err != nil {
		return place{}, skill.Usagef("%w", err)
	}
	at, err = locate(usual)
	if err != nil {
		return place{}, err
	}
	if earlier != nil && !files.Exists(at.stateDir, "feeds.txt") {
		return place{}, skill.Usagef("the earlier install had no pinned workspace, and %s has no feeds: "+
			"name the agent's workspace with --workspace", at.workspace)
	}
	return at, nil
}

// newPins approves a workspace as it is, the first time. After that the agent may have
// changed it, so an upgrade keeps the earlier approval, and adds only what its own command line says.
func newPins(at place, vaultFlag string, earlier *confine.Pins) (confine.Pins, error) {
	earlier = cmp.Or(earlier, &confine.Pins{})
	givenVault := cmp.Or(vaultFlag, absolute(os.Getenv(vaultVariable), ""))
	if vaultFlag == "" && earlier.GivenVault != "" {
		givenVault = earlier.GivenVault
	}

	isApproved := earlier.Approved.Vault != "" && sameFolder(earlier.Workspace, at.workspace)
	if isApproved {
		pins := *earlier
		pins.GivenVault = givenVault
		if givenVault != "" {
			pins.Approved.MoveVault(givenVault)
		}
		if network := confine.Network(os.Environ()); len(network) > 0 {
			pins.Approved.Network = network
		}
		return pins, nil
	}

	approval, err := at.approval(givenVault)
	pins := confine.Pins{Workspace: at.workspace, GivenVault: givenVault, Approved: approval}
	pins.AddSources(subscribedSources(at)...)
	return pins, err
}

// approvalSteps tells of what the workspace has gained since the owner last approved it.
func approvalSteps(at place, in *install) []host.Step {
	settings, err := at.settings(in.pins.GivenVault)
	if err != nil {
		return nil // every other command reports this
	}
	links, _ := in.pins.Approved.NewLinks(at.stateDir)
	withheld := append(in.pins.Approved.Restrict(&settings), links...)
	if len(withheld) == 0 {
		return nil
	}
	return []host.Step{{
		Text:    "If you made these changes yourself, approve them: " + prose.Clean(strings.Join(withheld, ", ")) + ".",
		Command: in.approveCommand(),
	}}
}

type installReport struct {
	Result    string      `json:"result"`
	Dir       string      `json:"dir"`
	Workspace string      `json:"workspace"`
	Vault     string      `json:"vault"`
	Approved  []string    `json:"approved"`
	Steps     []host.Step `json:"steps"`
	Next      string      `json:"next"` // the steps as text
}

func printInstalled(g *globals, installation host.Installation, changed bool, steps []host.Step) error {
	report := installReport{
		Result:    "installed",
		Dir:       installation.Dir,
		Workspace: installation.Pins.Workspace,
		Vault:     installation.Pins.Approved.Vault,
		Approved:  installation.Pins.Approved.Describe(),
		Steps:     steps,
	}
	if !changed {
		report.Result = "already up to date"
	}
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.Text)
		if step.Command != "" {
			lines = append(lines, "  "+step.Command)
		}
	}
	report.Next = strings.Join(lines, "\n")
	text := fmt.Sprintf("%s: %s\nworkspace: %s\nvault: %s\napproved: %s\nyour own command: %s\n\nNext:\n%s\n",
		report.Result, report.Dir, report.Workspace, report.Vault, prose.Clean(strings.Join(report.Approved, ", ")),
		host.OwnersCommand(report.Dir), report.Next)
	return g.printer(0).Print(text, report)
}
