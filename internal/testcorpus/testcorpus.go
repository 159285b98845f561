// Package testcorpus lets tests find real feeds and labelled data, which are not part of the project.
package testcorpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Variable names the folder that holds the data. Give it an absolute path, as each package is tested in its own folder.
const Variable = "RSS_INGEST_CORPUS"

// Path returns the path of a file or folder of the corpus. It skips the test if no corpus is named.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv(Variable)
	if dir == "" {
		t.Skipf("%s is not set", Variable)
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s: %v", Variable, err)
	}
	return path
}
