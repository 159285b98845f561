package main

import (
	"strings"
	"testing"
	"time"
)

func TestSearchFindsAnItemByItsAddress(t *testing.T) {
	wanted := saying("Animals", "A quokka.")
	wanted.link = "https://www.zoo.example/news/42/?utm_source=rss"
	w, _ := oneFeed(t, wanted, saying("Other", "The zoo has news, for example."))
	w.ok()
	spellings := []string{wanted.link, "http://zoo.example/news/42", "zoo.example/news/42", "<" + wanted.link + ">"}
	for _, address := range spellings {
		equal(t, w.finds(address), "Animals")
	}
	lacks(t, w.finds("https://zoo.example/news/43"), "Animals")
}

func TestSearchFindsAnItemByItsFeedAuthorOrCategory(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	document := strings.Replace(rss(saying("Animals", "A quokka.")), "<item>",
		"<item><author>Harbour Desk</author><category>Marsupials</category>", 1)
	w := newWorkspace(t, "Island Gazette|"+s.reply("/a", 200, document),
		"Daily|"+s.publish("/b", saying("Papers", "A quokka read the gazette.")))
	w.ok()
	equal(t, w.finds("Island Gazette", "quokka"), "Animals")
	equal(t, w.finds("harbour", "desk"), "Animals")
	equal(t, w.finds("marsupial"), "Animals")
	equal(t, w.finds("daily", "quokka"), "Papers")
}

func TestAWordThatAQuestionRepeatsCountsForMore(t *testing.T) {
	posts := append(series("Post", 8, nil), saying("One", "About quokkas."), saying("Two", "About wombats."))
	w, _ := oneFeed(t, posts...)
	w.ok()
	equal(t, w.finds("is a quokka a wombat, and where does a quokka live?"), "~One,~Two")
	equal(t, w.finds("is a wombat a quokka, and where does a wombat live?"), "~Two,~One")
}

func TestOtherFormsOfAWordAreFoundInOtherLanguages(t *testing.T) {
	w, _ := oneFeed(t,
		saying("Heizen", "Mehr Geld für Wärmepumpen, sagt Biden."),
		saying("Netz", "Der Streit mit den Kraftwerken ist nicht vorbei."),
		saying("أسعار", "ارتفاع أسعار الطاقة"),
		saying("Auction", "A bid for the club."))
	w.ok("--keep")
	equal(t, w.finds("Wärmepumpe"), "Heizen")
	equal(t, w.finds("kraftwerk"), "Netz")
	equal(t, w.finds("طاقة"), "أسعار")
	equal(t, w.finds("Biden"), "Heizen")

	for interest, title := range map[string]string{"Wärmepumpe": "Heizen", "Kraftwerk": "Netz", "طاقة": "أسعار"} {
		w.ok("interest", "add", interest)
		equal(t, w.matchedByInterests(), title)
		w.ok("interest", "remove", interest)
	}
}

// matchedByInterests returns the titles of the stories that a triage finds an interest in.
func (w *workspace) matchedByInterests() string {
	w.Helper()
	type triaged struct {
		Stories []struct {
			Interest string
			Items    []struct{ Title string }
		}
	}
	var titles []string
	for _, story := range decode[triaged](w, w.ok("triage", "--no-fetch", "--json")).Stories {
		if story.Interest != "" {
			titles = append(titles, story.Items[0].Title)
		}
	}
	return strings.Join(titles, ",")
}

func TestSpacesSeparateChineseWords(t *testing.T) {
	w, _ := oneFeed(t, saying("特斯拉降价", ""), saying("天气预报", ""))
	w.ok("--keep")
	holds(t, w.ok("interest", "add", "电动车", "--words", "比亚迪 特斯拉, heat pump, AI 芯片"), "比亚迪, 特斯拉, heat pump, AI 芯片")
	equal(t, w.matchedByInterests(), "特斯拉降价")
}

func TestASearchOfAPeriodIndexesOnlyThatPeriod(t *testing.T) {
	w, _ := oneFeed(t, aged("Quokka today", time.Hour), aged("Quokka long ago", 40*day))
	w.ok()
	equal(t, w.finds("quokka", "--since", "7d"), "Quokka today")
	equal(t, w.indexed(), 1)
}
