//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state/ids"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// oldWorkspace is a workspace of format 1 with three days of items. The last five are queued, two
// of those are in the open batch "openbatc", and one is in a batch that only acks.txt knows to be done.
type oldWorkspace struct {
	*workspace
	site  *site
	ids   []string
	sizes map[string]int // of each day's lines
}

type object = map[string]any

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func newOldWorkspace(t *testing.T, count int) *oldWorkspace {
	t.Parallel()
	o := &oldWorkspace{site: newSite(t), sizes: map[string]int{}}
	address := o.site.publish("/private/0b9e6c1a-7f3d-4c55-9a10-52e8d7c4f6b3.rss")
	o.workspace = newWorkspace(t, "Blog|"+address)
	subscription, err := lists.NewSubscription("", address)
	o.must(err)

	random := rand.New(rand.NewPCG(1, 2027))
	var queue []object
	for dayIndex := range 3 {
		arrived := started.Add(time.Duration(dayIndex-2) * day)
		name := arrived.Format(time.DateOnly)
		var lines, content strings.Builder
		for i := count * dayIndex / 3; i < count*(dayIndex+1)/3; i++ {
			key := ids.Text(random.Uint64())
			o.ids = append(o.ids, key[:8])
			if i >= count-5 {
				queue = append(queue, object{"id": key[:8], "day": name, "at": lines.Len()})
			}
			body := fmt.Sprintf("<p>About post %d, called %s.</p>", i, key)
			fmt.Fprintf(&lines, `{"key":%q,"id":%q,"status":"new","arrived":%s,"feed":%q,"feed_name":"Blog",`+
				`"title":"Post %d","link":"%s/%d","published":%[3]s,"content":[%[8]d,%d]}`+"\n",
				key, key[:8], toJSON(arrived), subscription.ID, i, address, i, content.Len(), len(body))
			content.WriteString(body)
		}
		lines.WriteString(`{"key":"torn`)
		o.sizes[name] = lines.Len()
		o.write(stateFile("archive/"+name+".jsonl"), lines.String())
		o.write(stateFile("archive/"+name+".content"), content.String())
	}

	cursor := object{"url": address, "changed": started, "queue": queue, "unprinted": object{"backlog": 7}}
	batches := []object{
		{"id": "donebatc", "items": o.ids[count-5 : count-4]},
		{"id": "openbatc", "items": o.ids[count-4 : count-2], "counts": object{subscription.ID: object{"backlog": 7}}},
	}
	whole := object{"version": 1, "feeds": object{subscription.ID: cursor}, "batches": batches}
	o.write(stateFile("state.json"), toJSON(whole))
	o.write(stateFile("acks.txt"), "donebatc\n")
	return o
}

func (o *oldWorkspace) oldFiles() []string {
	var found []string
	for _, pattern := range []string{"archive", "acks.txt", "digests.json", "migration.json", "*.format1"} {
		matches, _ := fs.Glob(os.DirFS(o.dir), stateFile(pattern))
		found = append(found, matches...)
	}
	return found
}

// isWhole lets the migration finish, and checks the queue, the batches and the archive.
func (o *oldWorkspace) isWhole() {
	o.Helper()
	for run := 0; len(o.oldFiles()) > 0; run++ {
		stderr := finish(o.command("list")).stderr
		if run > 100 {
			o.Fatalf("the migration does not end: %s", stderr)
		}
	}
	count := len(o.ids)
	holds(o, o.ok("ack", "donebatc"), "0 items")
	holds(o, o.ok("ack", "openbatc"), "acked: 2 items")
	got := o.prints(fmt.Sprint("Post ", count-2), fmt.Sprint("Post ", count-1))
	lacks(o, got.stdout, "older items")
	equal(o, got.stderr, "")

	archived := o.fetch("--since", "all", "--no-fetch", "--max-bytes", "0").Items
	equal(o, len(archived), count)
	for i, item := range archived {
		equal(o, item.ID, o.ids[i])
		holds(o, item.Excerpt, fmt.Sprintf("About post %d,", i))
	}
}

func TestMigrationKeepsIDsQueueAndBatches(t *testing.T) {
	o := newOldWorkspace(t, 30)
	equal(t, o.exits(0, "list").stderr, "")
	same(t, o.oldFiles(), nil)
	holds(t, o.ok("--keep"), "7 older items")
	lacks(t, o.ok("show", o.ids[0])+o.read(stateFile("state.json")), "0b9e6c1a")
	o.isWhole()
}

func TestMigrationKeepsDigestsAndTheirDeliveries(t *testing.T) {
	o := newOldWorkspace(t, 30)
	upTo := func(days int) map[string]int {
		position := map[string]int{}
		for i := range days {
			name := started.Add(time.Duration(i-2) * day).Format(time.DateOnly)
			position[name] = o.sizes[name]
		}
		return position
	}
	o.write(stateFile("digests.json"), toJSON(object{"version": 1, "days": []object{
		{"day": "2001-01-01", "to": upTo(1), "due": true, "delivered": []string{"webhook"}},
		{"day": "2001-01-02", "from": upTo(1), "to": upTo(2), "due": true},
	}}))
	o.write(stateFile("digests/2001-01-01.md"), "Delivered before.")
	o.write(stateFile("digests/2001-01-02.md"), "Still to be delivered.")
	o.configure("deliver:\n  to: both\n  webhook: " + o.site.reply("/hook", 200, ""))

	digest := o.ok("digest", "--max-items", "30")
	holds(t, digest, "[Post 20]", "[Post 29]")
	lacks(t, digest, "[Post 19]")
	equal(t, len(o.site.requestsFor("/hook")), 2)
}

func TestMigrationFallsBackOnTheLastGoodState(t *testing.T) {
	o := newOldWorkspace(t, 30)
	o.write(stateFile("state.json.bak"), o.read(stateFile("state.json")))
	o.write(stateFile("state.json"), `{"version":1,"fee`)
	o.write(stateFile("digests.json"), "[")
	holds(t, o.exits(0, "list").stderr, "state.json.corrupt-", "last good copy", "digests.json is corrupt")
	o.isWhole()
}

func TestMigrationOfAnArchiveWithNoState(t *testing.T) {
	o := newOldWorkspace(t, 30)
	o.must(os.Remove(filepath.Join(o.dir, stateFile("state.json"))))
	o.write(stateFile("archive/notes.txt"), "Mine.")
	holds(t, o.ok("show", o.ids[3]), "About post 3,")
	equal(t, o.readAll(stateFile("archive")), "Mine.")
	o.prints()
}

func TestMigrationCountsQueuedItemsWhoseLinesAreGone(t *testing.T) {
	o := newOldWorkspace(t, 30)
	o.must(os.RemoveAll(filepath.Join(o.dir, stateFile("archive"))))
	holds(t, o.ok(), "11 older items", "--since all")
	o.staysSilent()
}

func TestANewerStateIsRefusedBeforeAnyMigration(t *testing.T) {
	o := newOldWorkspace(t, 30)
	o.write(stateFile("state.json"), `{"version":99}`)
	before := o.readAll(stateFile("archive")) + o.read(stateFile("state.json"))
	holds(t, o.exits(1).stderr, "newer")
	equal(t, o.readAll(stateFile("archive"))+o.read(stateFile("state.json")), before)
}

func TestACommandSaysHowFarAMigrationIs(t *testing.T) {
	o := newOldWorkspace(t, 12000)
	o.env = append(o.env, "RSS_INGEST_DEADLINE=1ms")
	holds(t, o.exits(1, "show", o.ids[0]).stderr, "upgrading", "% is done", "run the command again")
	holds(t, o.exits(1, "digest", "--no-fetch").stderr, "% is done")
	o.env = o.env[:len(o.env)-1]
	o.ok("search", "called")
	o.isWhole()
	holds(t, o.ok("search", `"post 17"`), o.ids[17])
}

func TestKillingAMigrationAtAnyMomentLosesNothing(t *testing.T) {
	o := newOldWorkspace(t, 6000)
	for lifetime := time.Millisecond; len(o.oldFiles()) > 0 && lifetime < 5*time.Second; lifetime += lifetime / 6 {
		command := o.command("list")
		o.must(command.Start())
		timer := time.AfterFunc(lifetime, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		timer.Stop()
	}
	o.isWhole()
}

func TestRunsThatMigrateAtOnceAgree(t *testing.T) {
	o := newOldWorkspace(t, 3000)
	results := make([]result, 6)
	var runs sync.WaitGroup
	for i := range results {
		runs.Go(func() { results[i] = finish(o.command("show", o.ids[i])) })
	}
	runs.Wait()
	for i, got := range results {
		holds(t, got.stdout+got.stderr, fmt.Sprintf("About post %d,", i))
	}
	o.isWhole()
}

func TestAFullDiskDuringAMigrationLosesNothing(t *testing.T) {
	o := newOldWorkspace(t, 1500)
	for _, blocks := range []int{0, 1, 4, 60, 200, 300, 400} {
		limited := fmt.Sprintf("ulimit -f %d; exec %s show %s", blocks, binary, o.ids[1496])
		finish(o.program("/bin/sh", "-c", limited))
		holds(t, strings.Join(o.oldFiles(), " "), "archive", "acks.txt")
	}
	o.isWhole()
}

func TestAReadOnlyWorkspaceOfFormat1IsRefusedAndLosesNothing(t *testing.T) {
	o := newOldWorkspace(t, 30)
	o.ended(0, o.program("/bin/chmod", "-R", "a+rX", filepath.Dir(o.dir), filepath.Dir(binary)))
	o.ended(0, o.program("/bin/chmod", "-R", "a-w", o.dir))
	run := func(code int, args ...string) result {
		command := o.command(args...)
		if os.Geteuid() == 0 { // root may write anywhere
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return o.ended(code, command)
	}
	holds(t, run(1).stderr, "permission denied")
	o.ended(0, o.program("/bin/chmod", "-R", "u+w", o.dir))
	o.isWhole()
}

func TestAMigrationThatTheSecondReleaseBeganIsFinished(t *testing.T) {
	if *secondRelease == "" {
		t.Skip("needs -second-release")
	}
	o := newOldWorkspace(t, 12000)
	o.env = append(o.env, "RSS_INGEST_DEADLINE=0.1")
	// That release fetches an item ahead of its turn, and goes on working.
	for tries := 0; finish(o.program(*secondRelease, "show", o.ids[0])).code != 0; tries++ {
		if tries > 100 {
			t.Fatal("the second release cannot show an item")
		}
	}
	holds(t, strings.Join(o.oldFiles(), " "), "migration.json")
	o.env = o.env[:len(o.env)-1]
	o.isWhole()
}
