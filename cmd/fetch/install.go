package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/host"
)

type installCommand struct {
	Host string `arg:"" enum:"${hosts}" help:"One of ${hosts}."`
	Dir  string `placeholder:"DIR" help:"The skill's folder (default: where the host looks)."`
}

func (*installCommand) Help() string {
	return "--workspace and --vault are pinned, so that the skill finds them from any directory. " +
		"The host's own settings are not changed: the steps that remain are printed.\n\n" +
		example("install claude --workspace ~/feeds --vault ~/notes")
}

func (c *installCommand) Run(g *globals) error {
	request, err := c.request(g)
	if err != nil {
		return err
	}
	installed, err := host.Install(request)
	if err != nil {
		return err
	}
	report := newInstallReport(installed)
	if g.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	_, err = fmt.Print(report.text())
	return err
}

func (c *installCommand) request(g *globals) (host.Request, error) {
	at, err := locate(g.Workspace)
	if err != nil {
		return host.Request{}, err
	}
	binary, err := os.Executable()
	if err != nil {
		return host.Request{}, err
	}
	home, _ := os.UserHomeDir() // Install says so if it needs one
	request := host.Request{
		Host:      c.Host,
		Dir:       absolute(c.Dir, ""),
		Home:      home,
		DSHHome:   os.Getenv("DSH_HOME"),
		Workspace: at.workspace,
		Pins:      host.Pins{Workspace: absolute(g.Workspace, ""), Vault: absolute(g.Vault, "")},
		VaultOf:   vaultOf,
		Binary:    binary,
		Version:   version,
		Files:     rssingest.SkillFiles,
	}
	if c.Host == host.Decafclaw && !at.named && !host.IsDecafclawWorkspace(at.workspace) {
		// decafclaw will name its workspace at each run, and nothing says that it is this folder.
		request.Workspace = ""
	}
	return request, nil
}

// vaultOf returns "" where the workspace's settings are broken, since installing must work there too.
func vaultOf(workspace string) string {
	at, err := locate(workspace)
	if err != nil {
		return ""
	}
	settings, err := loadSettings(at)
	if err != nil {
		return ""
	}
	err = at.settleVault(&settings)
	if err != nil {
		return ""
	}
	return settings.Vault
}

type installReport struct {
	Result    string      `json:"result"`
	Dir       string      `json:"dir"`
	Workspace string      `json:"workspace,omitempty"`
	Vault     string      `json:"vault,omitempty"`
	Steps     []host.Step `json:"steps"`
	Next      string      `json:"next"` // the steps as text
}

func newInstallReport(installed host.Installed) installReport {
	report := installReport{
		Result:    "installed",
		Dir:       installed.Dir,
		Workspace: installed.Workspace,
		Vault:     installed.Vault,
		Steps:     installed.Steps,
	}
	if !installed.Changed {
		report.Result = "already up to date"
	}
	var lines []string
	for _, step := range installed.Steps {
		lines = append(lines, step.Text)
		if step.Command != "" {
			lines = append(lines, "  "+step.Command)
		}
	}
	report.Next = strings.Join(lines, "\n")
	return report
}

func (r installReport) text() string {
	text := r.Result + ": " + r.Dir + "\n"
	text += "workspace: " + cmp.Or(r.Workspace, "the host's own; --workspace pins another") + "\n"
	if r.Vault != "" {
		text += "vault: " + r.Vault + "\n"
	}
	return text + "\nNext:\n" + r.Next + "\n"
}
