package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestADatabaseFromAnOlderBackupLosesNoItem(t *testing.T) {
	w, s := oneFeed(t, aged("Read", 3*time.Hour))
	w.prints("Read")
	backup := w.read(stateFile("items.db"))

	s.handle("/feed", withETag(rss(aged("Unread", 2*time.Hour), aged("Read", 3*time.Hour)), "2"))
	w.ok("add", s.publish("/later", aged("Of a later feed", time.Hour), aged("Its history", 9*day)))
	holds(t, w.ok("--keep"), "Unread", "Of a later feed")
	w.write(stateFile("items.db"), backup)

	holds(t, w.prints("Unread", "Of a later feed").stderr, "items.db is older than state.json", "2 feeds")
	equal(t, w.prints().stderr, "")
}

func TestARestoreIsRememberedForAFeedThatIsDownAtFirst(t *testing.T) {
	w, s := oneFeed(t, fresh("Read"))
	w.prints("Read")
	backup := w.read(stateFile("items.db"))
	w.ok("add", s.publish("/later", aged("Unread", time.Hour)))
	w.ok("--keep")
	w.write(stateFile("items.db"), backup)

	s.reply("/later", 404, "")
	holds(t, w.prints().stderr, "older than state.json")
	s.publish("/later", aged("Unread", time.Hour))
	equal(t, w.prints("Unread").stderr, "")
}

func TestALostDatabaseIsNotTakenForARestoredOneLater(t *testing.T) {
	w, s := oneFeed(t, aged("Read", time.Hour))
	w.prints("Read")
	w.must(os.Remove(w.databasePath()))
	s.reply("/feed", 404, "")
	holds(t, finish(w.command()).stderr, "missing or empty")
	s.publish("/feed", aged("Read", time.Hour))
	equal(t, w.prints().stderr, "")
}

func TestRetentionWaitsForAVaultThatIsAway(t *testing.T) {
	for name, leavesMountPoint := range map[string]bool{"absent": false, "an empty mount point": true} {
		t.Run(name, func(t *testing.T) {
			cited := fresh("Cited")
			w, _ := oneFeed(t, cited, fresh("Uncited"))
			w.write("vault/Mine.md", "See "+cited.link+"\n")
			w.fetch()
			vault := filepath.Join(w.dir, "vault")
			w.must(os.Rename(vault, vault+".away"))
			if leavesMountPoint {
				w.must(os.Mkdir(vault, 0o700))
			}
			w.ageDatabase(100 * day)
			holds(t, w.prints().stderr, "old items are kept", "vault")
			equal(t, len(w.fetch("list", "--items").Items), 2)

			w.must(os.RemoveAll(vault))
			w.must(os.Rename(vault+".away", vault))
			equal(t, w.prints().stderr, "")
			equal(t, w.finds("cited OR uncited"), "Cited")
		})
	}
}

func TestRetentionWaitsForAVaultThatWasNamedAndNeverSeen(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.env = append(w.env, "RSS_INGEST_VAULT="+filepath.Join(w.dir, "unmounted"))
	w.fetch()
	w.ageDatabase(100 * day)
	holds(t, w.prints().stderr, "old items are kept")
	equal(t, w.finds("first"), "First")
}
