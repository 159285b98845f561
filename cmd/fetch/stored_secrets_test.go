package main

import (
	"fmt"
	"testing"
)

func TestATokenIsHiddenInEarlierItemsOnceTheOwnerSubscribesWithIt(t *testing.T) {
	const token = "k7Qx92LmPz4Rt8Vw"
	quoting := fresh("A paid post")
	quoting.link = "https://members.example/" + token + "/7"
	quoting.text = `Read <a href="` + quoting.link + `">all of it</a>, or ` + quoting.link
	quoting.extra = "<author>Subscriber " + token + "</author>"
	w, s := oneFeed(t, quoting)
	id := w.fetch("--keep").Items[0].ID
	w.ok("add", s.publish("/"+token+"/feed"))

	for _, command := range [][]string{{"--keep", "--json"}, {"show", id}, {"search", "paid", "read"}, {"digest"}} {
		printed := w.ok(command...)
		holds(t, printed, "A paid post")
		lacks(t, printed, token)
	}
}

func TestTokensThatTheSecondReleaseStoredAreHidden(t *testing.T) {
	signed := fresh("Ferry sails")
	w, s := oneFeed(t)
	signed.link = s.page("/post", "<article><p>The whole story of the ferry.</p></article>") + "?access_token=tangerine"
	signed.text = "The timetable is at https://files.example/t?api_key=tangerine"
	s.publish("/feed", signed)
	id := decode[fetched](t, w.runSecondRelease("--keep", "--json")).Items[0].ID
	w.runSecondRelease("vault", "add", "Ferries", id, "--note", "It sails.")

	for _, command := range [][]string{
		{"--keep", "--json"}, {"show", id}, {"search", "timetable"}, {"digest"}, {"recall", "Ferries"}, {"--since", "all"},
	} {
		printed := w.ok(command...)
		holds(t, printed, "access_token=redacted")
		lacks(t, printed, "tangerine")
	}
	holds(t, w.ok("show", signed.link), "[[Ferries]]")
	w.ok("show", "--full", id)
	equal(t, s.requestsFor("/post")[0].URL.RawQuery, "access_token=tangerine")
	w.ok("vault", "retract", id)
	lacks(t, w.readAll("vault"), "It sails.")
}

func TestOnlyShowGivesTheTokenThatSignsAnEnclosure(t *testing.T) {
	w, s := oneFeed(t)
	sign := func(signature string) {
		parameters := []string{"token", "access_token"}
		s.publish("/feed", series("Episode", 2, func(i int, p *post) {
			p.extra = fmt.Sprintf(`<enclosure url="https://cdn.example/%d.mp3?%s=%s"/>`, i, parameters[i], signature)
		})...)
	}
	sign("expired")
	ids := idsOfItems(w.fetch("--keep").Items)
	sign("renewed")
	lacks(t, w.ok("--json")+w.ok("digest")+w.ok("search", "episode", "--json"), "expired", "renewed")
	holds(t, w.ok(append([]string{"show"}, ids...)...), "0.mp3?token=renewed", "1.mp3?access_token=redacted")
}

func TestASecretThatTheAgentRepeatsStaysOutOfTheVault(t *testing.T) {
	const token = "k7Qx92LmPz4Rt8Vw"
	w := newWorkspace(t, "https://members.example/"+token+"/feed")
	w.ok("vault", "add", "Topic", "--note", "From https://members.example/"+token+"/7.", "--now", "The key is "+token,
		"--url", "https://ada:tangerine@files.example/report?access_token=tangerine", "--date", "2027-01-02")
	holds(t, w.readAll("vault"), "members.example/redacted/7", "files.example/report?access_token=redacted")
	lacks(t, w.readAll("vault"), token, "tangerine")
}
