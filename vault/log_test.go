package vault

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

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

func changeLog(t *testing.T, v Vault, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(v.StateDir, "vault.db"))
	must(t, err)
	_, err = db.Exec(statements)
	must(t, err)
	must(t, db.Close())
}

func TestALogOfVersion1StillTakesEverythingBack(t *testing.T) {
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
	changeLog(t, v, "PRAGMA user_version = 3")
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
			retract(t, v, Retraction{Note: id})
			wantHolds(t, textOfP(t, v), "(retracted) One.")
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
			retractAll(t, v, Retraction{Items: []string{"a"}})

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
	first := record(t, original, Entry{Page: "P", Note: "One.", Now: "First.", Sources: fromItem("a")})[0].Change
	trial := original
	trial.Dir = t.TempDir()
	copyFolder(t, original.Dir, trial.Dir)

	before := contents(t, original)

	record(t, trial, Entry{Page: "P", Now: "Tried."})
	second := record(t, original, Entry{Page: "P", Note: "Two.", Now: "Second.", Sources: fromItem("b")})[0]
	elsewhere := record(t, trial, Entry{Page: "Q", Note: "Only here."})[0].Change
	_, err := original.Undo(t.Context(), elsewhere, false)
	wantError(t, err, "was made in the vault", trial.Dir)
	retract(t, original, Retraction{Note: second.Notes[0]})
	equal(t, contents(t, original), before)

	for _, v := range []Vault{trial, original} {
		undo(t, v, "")
		undo(t, v, "")
		equal(t, contents(t, v), before)
	}
	for _, v := range []Vault{trial, original} {
		undo(t, v, first)
		equal(t, contents(t, v), fileSet{})
	}
}
