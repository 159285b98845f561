package host

import (
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/files"
)

// oldPinsFile is where earlier releases kept the workspace and the vault, as lines of shell.
const oldPinsFile = "pinned.sh"

// EarlierPins returns the pins of the install in a folder, or nil if there is no install.
// Those of an earlier release have no approval, and perhaps no workspace.
func EarlierPins(dir string) (*confine.Pins, error) {
	if !holdsOurLauncher(dir) {
		return nil, nil
	}
	pins, err := confine.ReadPins(dir)
	if err != nil {
		return nil, err
	}
	if pins != nil {
		return pins, nil
	}
	script, err := files.ReadIfExists(filepath.Join(dir, oldPinsFile))
	if err != nil {
		return nil, err
	}
	return &confine.Pins{
		Workspace:  exportedValue(string(script), "RSS_INGEST_WORKSPACE"),
		GivenVault: exportedValue(string(script), "RSS_INGEST_VAULT"),
	}, nil
}

// exportedValue returns the quoted path that pinned.sh gives a variable, or "".
func exportedValue(script, variable string) string {
	// No path holds a NUL, so it can stand in for a path's own apostrophes while we look for the quotes.
	script = strings.ReplaceAll(script, quotedApostrophe, "\x00")
	_, quoted, _ := strings.Cut(script, `:-}" ] || export `+variable+"='")
	value, _, _ := strings.Cut(quoted, "'")
	return strings.ReplaceAll(value, "\x00", "'")
}
