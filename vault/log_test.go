package vault

import (
	"database/sql"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var writeLog1 = flag.Bool("write-log1", false, "rewrite testdata/log1; never after its release")

const log1Dir = "testdata/log1"

func log1Start() fileSet {
	return fileSet{"Mine.md": "See [[Beta]].\n", "agent/Own.md": "The owner's, on [[Gamma]].\n"}
}

func copyFolder(t *testing.T, from, to string) {
	t.Helper()
	must(t, os.CopyFS(to, os.DirFS(from)))
}

// workspaceIn returns a vault that lies beside its state, as it does by default.
func workspaceIn(dir string) Vault {
	return Vault{Dir: filepath.Join(dir, "vault"), StateDir: filepath.Join(dir, "state")}
}

// writeLog1Fixture makes a change of every kind.
func writeLog1Fixture(t *testing.T) {
	dir := t.TempDir()
	v := workspaceIn(dir)
	for page, text := range log1Start() {
		put(t, v, page, text)
	}
	first := Entry{Page: "Alpha", Note: "One.", Now: "First.", Summary: "Sum", Tags: []string{"a"}}
	first.Sources = fromItem("a")
	id := record(t, v, first)[0].Notes[0]
	record(t, v, Entry{Page: "Alpha", Note: "Better.", Replaces: id, Now: "Second.", Sources: fromItem("b")})
	record(t, v, Entry{Page: "Beta", Note: "Two.", Sources: fromItem("c")}, Entry{Page: "Gamma", Note: "Prose."})
	record(t, v, Entry{Page: "Own", Note: "Three.", Sources: fromItem("d")})
	retractAll(t, v, Retraction{Item: "d"})
	undo(t, v, record(t, v, Entry{Page: "Alpha", Now: "Undone."})[0].Change)
	_, err := v.Merge(t.Context(), "Beta", "Alpha", false)
	must(t, err)
	_, err = v.Rename(t.Context(), "Gamma", "Delta", false)
	must(t, err)

	changeLog(t, v, `UPDATE changes SET vault = '/workspace/vault'; UPDATE vault SET absolute = '/workspace/vault';
		PRAGMA page_size = 512; VACUUM`)
	_ = os.Remove(filepath.Join(v.StateDir, "vault.db-journal"))
	must(t, os.RemoveAll(log1Dir))
	copyFolder(t, dir, log1Dir)
}

func changeLog(t *testing.T, v Vault, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(v.StateDir, "vault.db"))
	must(t, err)
	_, err = db.Exec(statements)
	must(t, err)
	must(t, db.Close())
}

func TestALogOfVersion1StillTakesEverythingBack(t *testing.T) {
	if *writeLog1 {
		writeLog1Fixture(t)
	}
	dir := t.TempDir()
	copyFolder(t, log1Dir, dir)
	v := workspaceIn(dir)
	changes, err := v.Log(time.Time{})
	must(t, err)
	equal(t, len(changes), 8)

	equal(t, record(t, v, Entry{Page: "Beta", Now: "Third.", Summary: "New"})[0].Remark, "")
	for range 8 {
		undo(t, v, "")
	}
	equal(t, contents(t, v), log1Start())
}

func TestANewerLogIsRefusedUntouched(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, Entry{Page: "P", Note: "One."})
	changeLog(t, v, "PRAGMA user_version = 2")
	state := Vault{Dir: v.StateDir}
	before := contents(t, state)["vault.db"]
	wantRefusal(t, v, []Entry{{Page: "P", Note: "Two."}}, "newer rss-ingest")
	equal(t, contents(t, state)["vault.db"], before)
}

func TestWithoutItsLogAVaultGoesOnAndKeepsAllThatItHas(t *testing.T) {
	for name, spoil := range map[string]func(log []byte) []byte{
		"emptied":     func([]byte) []byte { return nil },
		"overwritten": func([]byte) []byte { return []byte(strings.Repeat("no database ", 100)) },
		"cut short":   func(log []byte) []byte { return log[:len(log)/2] },
		"with a hole": func(log []byte) []byte { clear(log[4096:]); return log },
	} {
		t.Run(name, func(t *testing.T) {
			v := newVault(t, nil)
			var warnings []string
			v.Warn = func(message string) { warnings = append(warnings, message) }
			id := record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})[0].Notes[0]
			before := contents(t, v)
			path := filepath.Join(v.StateDir, "vault.db")
			log, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, spoil(log), 0o600))

			equal(t, record(t, v, Entry{Page: "P", Note: "Two.", Sources: fromItem("b")})[0].Action, Updated)
			undo(t, v, "")
			equal(t, contents(t, v), before)
			_, err = v.Retract(t.Context(), Retraction{Note: id}, false)
			wantError(t, err, "agent/pages/rss/P.md", "by hand")
			aside, _ := filepath.Glob(path + ".corrupt-*Z")
			equal(t, len(aside), len(warnings))
			equal(t, len(aside) == 0, name == "emptied")
		})
	}
}

func TestTheLogFollowsAVaultThatIsMovedOrCopied(t *testing.T) {
	for name, relocate := range map[string]func(t *testing.T, from, to string) Vault{
		"vault moved": func(t *testing.T, from, to string) Vault {
			v := workspaceIn(from)
			v.Dir = filepath.Join(to, "notes")
			must(t, os.Rename(workspaceIn(from).Dir, v.Dir))
			return v
		},
		"workspace copied": func(t *testing.T, from, to string) Vault {
			copyFolder(t, from, to)
			return workspaceIn(to)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			v := workspaceIn(dir)
			record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})
			before := contents(t, v)
			retractAll(t, v, Retraction{Item: "a"})

			v = relocate(t, dir, t.TempDir())
			undo(t, v, "")
			equal(t, contents(t, v), before)
			undo(t, v, "")
			equal(t, contents(t, v), fileSet{})
		})
	}
}

func TestTryingThingsOnACopyOfTheVaultLeavesTheOriginalAlone(t *testing.T) {
	original := newVault(t, nil)
	record(t, original, Entry{Page: "P", Note: "One.", Now: "First.", Sources: fromItem("a")})
	trial := original
	trial.Dir = t.TempDir()
	copyFolder(t, original.Dir, trial.Dir)

	for _, v := range []Vault{trial, original} {
		equal(t, record(t, v, Entry{Page: "P", Now: "In " + v.Dir})[0].Remark, "")
		undo(t, v, "")
		undo(t, v, "")
		equal(t, contents(t, v), fileSet{})
	}
}
