package main

import (
	"net/netip"
	"os"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

type approveCommand struct {
	Sources []string `arg:"" optional:"" name:"host" help:"Approve this private host or mailbox, not the settings."`
	DryRun  bool     `help:"Print what would be approved, and change nothing."`
}

func (*approveCommand) Help() string {
	return "An agent may be able to write config.yaml. So its script keeps the vault, the writable folders, " +
		"the model, the budget, the delivery targets and the proxy that you last approved.\n\n" +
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
	verb := "approved"
	if c.DryRun {
		verb = "would approve"
	}
	var reports []approvalReport
	text := ""
	for _, in := range installs {
		lines, err := c.approve(at, in)
		if err != nil {
			return err
		}
		reports = append(reports, approvalReport{Dir: in.dir, Approved: lines})
		text += verb + " for " + in.dir + ":\n"
		for _, line := range lines {
			text += "  " + prose.Clean(line) + "\n"
		}
	}
	return g.printer(0).Print(text, reports)
}

// approve changes an install's pins, unless this is a dry run, and returns a line for each thing that it approves.
func (c *approveCommand) approve(at place, in *install) (lines []string, err error) {
	for _, typed := range c.Sources {
		source := sourceTyped(typed)
		if source == "" {
			return nil, skill.Usagef("%q is not a host or an address", typed)
		}
		lines = append(lines, source)
	}
	edit := func(pins *confine.Pins) { pins.AddSources(lines...) }
	if len(c.Sources) == 0 {
		approval, err := at.approval(in.pins.GivenVault)
		if err != nil {
			return nil, err
		}
		lines = append([]string{"vault " + approval.Vault}, approval.Describe()...)
		edit = func(pins *confine.Pins) { pins.Approved = approval }
	}
	if c.DryRun {
		return lines, nil
	}
	return lines, confine.EditPins(in.dir, edit)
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
