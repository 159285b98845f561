package vault

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
)

func numbered(id string) Entry {
	return Entry{Page: "P", Note: "Note " + id + ".",
		Sources: []Source{{URL: "https://example.com/" + id + "/", Date: "2027-01-01"}}}
}

// wantRecorded expects a sound vault of one file, with each numbered entry on it once.
func wantRecorded(t *testing.T, v Vault, ids []string) {
	t.Helper()
	findings, err := v.Check(true, nil)
	must(t, err)
	equal(t, findings, []Finding{})
	all := contents(t, v)
	equal(t, len(all), 1)
	for _, id := range ids {
		for _, part := range []string{"Note " + id + ".", "url: https://example.com/" + id + "/"} {
			equal(t, strings.Count(all["agent/pages/rss/P.md"], part), 1)
		}
	}
}

func TestConcurrentCallsLoseNothing(t *testing.T) {
	v := Vault{Dir: filepath.Join(t.TempDir(), "vault"), StateDir: t.TempDir()}
	var calls errgroup.Group
	var ids []string
	for i := range 16 {
		ids = append(ids, fmt.Sprint(i))
		calls.Go(func() error {
			_, err := v.Record(t.Context(), []Entry{numbered(fmt.Sprint(i))}, false)
			return err
		})
	}
	must(t, calls.Wait())
	wantRecorded(t, v, ids)
}

func TestKilledWritersLoseNothing(t *testing.T) {
	if dir := os.Getenv("VAULT_TEST_WRITER"); dir != "" {
		for i := 0; ; i++ {
			id := fmt.Sprint(os.Getpid(), "-", i)
			record(t, Vault{Dir: dir, StateDir: os.Getenv("VAULT_TEST_STATE")}, numbered(id))
			fmt.Println(id)
		}
	}
	v, random := newVault(t, nil), rand.New(rand.NewPCG(1, 2))
	ids := []string{"last"}
	for range 10 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWritersLoseNothing$")
		writer.Env = append(os.Environ(), "VAULT_TEST_WRITER="+v.Dir, "VAULT_TEST_STATE="+v.StateDir)
		output, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		for lines, first := bufio.NewScanner(output), true; lines.Scan(); first = false {
			ids = append(ids, lines.Text())
			if first {
				time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
				must(t, writer.Process.Kill())
			}
		}
		_ = writer.Wait() // reports the kill
	}
	put(t, v, "agent/"+catalog.TempPrefix+"X"+catalog.TempSuffix, "half a page")
	record(t, v, numbered("last"))
	wantRecorded(t, v, ids)
}

// recordWith records on two pages, and calls meanwhile once their new texts are first worked out.
func recordWith(t *testing.T, v Vault, meanwhile func()) error {
	additions := []addition{
		newAddition(Entry{Page: "Old", Sources: post}), newAddition(Entry{Page: "New", Sources: post}),
	}
	once := sync.OnceFunc(meanwhile)
	_, err := v.change(t.Context(), NewRun("record"), false, func(op *operation) error {
		defer once()
		return op.record(additions)
	})
	return err
}

func TestPageChangedByAnEditorIsReadAgain(t *testing.T) {
	v := newVault(t, fileSet{"agent/Old.md": "Before.\n"})
	must(t, recordWith(t, v, func() {
		put(t, v, "agent/Old.md", "Edited.\n")
		put(t, v, "agent/pages/rss/New.md", "Edited.\n")
	}))
	want := postFront + "\nEdited.\n" + postBlock
	equal(t, contents(t, v), fileSet{"agent/Old.md": want, "agent/pages/rss/New.md": want})
}

func TestFailureToStageOnePageChangesNone(t *testing.T) {
	v := newVault(t, fileSet{"agent/Old.md": "Before.\n"})
	err := recordWith(t, v, func() { put(t, v, "agent/pages", "a file where the folder should be") })
	wantError(t, err, "cannot write agent/pages/rss/New.md")
	equal(t, contents(t, v), fileSet{"agent/Old.md": "Before.\n", "agent/pages": "a file where the folder should be"})
}

func TestModeIsKeptAndReadOnlyIsRefused(t *testing.T) {
	v := newVault(t, fileSet{"agent/P.md": ""})
	file := filepath.Join(v.Dir, "agent/P.md")
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		must(t, os.Chmod(file, mode))
		record(t, v, numbered(mode.String()))
		info, err := os.Stat(file)
		must(t, err)
		if runtime.GOOS != "windows" {
			equal(t, info.Mode(), mode)
		}
	}
	must(t, os.Chmod(file, 0o444))
	wantRefusal(t, v, []Entry{numbered("new")}, "agent/P.md: the page is read-only")
}

func TestWaitForTheLockEndsWithTheContext(t *testing.T) {
	v := newVault(t, nil)
	unlock, err := v.lock(t.Context())
	must(t, err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = v.Record(ctx, []Entry{numbered("1")}, false)
	wantError(t, err, "gave up waiting for the lock")
	if runtime.GOOS != "windows" {
		left, err := os.ReadDir(v.Dir)
		must(t, err)
		equal(t, len(left), 0)
	}
}

func TestTwoVaultsCanBeWrittenAtOnceThroughOneLog(t *testing.T) {
	first := newVault(t, nil)
	vaults := []Vault{first, {Dir: t.TempDir(), StateDir: first.StateDir}}
	var calls errgroup.Group
	for i := range 12 {
		calls.Go(func() error {
			_, err := vaults[i%2].Record(t.Context(), []Entry{numbered(fmt.Sprint(i))}, false)
			return err
		})
	}
	must(t, calls.Wait())
	for _, v := range vaults {
		for range 6 {
			undo(t, v, "")
		}
		equal(t, contents(t, v), fileSet{})
	}
}
