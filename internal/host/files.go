package host

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"

	"github.com/rss-ingest/rss-ingest/internal/confine"
)

const (
	launcherFile     = "fetch.sh"
	binaryFile       = "bin/rss-ingest"
	scheduleFile     = "SCHEDULE.md"
	instructionsFile = "SKILL.md"

	// launcherStart is how fetch.sh begins in every release. It marks a folder as ours.
	launcherStart = "#!/bin/sh\n# Runs rss-ingest. "

	plainMode   fs.FileMode = 0o444
	programMode fs.FileMode = 0o555
)

// agentScript becomes the installed fetch.sh.
//
//go:embed agent.sh
var agentScript string

type file struct {
	name    string // slash-separated, inside the skill folder
	content []byte
	mode    fs.FileMode
}

// plan reads everything before anything is written, since the source may be the installed copy.
// fetch.sh comes first, so that an interrupted install is known to be ours, and is already confined.
// SKILL.md comes last, so that a host that sees it finds the rest in place.
func (in Installation) plan() ([]file, error) {
	binary, err := os.ReadFile(in.Binary)
	if err != nil {
		return nil, fmt.Errorf("cannot read the program to install: %w", err)
	}
	pins, pinsMode := in.Pins.Encode()
	planned := []file{
		{launcherFile, []byte(strings.Replace(agentScript, "@SKILL_DIR@", quote(in.Dir), 1)), programMode},
		{confine.PinsFile, pins, pinsMode},
		{binaryFile, binary, programMode},
	}
	if in.Host == DSH {
		planned = append(planned, bundleFiles(in.Dir, in.Version)...)
	}
	for _, name := range []string{scheduleFile, instructionsFile} {
		text, err := fs.ReadFile(in.Files, name)
		if err != nil {
			return nil, err
		}
		planned = append(planned, file{name, []byte(in.fillIn(string(text))), plainMode})
	}
	return planned, nil
}

// checkOurs accepts a folder that is missing, empty or an earlier install. The
// skill's name proves nothing, since the Python skill has the same one.
func checkOurs(dir string, planned []file) error {
	const advice = "move it away, or name a folder for this skill alone with --dir"
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot install there: %w: %s", err, advice)
	}
	if files.Exists(dir, "go.mod") {
		return fmt.Errorf("%s is a source checkout: %s", dir, advice)
	}
	if link := firstLink(dir, planned); link != "" {
		return fmt.Errorf("%s is a symbolic link, and what it leads to may not be ours: %s", link, advice)
	}
	if holdsOurLauncher(dir) {
		return nil
	}
	for _, entry := range entries {
		// The second name is left behind when the very first write is interrupted.
		if entry.Name() != ".DS_Store" && entry.Name() != "."+launcherFile+".new" {
			return fmt.Errorf("%s holds other files, such as %s: %s", dir, entry.Name(), advice)
		}
	}
	return nil
}

func holdsOurLauncher(dir string) bool {
	launcher, err := os.ReadFile(filepath.Join(dir, launcherFile))
	return err == nil && bytes.HasPrefix(launcher, []byte(launcherStart))
}

// firstLink returns a symbolic link under dir that a planned file would be written through, or "".
func firstLink(dir string, planned []file) string {
	for _, f := range planned {
		for name := f.name; name != "."; name = path.Dir(name) {
			target := filepath.Join(dir, filepath.FromSlash(name))
			info, err := os.Lstat(target)
			if err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return target
			}
		}
	}
	return ""
}
