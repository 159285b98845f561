package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// installsFile names the skill folders that use a workspace, so that the owner's commands find their pins
// from any copy of the program. The agent may write it, and gains nothing: it only says where to look.
const installsFile = "installs.txt"

// NoteInstall adds a skill's folder to those that use a workspace.
func NoteInstall(stateDir, dir string) error {
	dirs := NotedInstalls(stateDir)
	if slices.Contains(dirs, dir) {
		return nil
	}
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(stateDir, installsFile)
	// A link that the agent left under this name must not be written through.
	_ = os.Remove(path)
	return files.Replace(path, []byte(strings.Join(append(dirs, dir), "\n")+"\n"), files.Private)
}

// NotedInstalls returns the skill folders that were installed for a workspace and still have pins.
func NotedInstalls(stateDir string) []string {
	text, _ := os.ReadFile(filepath.Join(stateDir, installsFile)) // most workspaces have none
	var dirs []string
	for dir := range strings.SplitSeq(string(text), "\n") {
		info, err := os.Lstat(filepath.Join(dir, PinsFile))
		if err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
