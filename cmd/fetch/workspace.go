package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/skill"
)

// place is where a run's files are.
type place struct {
	workspace   string
	stateDir    string
	named       bool // by a flag or the environment
	inDecafclaw bool // decafclaw started this run, and the workspace is its own
}

func sameFolder(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// absolute expands a leading ~ and resolves a relative path against base, or the current directory.
// An empty path stays empty.
func absolute(path, base string) string {
	if path == "" {
		return ""
	}
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	resolved, _ := filepath.Abs(path) // it fails only with no current directory, which locate reports
	return resolved
}

// locate finds the workspace: the one that a flag or a variable names, else the current directory.
func locate(flag string) (place, error) {
	fromHost := os.Getenv("DECAFCLAW_WORKSPACE")
	nested := filepath.Join("data", "decafclaw", "workspace")
	// decafclaw runs commands in the workspace, yet gives its path relative to decafclaw's own folder.
	if fromHost != "" && !filepath.IsAbs(fromHost) && !files.Exists(fromHost, "vault") {
		nested = fromHost
		fromHost = "."
	}

	named := cmp.Or(flag, os.Getenv(workspaceVariable), fromHost)
	_, err := os.Getwd()
	if err != nil && !filepath.IsAbs(named) {
		return place{}, err
	}
	workspace := absolute(cmp.Or(named, "."), "")
	inOwnFolder := files.Exists("SKILL.md") && files.Exists("fetch.sh")
	if named == "" && inOwnFolder {
		workspace = filepath.Join(workspace, "workspace")
	}
	return place{
		workspace:   workspace,
		stateDir:    findStateDir(workspace, nested),
		named:       named != "",
		inDecafclaw: fromHost != "" && sameFolder(workspace, absolute(fromHost, "")),
	}, nil
}

// findStateDir keeps using the folder that the Python skill nested by taking that relative path literally.
func findStateDir(workspace, nested string) string {
	candidates := []string{
		filepath.Join(workspace, "skill-state", "rss-ingest"),
		filepath.Join(workspace, nested, "skill-state", "rss-ingest"),
	}
	for _, sign := range []string{"state.json", "feeds.txt"} {
		for _, dir := range candidates {
			if files.Exists(dir, sign) && files.Exists(dir, "feeds.txt") {
				return dir
			}
		}
	}
	return candidates[0]
}

// settings returns the settings of a workspace. A vault that is given outranks theirs.
func (p place) settings(givenVault string) (config.Settings, error) {
	settings, err := loadSettings(p)
	if err != nil {
		return settings, err
	}
	settings.Vault = cmp.Or(givenVault, settings.Vault)
	err = p.settleVault(&settings)
	return settings, err
}

// loadSettings lays config.yaml and then the environment over the defaults.
func loadSettings(at place) (config.Settings, error) {
	settings := config.Defaults()
	path := filepath.Join(at.stateDir, "config.yaml")
	data, err := readInput(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return settings, err
	}
	if misnamed := filepath.Join(at.stateDir, "config.yml"); missing && files.Exists(misnamed) {
		return settings, skill.Usagef("%s is not read; rename it to config.yaml", misnamed)
	}
	if err := settings.ApplyFile(data); err != nil {
		return settings, skill.Usagef("%s: %w", path, err)
	}

	// In the file a relative vault is in the workspace. In a variable it is in the current directory.
	settings.Vault = absolute(settings.Vault, at.workspace)
	if err := settings.ApplyVariables(os.Getenv); err != nil {
		return settings, skill.Usagef("%w", err)
	}
	settings.Vault = absolute(settings.Vault, "")
	return settings, nil
}

// settleVault fills in what our own settings leave open about the vault. In a workspace of
// decafclaw's it follows decafclaw, so that the skill and its host do not each keep a vault.
func (p place) settleVault(settings *config.Settings) error {
	lookUp := os.Getenv
	if !p.inDecafclaw {
		// The names of decafclaw's variables are general enough to mean something else here.
		lookUp = func(string) string { return "" }
	}
	theirs, err := host.ReadDecafclawVault(p.workspace, lookUp)
	if err != nil && p.inDecafclaw {
		return err
	}
	// Outside decafclaw, a config.json that cannot be read is taken to be another program's.
	settings.Vault = cmp.Or(settings.Vault, theirs.Dir, filepath.Join(p.workspace, "vault"))
	if sameFolder(settings.Vault, theirs.Dir) {
		settings.VaultAgentFolder = cmp.Or(settings.VaultAgentFolder, theirs.AgentFolder)
		settings.VaultWritable = append(settings.VaultWritable, theirs.Writable...)
	}
	return nil
}

// cacheDir avoids making a workspace for a summarize that needs none.
func (p place) cacheDir() string {
	if p.named || files.Exists(p.stateDir) {
		return filepath.Join(p.stateDir, "cache")
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "rss-ingest")
}
