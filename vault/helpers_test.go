package vault

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type fileSet = map[string]string

const (
	postLine  = "- 2027-01-01 — [Item title](https://example.com/post)\n"
	postEntry = "  - url: https://example.com/post\n    date: 2027-01-01\n    added_by: rss-ingest\n"
	postFront = "---\nsources:\n" + postEntry + "---\n"
	postBlock = "\n## Sources\n\n" + postLine
)

var post = []Source{{URL: "https://example.com/post", Title: "Item title", Date: "2027-01-01"}}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newVault(t testing.TB, content fileSet) Vault {
	t.Helper()
	v := Vault{Dir: t.TempDir(), StateDir: t.TempDir()}
	for name, text := range content {
		put(t, v, name, text)
	}
	return v
}

func put(t testing.TB, v Vault, name, text string) {
	t.Helper()
	file := filepath.Join(v.Dir, name)
	must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(t, os.WriteFile(file, []byte(text), 0o644))
}

func symlink(t *testing.T, v Vault, name, target string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(v.Dir, name)), 0o755))
	if err := os.Symlink(target, filepath.Join(v.Dir, name)); err != nil {
		t.Skip("no symlinks here:", err)
	}
}

// contents returns every regular file of the vault, hidden ones too.
func contents(t testing.TB, v Vault) fileSet {
	t.Helper()
	found := fileSet{}
	must(t, fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.Type().IsRegular() || name == lockFile {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(v.Dir, name))
		found[name] = string(data)
		return err
	}))
	return found
}

func record(t testing.TB, v Vault, entries ...Entry) []Result {
	t.Helper()
	results, err := v.Record(t.Context(), entries, false)
	must(t, err)
	return results
}

func undo(t testing.TB, v Vault, id string) Report {
	t.Helper()
	report, err := v.Undo(t.Context(), id, false)
	must(t, err)
	return report
}

// wantEdit records entry on a page twice, expects the same text after both, and the old one after an undo.
func wantEdit(t *testing.T, before string, entry Entry, after string) Result {
	t.Helper()
	v := newVault(t, fileSet{"agent/P.md": before})
	entry.Page = "P"
	result := record(t, v, entry)[0]
	equal(t, contents(t, v), fileSet{"agent/P.md": after})
	again := record(t, v, entry)[0]
	equal(t, []any{again.Action, again.Added}, []any{Unchanged, 0})
	if result.Action != Unchanged {
		undo(t, v, "")
		equal(t, contents(t, v), fileSet{"agent/P.md": before})
	}
	return result
}

// wantRefusal expects an error that holds all the phrases, and no file changed.
func wantRefusal(t *testing.T, v Vault, entries []Entry, phrases ...string) {
	t.Helper()
	before := contents(t, v)
	_, err := v.Record(t.Context(), entries, false)
	wantError(t, err, phrases...)
	if !maps.Equal(contents(t, v), before) {
		t.Error("a refused call changed the vault")
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one with %q", err, phrase)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}
