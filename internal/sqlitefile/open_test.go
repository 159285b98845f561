package sqlitefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

var first = Schema{Version: 1, Tables: "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept');"}

func fileOfFirstVersion(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "test.db")
	db := New(path, first)
	defer db.Close()
	if err := db.Create(); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, path string, schema Schema) (*DB, error) {
	db := New(path, schema)
	t.Cleanup(db.Close)
	return db, db.Open()
}

func TestCommitsAreFlushedToTheDrive(t *testing.T) {
	db, err := open(t, fileOfFirstVersion(t), first)
	if err != nil {
		t.Fatal(err)
	}
	for pragma, want := range map[string]int{"fullfsync": 1, "synchronous": 2} {
		got, err := Value[int](db, "PRAGMA "+pragma)
		if err != nil {
			t.Fatal(err)
		}
		if got != want {
			t.Errorf("%s is %d", pragma, got)
		}
	}
}

func TestAnUpgradeTakesEveryStepOrNone(t *testing.T) {
	path := fileOfFirstVersion(t)
	third := Schema{Version: 3, Upgrades: map[int]string{1: "UPDATE notes SET text = text || ' twice';", 2: "nonsense;"}}
	if _, err := open(t, path, third); err == nil {
		t.Fatal("a step that fails gives no error")
	}

	third.Upgrades[2] = "UPDATE notes SET text = text || ' over';"
	db, err := open(t, path, third)
	if err != nil {
		t.Fatal(err)
	}
	text, err := Value[string](db, "SELECT text FROM notes")
	if err != nil {
		t.Fatal(err)
	}
	if text != "kept twice over" {
		t.Errorf("got %q", text)
	}
	if _, err := open(t, path, first); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("the earlier schema gives %v", err)
	}
}

func TestOnlyOneOfTwoRunsSetsADamagedFileAside(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	if err := os.WriteFile(path, []byte("This is no database, though it is long enough for one."), 0o600); err != nil {
		t.Fatal(err)
	}
	one, err := open(t, path, first)
	other, _ := open(t, path, first)
	if !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
	if name, err := one.SetAside(func(*DB) error { return nil }); name == "" {
		t.Fatal(err)
	}
	if name, err := other.SetAside(nil); name != "" {
		t.Errorf("the new file was set aside as %s, %v", name, err)
	}
	if err := other.Open(); !other.IsFile() {
		t.Errorf("the new file is gone: %v", err)
	}
}
