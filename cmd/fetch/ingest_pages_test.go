package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func reportOfAge(title, text string, age time.Duration) post {
	p := report(title, text)
	p.date = started.Add(-age)
	return p
}

// scriptWithNow returns a script whose every page gets one Now.
func scriptWithNow(now string) func(question) string {
	return only("write", func(q question) string {
		return q.answerWith(func(id, headline string) object {
			return object{"ids": []string{id}, "note": "Noted: " + headline + "."}
		}, now, "")
	})
}

func TestAPageIsAskedForOnceWithItsStoriesOldestFirst(t *testing.T) {
	w, _ := oneFeed(t,
		reportOfAge("Keep Tides barrage opens", "It has 24 gates.", time.Hour),
		reportOfAge("Keep Tides turbine ordered", "It makes 3.5 megawatts.", 5*time.Hour))
	w.ok("vault", "add", "Tides", "--now", "There are 7 sites.")
	w.ok("interest", "add", "sea energy", "--words", "wave, surf, swell")
	model := w.withScript(scriptWithNow("The 7 sites have 24 gates and 3.5 megawatts."))
	w.configure(strings.Replace(w.read(stateFile("config.yaml")), "name:", "language: Welsh, name:", 1))

	lacks(t, w.ok("ingest"), "left out", "unverified")
	holds(t, w.read(ownPage("Tides")), "The 7 sites have 24 gates and 3.5 megawatts.")
	kinds, data, _ := model.take()
	same(t, kinds, []string{"pick", "write"})
	equal(t, strings.Count(data, "There are 7 sites."), 1)
	inOrder(t, data, "<stories>", started.Add(-time.Hour).Format(time.DateOnly), "It has 24 gates.", "</stories>",
		"interests: sea energy", "language: Welsh", "Name: Tides", "turbine ordered", "barrage opens")
}

func TestOlderNewsLeavesANewerNow(t *testing.T) {
	w, s := oneFeed(t, report("Keep Talks end in agreement", "There is a deal."))
	model := w.withScript(scriptWithNow("There is a deal."), "first_sight: 30d")
	w.ok("ingest")

	w.ok("add", s.publish("/slow", reportOfAge("Keep Talks collapse overnight", "Nobody came.", 14*day)))
	model.play(scriptWithNow("Talks are dead."))
	holds(t, w.ok("ingest"), "1 recorded", "Now")
	holds(t, w.read(ownPage("Talks")), "There is a deal.", "Keep Talks collapse overnight")
	lacks(t, w.read(ownPage("Talks")), "Talks are dead.")
}

func TestAModelMarksAnOvertakenNoteAndUndoClearsTheMark(t *testing.T) {
	w, s := oneFeed(t, report("Keep Ferry stays in dock", "It is broken."))
	w.write("vault/Orkney.md", "Mine.\n")
	model := w.withScript(diligent)
	w.ok("ingest")
	before := w.read(ownPage("Ferry"))

	s.publish("/feed", report("Keep Ferry sails again", "It left for Orkney."))
	model.play(only("write", func(q question) string {
		earlier := regexp.MustCompile(`Note (\w+) of `).FindStringSubmatch(q.data)
		return q.answer(func(id, _ string) object {
			return object{"ids": []string{id}, "note": "It sails to Orkney.", "overtakes": earlier[1]}
		})
	}))
	w.ok("ingest")
	holds(t, strings.ToLower(w.read(ownPage("Ferry"))), "overtaken", "stays in dock", "it sails to [[orkney]].")
	w.ok("vault", "undo")
	equal(t, w.read(ownPage("Ferry")), before)
}

func TestAHeadlineIsRecordedWhole(t *testing.T) {
	w, _ := oneFeed(t, fresh("Chrome treats http://localhost as secure"), fresh("3. Liga streams now work"),
		fresh("Chrome blocks https://Example.net:8443/v2 and www.example.org"), fresh("Chrome drops *stars* in C# [beta]"))
	w.ok("interest", "add", "Chrome", "--words", "Liga", "--page", "Web")
	lacks(t, w.ok("ingest"), "unverified")
	page := w.read(ownPage("Web"))
	holds(t, strings.NewReplacer(`\`, "", "`", "").Replace(page), "— Chrome treats http://localhost as secure (",
		"— 3. Liga streams now work (", "— Chrome drops *stars* in C# [beta] (")
	lacks(t, page, `\\`, "treats http://localhost as secure ([")
}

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
		words := []string{"turbine", "x | page: Diary", "barrage"}
		return jsonReply(object{"topics": []object{{"number": 1, "words": words}}})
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
