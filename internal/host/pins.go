package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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

type pins struct{ workspace, vault string }

func readPins(dir string) (pins, error) {
	script, err := os.ReadFile(filepath.Join(dir, pinFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return pins{}, err
	}
	return pins{pinnedValue(string(script), workspaceVar), pinnedValue(string(script), vaultVar)}, nil
}

// pinFiles returns the new pinned.sh, or nothing when the pins stay as they are.
func (r Request) pinFiles(dir string) ([]file, error) {
	old, err := readPins(dir)
	if err != nil {
		return nil, err
	}
	next := pins{cmp.Or(r.PinWorkspace, old.workspace), cmp.Or(r.PinVault, old.vault)}
	if r.Host == "dsh" && next.workspace == "" {
		// An MCP server's working directory is wherever dsh happened to start.
		if next.workspace = r.HostWorkspace; next.workspace == "" {
			return nil, errors.New("dsh needs a workspace to pin")
		}
	}
	if next == old {
		return nil, nil
	}
	for _, path := range []string{next.workspace, next.vault} {
		if path != "" && !filepath.IsAbs(path) {
			return nil, fmt.Errorf("cannot pin %q: the path must be absolute", path)
		}
	}
	content := pinHeader + pinLine(workspaceVar, next.workspace) + pinLine(vaultVar, next.vault)
	return []file{{pinFile, []byte(content), plainMode}}, nil
}

func pinPrefix(variable string) string {
	return fmt.Sprintf(`[ -n "${%s:-}" ] || export %[1]s=`, variable)
}

func pinLine(variable, path string) string {
	if path == "" {
		return ""
	}
	return pinPrefix(variable) + shellQuote(path) + "\n"
}

// quotedApostrophe closes the quotes, adds an escaped apostrophe and opens them again.
const quotedApostrophe = `'\''`

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", quotedApostrophe) + "'"
}

// pinnedValue reads back what pinLine wrote, or "".
func pinnedValue(script, variable string) string {
	_, quoted, _ := strings.Cut(script, pinPrefix(variable)+"'")
	// No path holds a NUL, so it can stand in while we look for the closing quote.
	value, _, _ := strings.Cut(strings.ReplaceAll(quoted, quotedApostrophe, "\x00"), "'")
	return strings.ReplaceAll(value, "\x00", "'")
}
