package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

const (
	launcherFile = "fetch.sh"
	binaryFile   = "bin/rss-ingest"

	plainMode   fs.FileMode = 0o644
	programMode fs.FileMode = 0o755
)

type file struct {
	name    string // slash-separated, inside the skill folder
	content []byte
	mode    fs.FileMode
}

// plan reads everything before anything is written, since the source may be the
// installed copy. SKILL.md comes last: a host that sees it finds the rest in place.
func (r Request) plan(dir string) ([]file, error) {
	binary, err := os.ReadFile(r.Binary)
	if err != nil {
		return nil, fmt.Errorf("cannot read the program to install: %w", err)
	}
	var launcher, schedule, instructions file
	if err := errors.Join(
		launcher.load(r.Files, launcherFile, programMode),
		schedule.load(r.Files, "SCHEDULE.md", plainMode),
		instructions.load(r.Files, "SKILL.md", plainMode),
	); err != nil {
		return nil, err
	}
	pinned, err := r.pinFiles(dir)
	if err != nil {
		return nil, err
	}
	files := append([]file{{binaryFile, binary, programMode}, launcher}, pinned...)
	if r.Host == "dsh" {
		files = append(files, bundleFiles(dir, r.Version)...)
	}
	return append(files, schedule, instructions), nil
}

func (f *file) load(from fs.FS, name string, mode fs.FileMode) error {
	content, err := fs.ReadFile(from, name)
	*f = file{name, content, mode}
	return err
}

func (f file) writeUnder(dir string) (changed bool, err error) {
	path := filepath.Join(dir, filepath.FromSlash(f.name))
	if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, f.content) {
		if err := os.MkdirAll(filepath.Dir(path), programMode); err != nil {
			return false, err
		}
		if err := atomic.WriteFile(path, bytes.NewReader(f.content)); err != nil {
			return false, err
		}
		changed = true
	}
	info, err := os.Stat(path)
	if err != nil || info.Mode().Perm() == f.mode {
		return changed, err
	}
	return true, os.Chmod(path, f.mode)
}

// checkOurs accepts a folder that is missing, empty or an earlier install. The
// skill's name proves nothing, since the Python skill has the same one.
func checkOurs(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot install in %s: %w", dir, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return fmt.Errorf("%s is a source checkout: move it away, or choose another folder with --dir", dir)
	}
	if launcher, err := os.ReadFile(filepath.Join(dir, launcherFile)); err == nil && bytes.Contains(launcher, []byte(binaryFile)) {
		return nil
	}
	for _, entry := range entries {
		if !precedesLauncher(entry.Name()) {
			return fmt.Errorf("%s holds other files, such as %s: move it away, or name a folder for this skill alone with --dir", dir, entry.Name())
		}
	}
	return nil
}

// precedesLauncher reports whether an install cut short before fetch.sh was in
// place can leave this name behind: bin, or the launcher's temporary file.
func precedesLauncher(name string) bool {
	random, temporary := strings.CutPrefix(name, launcherFile)
	return name == "bin" || name == ".DS_Store" || temporary && random != "" && strings.Trim(random, "0123456789") == ""
}
