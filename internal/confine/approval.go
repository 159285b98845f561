package confine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// Approval is the part of the settings, the environment and the workspace that could widen what the agent may do.
type Approval struct {
	Vault       string            `json:"vault"`
	AgentFolder string            `json:"vault_agent_folder,omitempty"`
	Writable    []string          `json:"vault_writable,omitempty"`
	TokenBudget int               `json:"token_budget"`
	Grants      []Grant           `json:"grants"`
	Links       []string          `json:"links,omitempty"`
	Network     map[string]string `json:"network,omitempty"` // by the name of the variable
}

// Grant is a setting that the agent's script either has as the owner approved it, or goes without.
type Grant struct {
	Text string `json:"text"` // safe to print
	Sum  string `json:"sum"`  // of the whole value, which may be a secret
}

func newGrant(text string, value ...string) Grant {
	return Grant{Text: text, Sum: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", value)))}
}

// Approve returns the approval under which the agent has all that these settings and variables say.
func Approve(settings config.Settings, stateDir string, network map[string]string) (Approval, error) {
	approval := Approval{
		Vault:       settings.Vault,
		AgentFolder: settings.VaultAgentFolder,
		Writable:    settings.VaultWritable,
		TokenBudget: settings.Model.TokenBudget,
		Network:     network,
	}
	keepGranted(&settings, func(grant Grant) bool {
		approval.Grants = append(approval.Grants, grant)
		return true
	})
	var err error
	approval.Links, err = approval.findLinks(stateDir)
	return approval, err
}

// Restrict cuts the settings down to what was approved, and describes each thing that it withheld.
func (a Approval) Restrict(settings *config.Settings) (withheld []string) {
	if settings.Vault != a.Vault {
		withheld = append(withheld, "vault "+settings.Vault)
		settings.Vault = a.Vault
	}
	if settings.VaultAgentFolder != a.AgentFolder {
		withheld = append(withheld, describeAgentFolder(settings.VaultAgentFolder))
		settings.VaultAgentFolder = a.AgentFolder
	}
	var writable []string
	for _, folder := range settings.VaultWritable {
		if slices.Contains(a.Writable, folder) {
			writable = append(writable, folder)
		} else {
			withheld = append(withheld, describeWritable(folder))
		}
	}
	settings.VaultWritable = writable
	if isLargerBudget(settings.Model.TokenBudget, a.TokenBudget) {
		withheld = append(withheld, describeBudget(settings.Model.TokenBudget))
		settings.Model.TokenBudget = a.TokenBudget
	}
	keepGranted(settings, func(grant Grant) bool {
		isApproved := slices.Contains(a.Grants, grant)
		if !isApproved {
			withheld = append(withheld, grant.Text)
		}
		return isApproved
	})
	return withheld
}

// MoveVault approves another vault, with the links that lead to it.
func (a *Approval) MoveVault(vault string) {
	if vault == a.Vault {
		return
	}
	a.Vault = vault
	finder := newLinkFinder()
	finder.along(vault)
	for _, link := range finder.links {
		a.Links = sets.AppendNew(a.Links, link)
	}
}

// Describe returns a line for each thing that is approved, but for the vault. It holds no secret.
func (a Approval) Describe() []string {
	lines := []string{describeAgentFolder(a.AgentFolder)}
	for _, folder := range a.Writable {
		lines = append(lines, describeWritable(folder))
	}
	lines = append(lines, describeBudget(a.TokenBudget))
	for _, grant := range a.Grants {
		lines = append(lines, grant.Text)
	}
	lines = append(lines, a.Links...)
	for _, name := range slices.Sorted(maps.Keys(a.Network)) {
		lines = append(lines, describeVariable(name, a.Network[name]))
	}
	return lines
}

// keepGranted takes out of the settings each grant that keep refuses.
func keepGranted(settings *config.Settings, keep func(Grant) bool) {
	// The model is turned off whole. With only its address taken out, its key would go to another server.
	model := &settings.Model
	if model.Enabled && !keep(newGrant(describeModel(*model), model.Name, model.BaseURL)) {
		model.Enabled = false
	}

	deliver := &settings.Deliver
	if deliver.Webhook != "" && !keep(newGrant("deliver.webhook at "+link.HostOf(deliver.Webhook), deliver.Webhook)) {
		deliver.Webhook = ""
	}
	if deliver.DSH != "" && !keep(newGrant("deliver.dsh at "+link.HostOf(deliver.DSH), deliver.DSH)) {
		deliver.DSH = ""
	}
	if deliver.To == "agents" && deliver.Webhook == "" && deliver.DSH == "" {
		deliver.To = "file"
	}

	// What only looks like a secret in a public feed's address is printed.
	settings.PerFeed = slices.Clone(settings.PerFeed)
	for i, entry := range settings.PerFeed {
		if entry.Public {
			shown := secret.In(entry.Feed, false).Masked()
			settings.PerFeed[i].Public = keep(newGrant("public feed "+shown, entry.Feed))
		}
	}
}

// isLargerBudget knows that 0 is no limit.
func isLargerBudget(budget, limit int) bool {
	if limit == 0 {
		return false
	}
	return budget == 0 || budget > limit
}

func describeBudget(tokens int) string { return fmt.Sprintf("model.token_budget %d", tokens) }

func describeAgentFolder(folder string) string {
	return "vault_agent_folder " + cmp.Or(folder, "agent")
}

func describeWritable(folder string) string { return "vault_writable " + folder }

func describeModel(model config.Model) string {
	text := "model " + cmp.Or(model.Name, "default")
	if model.BaseURL != "" {
		text += " at " + link.HostOf(model.BaseURL)
	}
	return text
}
