package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAContradictingReportReachesThePage(t *testing.T) {
	citesAll := only("write", func(q question) string {
		var ids []string
		for _, match := range regexp.MustCompile(`<report id="(\w+)"`).FindAllStringSubmatch(q.data, -1) {
			ids = append(ids, match[1])
		}
		return jsonReply(object{"notes": []object{{"ids": ids, "note": "The council approves the plan."}}})
	})
	for name, script := range map[string]func(question) string{"no model": nil, "a model that ignores it": citesAll} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t)
			for i, verb := range []string{"approves", "approves", "rejects", "approves", "approves"} {
				p := fresh("Keep Harbour council " + verb + " ferry terminal plan")
				p.link = s.URL + fmt.Sprint("/story", i)
				p.text = fmt.Sprintf("The harbour council voted on the ferry terminal plan, reporter %c writes.", 'A'+i)
				w.ok("add", s.publish(fmt.Sprint("/outlet", i), p))
			}
			w.ok("interest", "add", "ferry", "--page", "Harbour")
			if script != nil {
				w.withScript(script)
			}
			holds(t, w.ok("ingest"), "5 recorded")
			holds(t, w.read(ownPage("Harbour")), "council approves", "— Keep Harbour council rejects ferry terminal plan (")
		})
	}
}

func TestIngestAlwaysRecordsWhatTheOwnerStarred(t *testing.T) {
	skipsAll := func(q question) string {
		var ids []string
		for _, story := range q.stories() {
			ids = append(ids, story[0])
		}
		return jsonReply(object{"picks": []object{}, "skipped": ids})
	}
	for name, script := range map[string]func(question) string{"no model": nil, "a model that skips it": skipsAll} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t)
			w.ok("add", "--starred", s.publish("/stars", report("Drop Gossip about singers", "Nothing happened.")))
			w.ok("interest", "add", "--not", "gossip")
			if script != nil {
				w.withScript(script)
			}
			holds(t, w.ok("ingest"), "1 recorded, 0 skipped, 0 still queued")
			holds(t, w.read(ownPage("Saved items")), "— Drop Gossip about singers (")
		})
	}
}

func TestAnInterestGetsWordsFromTheModelOnce(t *testing.T) {
	w, _ := ingestFeed(t)
	const typed = "# Mine.\nsea energy | page: Tides\nbees | words: hive, honey, swarm\nnot: gossip\n"
	w.write(stateFile("interests.txt"), typed)
	model := w.withScript(only("words", func(question) string {
		return jsonReply(object{"topics": []object{{"number": 1, "words": []string{"turbine", "x | page: Diary", "barrage"}}}})
	}))
	w.ok("ingest", "--dry-run")
	equal(t, w.read(stateFile("interests.txt")), typed)
	model.take()

	w.ok("ingest")
	equal(t, w.read(stateFile("interests.txt")), strings.Replace(typed, "| page", "| words: turbine, barrage | page", 1))
	_, data, _ := model.take()
	holds(t, data, "<topics>\n1. sea energy\n</topics>", "interest: sea energy")

	w.write(stateFile("interests.txt"), typed)
	holds(t, w.ok("ingest"), "in 0 calls")
	equal(t, w.read(stateFile("interests.txt")), typed)
}

func TestIngestNeedsAVaultThatItCanRead(t *testing.T) {
	w, s := ingestFeed(t)
	w.ok("interest", "add", "turbine", "--page", "Tides")
	w.ok("ingest")
	s.publish("/feed", fresh("Second turbine ordered"))
	folder := filepath.Join(w.dir, "vault")
	w.must(os.Rename(folder, folder+"-away"))
	holds(t, w.exits(1, "ingest").stderr, "mount it")

	w.write("vault", "A file.\n")
	model := w.withScript(diligent)
	holds(t, w.exits(1, "ingest").stderr, "vault")
	_, data, _ := model.take()
	lacks(t, data, "<stories>")

	w.configure("")
	w.must(os.Remove(folder))
	w.must(os.Rename(folder+"-away", folder))
	holds(t, w.ok("ingest"), "updated: [[Tides]]", "1 recorded")
}
