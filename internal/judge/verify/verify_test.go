package verify

import (
	"strings"
	"testing"
)

func messages(note, source string) string {
	var found []string
	for _, miss := range Check(note, []CitedText{{ID: "k3f9x2ab", Text: source, Date: "2027-01-02"}}) {
		found = append(found, miss.Message())
	}
	return strings.Join(found, "; ")
}

func TestRespellingIsAllowed(t *testing.T) {
	for _, c := range [][2]string{
		{"3.5.0 is out.", "Release v3.5.0"},
		{"3.5 is out.", "Release 3.5.0"},
		{"3.5.0 is out.", "Release 3.5."},
		{"Version 4 is out.", "Release 4.0"},
		{"It has 1200 users.", "1,200 users"},
		{"It has 1,200 users.", "1.200 Nutzer"},
		{"It has 1,200 users.", "1\u202f200 utilisateurs"},
		{"It has 100 users.", "By week 12 100 had joined"},
		{"It rose 2.5%.", "um 2,5 Prozent"},
		{"It rose 40 percent.", "up 40%"},
		{"It costs $3.5.", "for $3.50"},
		{"They raised $5M.", "5 million dollars"},
		{"They raised $1.2 billion.", "$1,234,000,000"},
		{"They raised 1,200 million.", "1.2bn"},
		{"It has 30,000 users.", "３万用户"},
		{"About 1,200 came.", "1,187 came"},
		{"25 of 12 teams, in the 3rd round.", "Twenty-five of a dozen teams, in the third round"},
		{"The 10.5 iPad.", "The 2017 iPad has a 10.5-inch screen"},
		{"500,000 left, and 250 stayed.", "Half a million left; two hundred and fifty stayed"},
		{"1.5 million came.", "One and a half million came"},
		{"It is 2x as fast for 50% of them.", "twice as fast for half of them"},
		{"It costs €2.5 billion, or €40M a year.", "2,5 Milliarden Euro, 40 millones de euros"},
		{"融资3000万美元，员工25人。", "融资三千万美元，员工二十五人"},
		{"It holds ¥150M.", "１億５０００万円"},
		{"Inflation was 3.5%.", "Inflation was 3.47%"},
		{"At least 5% left.", "Between 5 and 10% left"},
		{"It has over 12k stars.", "12,945 stars"},
		{"From 09:00 to 15:00.", "9am to 3 p.m."},
		{"He ran the 100m.", "the 100 metres"},
		{"It fixes cve-2027-1234.", "CVE-2027-1234"},
		{"It gives two reasons, in the users' words.", "There were 5 more"},
		{"2 million came.", "Two million came"},
		{"It fixes CVE-2027-1234.", "See CVE‑2027‑1234."},
		{"On 2027-01-01, and on March 3, 2027.", "On Friday, and on the 3rd of March"},
		{"It is due in 2028.", "due next year"},
		{"See [[Go 1.26]] and [it](https://a.example/7).\n\n1. Done", "Nothing"},
		{`She said "we will not give up".`, "“We will *not* give up,” she said."},
		{`She said “we will … give up [the fight] today”.`, "We will never give up on it today."},
		{`A so-called "fast path" on a 27" or 32" screen.`, "27 and 32 inches"},
	} {
		if got := messages(c[0], c[1]); got != "" {
			t.Errorf("%q against %q: %s", c[0], c[1], got)
		}
	}
}

func TestWhatIsMissingIsNamedWithTheNearest(t *testing.T) {
	for _, c := range [][3]string{
		{"3.4.7 is out, yes 3.4.7.", "3.3.7 fixes 12 bugs in 2.0", "3.4.7 is not in k3f9x2ab, which has 3.3.7"},
		{"3.3.7", "3.3.5 and 3.3.6", "3.3.7 is not in k3f9x2ab, which has 3.3.6"},
		{"It took 4 days.", "It took 9 days, for 4 people", "4 days is not in k3f9x2ab, which has 9 days"},
		{"3.1 is out.", "3.10 is out", "3.1 is not in k3f9x2ab, which has 3.10"},
		{"3.5.2 is out.", "3.5 is out", "3.5.2 is not in k3f9x2ab, which has 3.5"},
		{"$5 billion", "$5 million", "$5 billion is not in k3f9x2ab, which has $5 million"},
		{"€40", "$40", "€40 is not in k3f9x2ab, which has $40"},
		{"Prices are up 15%.", "a rise of 5% in 15 cities", "15% is not in k3f9x2ab, which has 5%"},
		{"It is 5 TB.", "It is 5 GB", "5 TB is not in k3f9x2ab, which has 5 GB"},
		{"Slow on M3 Macs.", "3 apps for my M1", "3 is not in k3f9x2ab, which has 1"},
		{"In all, nine died.", "In all, seven died", "nine is not in k3f9x2ab, which has seven"},
		{"So 'we plan some cuts'.", "No", `"we plan some cuts" is not in k3f9x2ab`},
		{"Under $26.", "less than $25", "$26 is not in k3f9x2ab, which has $25"},
		{"200 died.", "1,200 died", "200 is not in k3f9x2ab, which has 1,200"},
		{"CVE-2027-1243", "CVE-2027-1234, 1243", "CVE-2027-1243 is not in k3f9x2ab, which has CVE-2027-1234"},
		{"7 died.", "None, says https://a.example/7", "7 is not in k3f9x2ab"},
		{`"We will give up"`, "So: we will stay up",
			`"We will give up" is not in k3f9x2ab, which has "we will stay up"`},
		{"他说「我们不会放弃比赛」", "我们不会放弃希望", `"我们不会放弃比赛" is not in k3f9x2ab, which has "我们不会放弃"`},
	} {
		if got := messages(c[0], c[1]); got != c[2] {
			t.Errorf("%q against %q:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestNamesDatesAndUnitsAreLookedUp(t *testing.T) {
	const source = "Ferry sold.\nOn 3 March the FCA let Ann Rowe of Calder Marine sell 40 kg of parts to South Korea."
	for note, want := range map[string]string{
		"The sale was led by Ann Price.":         "Ann Price is not in k3f9x2ab, which has Ann Rowe",
		"The sale was led by Mary Rowe.":         "Mary Rowe is not in k3f9x2ab, which has Ann Rowe",
		"The parts came from Nokia.":             "Nokia is not in k3f9x2ab",
		"Nokia's parts were sold.":               "Nokia is not in k3f9x2ab",
		"Nokia sells some parts.":                "Nokia is not in k3f9x2ab, which has Calder Marine",
		"Nokia made the parts.":                  "Nokia is not in k3f9x2ab",
		"Parts sold: Zorvex made them.":          "Zorvex is not in k3f9x2ab",
		"Trump backs the sale.":                  "Trump is not in k3f9x2ab",
		"Nokia shipped parts abroad.":            "Nokia is not in k3f9x2ab",
		"Parts went to the Zorvex Library.":      "Zorvex Library is not in k3f9x2ab",
		"Clearance given; parts go to Seoul.":    "",
		"Shipbuilder Calder may sell.":           "",
		"The parts went to North Korea.":         "North Korea is not in k3f9x2ab, which has South Korea",
		"The sale was allowed by the SEC.":       "SEC is not in k3f9x2ab, which has FCA",
		"It was allowed on 13 March.":            "13 March is not in k3f9x2ab, which has 3 March",
		"It was allowed on 2027-04-03.":          "2027-04-03 is not in k3f9x2ab, which has 3 March",
		"It was allowed on March 3, 2019.":       "March 3, 2019 is not in k3f9x2ab, which has 3 March",
		"It was allowed in August.":              "August is not in k3f9x2ab",
		"They sold 40 tonnes of parts.":          "40 tonnes is not in k3f9x2ab, which has 40 kg",
		"They sold forty tonnes of parts.":       "forty tonnes is not in k3f9x2ab, which has 40 kg",
		"On March 3rd they sold 40 kilograms.":   "",
		"Calder's parts are now South Korean.":   "",
		"Regulators let the firm's CEO sell.":    "",
		"Yesterday Ms Rowe sold [[Ship Parts]].": "",
	} {
		if got := messages(note, source); got != want {
			t.Errorf("%q:\n got %s\nwant %s", note, got, want)
		}
	}
}

func TestOtherFormsOfANameOrDatePass(t *testing.T) {
	for _, c := range [][2]string{
		{"A tariff on the United States.", "A tariff on the U.S. is due"},
		{"The ICC ruled.", "The International Criminal Court has ruled"},
		{"So said the World Health Organization.", "The WHO said so"},
		{"It was built in Italy and France.", "The Italian and French yards built it"},
		{"A call from Joe Biden.", "A call from President Biden"},
		{"A post by Zoe Muller.", "A post by ZOË MÜLLER"},
		{"Ørsted stopped work.", "Orsted has stopped"},
		{"Zelensky spoke.", "A speech by Zelenskiy"},
		{"It is the most since Aug 2008.", "It is the most since August 2008"},
		{"Preprint finds a cause.", "A cause was found"},
		{"Une visite dans le siège d'Orange.", "Orange ouvre les portes de son siège pour une visite"},
		{"Tehran agreed.", "Iran has agreed"},
		{"It opens on July 4.", "It opens on the Fourth of July"},
		{"It opens on 5 January.", "It opens on Tuesday"},
		{"It runs until 5 May.", "It runs from May 3 to 5."},
		{"It opened on 3 March.", "Die Brücke wurde am 3. März eröffnet"},
		{"It opened on 2026-12-03.", "大桥于12月3日开通"},
		{"It dates from March 2020.", "It is dated March 28, 2020"},
		{"It ran in 2017-18.", "It ran in 2017 and 2018"},
		{"It opens at 10:30.", "It opens at 10.30 am"},
		{"A bug in MySQL 8.0.", "The bug was opened for 8.0 and is fixed in MySQL 8.4.0"},
		{`3\. Liga streams now work`, "3. Liga streams now work"},
	} {
		if got := messages(c[0], c[1]); got != "" {
			t.Errorf("%q against %q: %s", c[0], c[1], got)
		}
	}
}

func TestNoNameIsGuessedWhereCapitalsTellNothing(t *testing.T) {
	for _, c := range [][2]string{
		{"Work starts in spring. Nobody objects.", "Building starts in the spring"},
		{"Council Backs Harbour Plan in Late Vote", "The town approved the plan"},
		{"Der Rat stimmt für den Neubau.", "Der Rat stimmt für die Brücke"},
		{"市长王明批准了计划", "市长批准了计划"},
		{"The mayor of Munich has resigned.", "Münchens Bürgermeister tritt zurück"},
		{"The mayor of Beijing has resigned.", "北京市长辞职"},
	} {
		if got := messages(c[0], c[1]); got != "" {
			t.Errorf("%q against %q: %s", c[0], c[1], got)
		}
	}
}

func TestATranslationKeepsTheNamesThatEnglishLacks(t *testing.T) {
	const source = "Le préfet Yann Kerbrat a fermé le port, après une fuite de fioul venu de Londres."
	for note, want := range map[string]string{
		"Kerbrat shut the port over oil from London.": "",
		"The port was shut by Lemarchand.":            "Lemarchand is not in k3f9x2ab",
		"Fermeture du port après une fuite.":          "",
		"Le préfet a fermé le port de Nantes.":        "Nantes is not in k3f9x2ab",
	} {
		if got := messages(note, source); got != want {
			t.Errorf("%q:\n got %s\nwant %s", note, got, want)
		}
	}
}

func TestCreditsAndEarlierTexts(t *testing.T) {
	sources := []CitedText{
		{ID: "a", Text: "The plan costs $600 billion and needs 4 servers.", Credits: "Records Found 1000 thegazette.test"},
		{ID: "the page", Text: "Ann Rowe asked for $568 billion. It needs 40 servers in 7 towns.", IsEarlier: true},
	}
	for note, isVerified := range map[string]bool{
		"It costs $600 billion, up from $568 billion.": true,
		"It needs 4 servers, not 40.":                  true,
		"The Gazette has the plan of Ann Rowe.":        true,
		"It needs 40 servers.":                         false,
		"It has 7 faults.":                             false,
		"It has 1000 red lines.":                       false,
	} {
		if misses := Check(note, sources); (len(misses) == 0) != isVerified {
			t.Errorf("%q: got %+v", note, misses)
		}
	}
}

func TestAnySourceWillDo(t *testing.T) {
	sources := []CitedText{{ID: "a", Text: "12 teams"}, {ID: "b", Text: "3.5.0"}}
	misses := Check(`12 teams use 3.5.0, "or so they say".`, sources)
	if len(misses) != 1 || misses[0].Message() != `"or so they say" is not in a or b` {
		t.Errorf("got %+v", misses)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`On May 5, "about 1,200 of them" paid $3.50 for v1.2.3 (CVE-2027-1234).`)
	f.Fuzz(func(t *testing.T, note string) {
		for _, miss := range Check(note, []CitedText{{ID: "a", Text: note}}) {
			if miss.Claim == "" {
				t.Errorf("an empty claim in %q", note)
			}
		}
	})
}

func BenchmarkCheckAgainstALongArticle(b *testing.B) {
	const sentence = "The committee, which has 12 members, said that it would look at the matter again in the spring. "
	sources := []CitedText{{ID: "a", Text: strings.Repeat(sentence, 200)}}
	for b.Loop() {
		Check(`Its 13 members will "look at the matter again".`, sources)
	}
}
