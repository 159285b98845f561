package main

import (
	"database/sql"
	"net/http"
	"strings"
	"testing"
)

// alertRoom is a newsroom whose owner has a webhook, and an alert on the word "ferry".
func alertRoom(t *testing.T, format string) (*workspace, *site, *recorder) {
	w, s := newsroom(t)
	posted := s.record("/hook", always(""))
	w.configure("deliver: {format: " + format + ", webhook: '" + s.URL + "/hook'}")
	holds(t, w.ok("interest", "add", "island transport", "--page", "Ferries", "--alert", "ferry -fares"),
		"alert: ferry -fares")
	return w, s, posted
}

// ferryStories are different events that all match the alert.
var ferryStories = []post{
	saying("Ferry crew wins a pay rise", "The union accepted the offer."),
	saying("Yard launches a hydrogen ferry", "Trials begin next spring."),
	saying("Storm halts the Mull ferry", "Gales will last until Friday."),
	saying("Old ferry becomes a museum", "Volunteers restored its engine."),
	saying("Ferry timetable printed in Gaelic", "Schools helped with the translation."),
	saying("Whale follows the Harris ferry", "Tourists filmed it for an hour."),
}

func TestEveryPollDeliversAlerts(t *testing.T) {
	for _, command := range [][]string{{}, {"--keep"}, {"triage"}, {"ingest"}} {
		t.Run(strings.Join(command, ""), func(t *testing.T) {
			w, s, posted := alertRoom(t, "slack")
			inText := saying("Island cut off", strings.Repeat("The wind blew. ", 60)+"No ferries sail.")
			s.publish("/a", ferryAground, inText, saying("Ferry fares rise", ""), fresh("Otters return"))
			s.publish("/b", ferryRescue)
			w.ok(command...)
			messages := posted.drain()
			equal(t, len(messages), 1)
			holds(t, messages[0], "Island cut off", "and 1 more outlet", "island transport", inText.link)
			equal(t, strings.Count(messages[0], "Skye ferry")+strings.Count(messages[0], "off Skye"), 1)
			lacks(t, messages[0], "fares", "Otters")

			s.publish("/c", ferrySafe)
			w.ok(command...)
			equal(t, len(posted.drain()), 0)
		})
	}
}

func TestAnAlertLeadsTheTriageEvenWithNowhereToSendIt(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "databases", "--words", "Tarn")
	w.ok("interest", "add", "Skye", "--not")
	added := w.ok("interest", "add", "rescues", "--page", "Rescues", "--alert", `"by lifeboat"`)
	holds(t, added, "no webhook")
	s.publish("/a", ferryAground, tarnBug)
	page := w.ok("triage")
	same(t, headings(page), []string{ferryAground.title, tarnBug.title})
	holds(t, page, "## Alerts\n### Ferry", "- page: [[Rescues]], not started yet\n")
	holds(t, w.ok("triage", "--json"), `"alert":true`)

	lacks(t, w.ok("interest", "add", "rescues", "--alert", ""), "alert")
	lacks(t, w.ok("triage"), "## Alerts")
}

func TestWhatCameBeforeAnAlertOrASubscriptionSendsNone(t *testing.T) {
	w, s := newsroom(t)
	posted := s.record("/hook", always(""))
	w.configure("deliver: {webhook: '" + s.URL + "/hook'}")
	s.publish("/a", ferryStories[0])
	w.ok("triage")
	w.ok("interest", "add", "boats", "--alert", "ferry")
	w.ok("add", s.publish("/new", ferryStories[1]))
	holds(t, w.ok("triage"), ferryStories[0].title, ferryStories[1].title)
	equal(t, len(posted.drain()), 0)

	s.publish("/new", ferryStories[1], ferryStories[2])
	w.ok("triage")
	sent := strings.Join(posted.drain(), "")
	holds(t, sent, ferryStories[2].title)
	lacks(t, sent, ferryStories[0].title, ferryStories[1].title)
}

func TestAlertsPastTheHourlyLimitWaitForTheNextMessage(t *testing.T) {
	w, s, posted := alertRoom(t, "slack")
	for i := range ferryStories {
		s.publish("/a", ferryStories[i])
		w.ok()
	}
	equal(t, len(posted.drain()), 4)

	w.forgetAlertMessages()
	w.ok("--no-fetch")
	messages := posted.drain()
	equal(t, len(messages), 1)
	holds(t, messages[0], ferryStories[4].title, ferryStories[5].title)
	lacks(t, messages[0], ferryStories[3].title)
}

func TestAlertsThatDoNotFitOneMessageComeInTheNext(t *testing.T) {
	w, s, posted := alertRoom(t, "discord")
	posts := series("Ferry notice", 50, nil)
	s.publish("/a", posts...)
	w.ok()
	messages := posted.drain()
	equal(t, len(messages) > 1, true)
	w.forgetAlertMessages()
	w.ok()
	all := strings.Join(append(messages, posted.drain()...), "")
	for _, p := range posts {
		equal(t, strings.Count(all, p.link+")"), 1)
	}
}

func TestAnAlertThatIsRefusedIsSentLater(t *testing.T) {
	w, s, _ := alertRoom(t, "slack")
	s.reply("/hook", http.StatusInternalServerError, "")
	s.publish("/a", ferryAground)
	got := w.exits(0)
	holds(t, got.stdout, ferryAground.title)
	holds(t, got.stderr, "the alerts wait")

	posted := s.record("/mended", always(""))
	w.configure("deliver: {format: slack, webhook: '" + s.URL + "/mended'}")
	w.ok()
	holds(t, strings.Join(posted.drain(), ""), ferryAground.title)
}

func TestAnAlertIsTextAndHasNoSecret(t *testing.T) {
	w, s, posted := alertRoom(t, "slack")
	const token = "k8Qz3vXw9LmN2pRt7YbC"
	w.ok("add", s.publish("/private")+"?token="+token)
	w.ok()
	hostile := saying("Ferry @everyone &lt;!channel&gt; [bank](https://evil.example) "+token, "")
	hostile.link = "https://blog.example/1?token=" + token + "&utm_source=rss"
	s.publish("/private", hostile)
	w.ok()
	sent := textAt(t, posted.drain()[0], "text")
	holds(t, sent, "Ferry", "https://blog.example/1")
	lacks(t, sent, token, "@everyone", "<!channel>", "<https://evil", "utm_source")
}

func TestABadAlertIsRefused(t *testing.T) {
	w, _ := newsroom(t)
	holds(t, w.exits(2, "interest", "add", "boats", "--alert=-ferry").stderr, "a word to look for")
	holds(t, w.exits(2, "interest", "add", "boats", "--alert", "ferry | yacht").stderr, "OR")
	holds(t, w.exits(2, "interest", "add", "boats", "--alert", "ferry", "--not").stderr, "no alert")
	holds(t, w.ok("interest", "list"), "(no interests)")
}

func TestMCPSetsAnAlertAndDeliversIt(t *testing.T) {
	w, s, posted := alertRoom(t, "slack")
	client := w.connect()
	holds(t, client.use("rss_interest", `{"text": "databases", "alert": "\"loses rows\""}`), `alert: "loses rows"`)
	s.publish("/a", tarnBug)
	holds(t, client.use("rss_triage", `{}`), "## Alerts")
	holds(t, strings.Join(posted.drain(), ""), tarnBug.title)
}

// forgetAlertMessages does to the limit on messages what an hour does.
func (w *workspace) forgetAlertMessages() {
	w.Helper()
	db, err := sql.Open("sqlite", w.databasePath())
	w.must(err)
	defer db.Close()
	_, err = db.Exec(`UPDATE meta SET value = json_set(value, '$.messages', json('[]')) WHERE name = 'alerts'`)
	w.must(err)
}

// drain returns the bodies that have come since it was last called.
func (r *recorder) drain() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	bodies := r.bodies
	r.bodies = nil
	return bodies
}
