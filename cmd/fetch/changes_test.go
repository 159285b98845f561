package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhichChangesWithALaterDateGetALine(t *testing.T) {
	t.Parallel()
	const chinese = "市议会周一投票决定重建港口防波堤，居民们对这项计划表示欢迎。"
	type version struct{ title, text string }
	for name, test := range map[string]struct {
		before, after version
		lines         int
	}{
		"a status in the title": {version{"Service is up", ""}, version{"Service is down", ""}, 1},
		"a status and a stock text": {
			version{"[Investigating] API errors", "See the page."},
			version{"[Resolved] API errors", "See the page."}, 1},
		"a live blog":    {version{"Live", harbourText}, version{"Live", "The mayor resigns. " + harbourText}, 1},
		"a sign":         {version{"Index", "It moved 3% today."}, version{"Index", "It moved -3% today."}, 1},
		"a Chinese no":   {version{"港口", chinese}, version{"港口", strings.Replace(chinese, "表示", "不表示", 1)}, 1},
		"a Chinese typo": {version{"港口", strings.Replace(chinese, "欢迎", "欢应", 1)}, version{"港口", chinese}, 0},
		"a counter":      {version{"Pier", "Open. Views: 1,204"}, version{"Pier", "Open. Views: 1,377"}, 0},
		"a new headline": {version{"Wall to be rebuilt", harbourText}, version{"Ferry moves", harbourText}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t, underOneGUID(test.before.title, test.before.text, 2*time.Hour))
			w.ok()
			s.publish("/feed", underOneGUID(test.after.title, test.after.text, time.Hour))
			output := w.ok()
			equal(t, strings.Count(output, "updated:"), test.lines)
			equal(t, output == "(no new items)\n", test.lines == 0)
		})
	}
}

func TestAFeedThatRestampsItsItemsAndRotatesAnAdvertIsSilent(t *testing.T) {
	build := func(advert string, age time.Duration) []post {
		return series("Post", 5, func(i int, p *post) {
			p.text = fmt.Sprintf("Part %d. %s %s", i, harbourText, advert)
			p.date = started.Add(-age)
		})
	}
	w, s := oneFeed(t, build("Buy our shoes.", 3*time.Hour)...)
	w.ok()
	s.publish("/feed", build("Try this mattress.", 2*time.Hour)...)
	w.staysSilent()

	posts := build("Try this mattress.", time.Hour)
	posts[0].text += " Update: it is called off."
	s.publish("/feed", posts...)
	equal(t, strings.Count(w.ok(), "updated:"), 1)
}

func TestOnePollWithTheClockAYearAheadDeletesNothing(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	id := w.fetch().Items[0].ID
	// To the program, a clock that jumps ahead looks the same as a past that moves back.
	w.ageDatabase(365 * day)
	w.sql(fmt.Sprintf(`UPDATE meta SET value = '[%q]' WHERE name = 'poll_days'`,
		started.Add(-365*day).Truncate(day).Format(time.RFC3339)))
	w.staysSilent()
	holds(t, w.ok("show", id), "About First.")
}
