package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// place is where a run's files are.
type place struct {
	workspace string
	stateDir  string
	named     bool // by a flag or the environment
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// absolute expands a leading ~ and resolves a relative path against base, or the current directory.
func absolute(path, base string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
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
	named := cmp.Or(flag, os.Getenv("RSS_INGEST_WORKSPACE"))
	nested := filepath.Join("data", "decafclaw", "workspace")
	if fromHost := os.Getenv("DECAFCLAW_WORKSPACE"); named == "" && fromHost != "" {
		named = fromHost
		// decafclaw runs commands in the workspace, yet gives its path relative to decafclaw's own folder.
		if !filepath.IsAbs(fromHost) && !exists(fromHost, "vault") {
			named = "."
			nested = fromHost
		}
	}
	if _, err := os.Getwd(); err != nil && !filepath.IsAbs(named) {
		return place{}, err
	}
	workspace := absolute(cmp.Or(named, "."), "")
	inOwnFolder := exists("SKILL.md") && exists("fetch.sh")
	if named == "" && inOwnFolder {
		workspace = filepath.Join(workspace, "workspace")
	}
	return place{workspace: workspace, stateDir: findStateDir(workspace, nested), named: named != ""}, nil
}

// findStateDir keeps using the folder that the Python skill nested by taking that relative path literally.
func findStateDir(workspace, nested string) string {
	candidates := []string{
		filepath.Join(workspace, "skill-state", "rss-ingest"),
		filepath.Join(workspace, nested, "skill-state", "rss-ingest"),
	}
	for _, sign := range []string{"state.json", "feeds.txt"} {
		for _, dir := range candidates {
			if exists(dir, sign) && exists(dir, "feeds.txt") {
				return dir
			}
		}
	}
	return candidates[0]
}

// cacheDir avoids making a workspace for a summarize that needs none.
func (p place) cacheDir() string {
	if p.named || exists(p.stateDir) {
		return filepath.Join(p.stateDir, "cache")
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "rss-ingest")
	}
	return ""
}
