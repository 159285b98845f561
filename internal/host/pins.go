package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	pinFile      = "pinned.sh"
	pinHeader    = "# Written by `fetch.sh install` and read by fetch.sh. Delete it to unpin.\n"
	workspaceVar = "RSS_INGEST_WORKSPACE"
	vaultVar     = "RSS_INGEST_VAULT"
)

// Pins are the folders that an installed fetch.sh uses from any directory. Each is absolute, or "".
type Pins struct {
	Workspace string
	Vault     string
}

// settlePins fills the pins that were not given from the earlier install.
func (in *installation) settlePins() error {
	var earlier string
	if path := filepath.Join(in.Dir, pinFile); exists(path) {
		script, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		earlier = string(script)
	}
	in.Pins.Workspace = cmp.Or(in.Pins.Workspace, pinnedValue(earlier, workspaceVar))
	in.Pins.Vault = cmp.Or(in.Pins.Vault, pinnedValue(earlier, vaultVar))

	if in.Host == DSH {
		// An MCP server's working directory is wherever dsh happened to start.
		in.Pins.Workspace = cmp.Or(in.Pins.Workspace, in.Workspace)
		if in.Pins.Workspace == "" {
			return errors.New("dsh needs a workspace to pin")
		}
	}
	for _, path := range []string{in.Pins.Workspace, in.Pins.Vault} {
		if path != "" && !filepath.IsAbs(path) {
			return fmt.Errorf("cannot pin %q: the path must be absolute", path)
		}
	}
	return nil
}

// file returns pinned.sh. fetch.sh runs it, so each path stands in single quotes, where nothing has a meaning.
func (p Pins) file() file {
	content := pinHeader + pinLine(workspaceVar, p.Workspace) + pinLine(vaultVar, p.Vault)
	return file{pinFile, []byte(content), plainMode}
}

func pinPrefix(variable string) string {
	return fmt.Sprintf(`[ -n "${%s:-}" ] || export %[1]s=`, variable)
}

func pinLine(variable, path string) string {
	if path == "" {
		return ""
	}
	return pinPrefix(variable) + quote(path) + "\n"
}

// pinnedValue reads back what pinLine wrote, or "".
func pinnedValue(script, variable string) string {
	// No path holds a NUL, so it can stand in for a path's own apostrophes while we look for the quotes.
	script = strings.ReplaceAll(script, quotedApostrophe, "\x00")
	_, quoted, _ := strings.Cut(script, "\n"+pinPrefix(variable)+"'")
	value, _, _ := strings.Cut(quoted, "'")
	return strings.ReplaceAll(value, "\x00", "'")
}
