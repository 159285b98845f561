package main

import (
	"encoding/json"
	"fmt"
	"os"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/host"
)

type installCommand struct {
	Host string `arg:"" enum:"${hosts}" help:"One of ${hosts}."`
	Dir  string `placeholder:"DIR" help:"The skill's folder (default: where the host looks)."`
}

func (*installCommand) Help() string {
	return "--workspace and --vault are pinned, so that the skill finds them from any directory.\n\n" +
		example("install claude --workspace ~/feeds --vault ~/notes")
}

func (c *installCommand) Run(g *globals) error {
	at, err := locate(g.Workspace)
	if err != nil {
		return err
	}
	request := host.Request{Host: c.Host, DSHHome: os.Getenv("DSH_HOME"), HostWorkspace: at.workspace, Version: version, Files: rssingest.SkillFiles}
	for path, flag := range map[*string]string{&request.Dir: c.Dir, &request.PinWorkspace: g.Workspace, &request.PinVault: g.Vault} {
		if flag != "" {
			*path = absolute(flag, "")
		}
	}
	request.Home, _ = os.UserHomeDir() // Install says so if it needs one
	if request.Binary, err = os.Executable(); err != nil {
		return err
	}
	installed, err := host.Install(request)
	if err != nil {
		return err
	}
	result := "installed"
	if !installed.Changed {
		result = "already up to date"
	}
	if g.JSON {
		return json.NewEncoder(os.Stdout).Encode(map[string]string{"result": result, "dir": installed.Dir, "next": installed.NextStep})
	}
	_, err = fmt.Printf("%s: %s\nNext: %s\n", result, installed.Dir, installed.NextStep)
	return err
}
