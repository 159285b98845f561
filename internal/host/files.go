package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

const (
	launcherFile     = "fetch.sh"
	binaryFile       = "bin/rss-ingest"
	scheduleFile     = "SCHEDULE.md"
	instructionsFile = "SKILL.md"

	// launcherStart is how fetch.sh begins in every release. It marks a folder as ours.
	launcherStart = "#!/bin/sh\n# Runs rss-ingest. "

	plainMode   fs.FileMode = 0o644
	programMode fs.FileMode = 0o755
	folderMode  fs.FileMode = 0o755
)

type file struct {
	name    string // slash-separated, inside the skill folder
	content []byte
	mode    fs.FileMode
}

// plan reads everything before anything is written, since the source may be the installed copy.
// fetch.sh comes first, so that an interrupted install is known to be ours. SKILL.md comes last,
// so that a host that sees it finds the rest in place.
func (in *installation) plan() ([]file, error) {
	launcher, err := fs.ReadFile(in.Files, launcherFile)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(in.Binary)
	if err != nil {
		return nil, fmt.Errorf("cannot read the program to install: %w", err)
	}
	planned := []file{{launcherFile, launcher, programMode}, {binaryFile, binary, programMode}}
	if in.Pins != (Pins{}) {
		planned = append(planned, in.Pins.file())
	}
	if in.Host == DSH {
		planned = append(planned, bundleFiles(in.Dir, in.Version)...)
	}
	for _, name := range []string{scheduleFile, instructionsFile} {
		text, err := fs.ReadFile(in.Files, name)
		if err != nil {
			return nil, err
		}
		planned = append(planned, file{name, []byte(in.withRealPath(string(text))), plainMode})
	}
	return planned, nil
}

func (f file) writeUnder(dir string) (changed bool, err error) {
	target := filepath.Join(dir, filepath.FromSlash(f.name))
	old, err := files.ReadIfExists(target)
	if err != nil {
		return false, err
	}
	if !bytes.Equal(old, f.content) {
		err = os.MkdirAll(filepath.Dir(target), folderMode)
		if err != nil {
			return false, err
		}
		err = files.Replace(target, f.content, f.mode)
		if err != nil {
			return false, err
		}
		changed = true
	}
	info, err := os.Stat(target)
	if err != nil || info.Mode().Perm() == f.mode {
		return changed, err
	}
	return true, os.Chmod(target, f.mode)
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
	if exists(filepath.Join(dir, "go.mod")) {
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
