package main

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

type approveCommand struct {
	Sources []string `arg:"" optional:"" name:"host" help:"A private host or a mailbox to approve, instead of the settings."`
	DryRun  bool     `help:"Print what would be approved, and change nothing."`
}

func (*approveCommand) Help() string {
	return "An agent may be able to write config.yaml. So its script keeps the vault, the writable folders, the model, " +
		"the budget, the delivery targets and the proxy that you last approved.\n\n" +
		"Example:\n\n  bin/rss-ingest approve --dry-run\n  bin/rss-ingest approve nas.home.arpa"
}

// approvalReport is what an install now allows.
type approvalReport struct {
	Dir      string   `json:"dir"`
	Approved []string `json:"approved"`
}

func (c *approveCommand) Run(g *globals, at place, installs []*install) error {
	if len(installs) == 0 {
		return skill.Usagef("no skill is installed for %s; run the bin/rss-ingest of the installed one", at.workspace)
	}
	if g.Vault != "" {
		return skill.Usagef("to pin another vault, give --vault to install")
	}
	var reports []approvalReport
	for _, in := range installs {
		edit, lines, err := c.plan(at, in)
		if err != nil {
			return err
		}
		if !c.DryRun {
			if err := confine.EditPins(in.dir, edit); err != nil {
				return err
			}
		}
		reports = append(reports, approvalReport{Dir: in.dir, Approved: lines})
	}
	if g.JSON {
		return json.NewEncoder(os.Stdout).Encode(reports)
	}
	_, err := fmt.Print(c.text(reports))
	return err
}

// plan returns the change to an install's pins, and a line for each thing that it approves.
func (c *approveCommand) plan(at place, in *install) (edit func(*confine.Pins), lines []string, err error) {
	for _, typed := range c.Sources {
		source := sourceTyped(typed)
		if source == "" {
			return nil, nil, skill.Usagef("%q is not a host or an address", typed)
		}
		lines = append(lines, source)
	}
	if len(lines) > 0 {
		return func(pins *confine.Pins) { pins.AddSources(lines...) }, lines, nil
	}

	approval, err := at.approval(in.pins.GivenVault)
	if err != nil {
		return nil, nil, err
	}
	described := append([]string{"vault " + approval.Vault}, approval.Describe()...)
	return func(pins *confine.Pins) { pins.Approved = approval }, described, nil
}

func (c *approveCommand) text(reports []approvalReport) string {
	verb := "approved"
	if c.DryRun {
		verb = "would approve"
	}
	var text strings.Builder
	for _, report := range reports {
		fmt.Fprintf(&text, "%s for %s:\n", verb, report.Dir)
		for _, line := range report.Approved {
			fmt.Fprintf(&text, "  %s\n", prose.Clean(line))
		}
	}
	return text.String()
}

// sourceTyped takes a host as a refusal prints it, or any address.
func sourceTyped(typed string) string {
	if strings.Contains(typed, "://") {
		return confine.SourceOf(typed)
	}
	address, _ := netip.ParseAddr(typed) // a name gives the zero address
	if address.Is6() {
		typed = "[" + typed + "]"
	}
	return confine.SourceOf("http://" + typed)
}

// approval returns what the agent would have if the settings and this environment were approved.
func (p place) approval(givenVault string) (confine.Approval, error) {
	settings, err := p.settings(givenVault)
	if err != nil {
		return confine.Approval{}, err
	}
	return confine.Approve(settings, p.stateDir, confine.Network(os.Environ()))
}
