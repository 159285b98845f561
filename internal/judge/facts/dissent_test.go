package facts

import (
	"slices"
	"strings"
	"testing"
)

func TestDissenters(t *testing.T) {
	approvals := []string{
		"Council approves new ferry terminal",
		"New ferry terminal approved by council",
		"Harbour council backs ferry terminal after inquiry",
		"Ferry terminal gets the green light",
	}
	fourAnd := func(usual, last string) []string { return append(slices.Repeat([]string{usual}, 4), last) }
	const tolls = "Ferry fire leaves 12 dead;12 dead in ferry fire;"
	for _, test := range []struct {
		headlines []string
		want      []int
	}{
		{append(approvals, "Council rejects new ferry terminal"), []int{4}},
		{append(approvals, "Council won’t approve the ferry terminal"), []int{4}},
		{append(approvals, "Council fails to approve ferry terminal"), []int{4}},
		{append(approvals, "Council passes ferry terminal plan"), nil},
		{append(approvals, "Ferry terminal approved, but car park is rejected"), nil},
		{append(approvals, "Anglers oppose dredging as quay gets its terminal"), nil},
		{[]string{"Mayor charged with fraud", "Mayor cleared of fraud"}, []int{1}},
		{[]string{"Pier will not close in May", "Pier to close in May", "Town pier closes in May"}, []int{0}},
		{[]string{"Court finds ferry toll lawful", "Ferry toll is unlawful, court finds"}, []int{1}},
		{strings.Split(tolls+"Ferry fire: 40 dead, 12 hurt", ";"), []int{2}},
		{strings.Split(tolls+"Ferry fire: 40 hurt", ";"), nil},
		{[]string{"Port gets $1.2 billion", "$1.2bn for the port", "Port is given $1.23 billion"}, nil},
		{fourAnd("Port will buy the old ferry", "Port denies it will buy the old ferry"), []int{4}},
		{fourAnd("Mayor took a bribe from the port", "Mayor denied that she took a bribe from the port"), []int{4}},
		{fourAnd("Port will not buy the old ferry", "Port denies it will buy the old ferry"), nil},
		{fourAnd("Real Betis beat York in cup final", "York beat Real Betis in cup final"), []int{4}},
		{fourAnd("Leeds and York reach cup final", "York and Leeds reach cup final"), nil},
		{fourAnd("Leeds beat York in cup final", "In cup final, Leeds beat York"), nil},
		{fourAnd("Rat genehmigt neues Fährterminal", "Rat lehnt neues Fährterminal ab"), []int{4}},
		{fourAnd("市议会批准新渡轮码头", "市议会否决新渡轮码头"), []int{4}},
		{fourAnd("Regulator widens ferry safety inquiry", "Regulator shelves ferry safety inquiry"), []int{4}},
		{[]string{"Trial finds jab effective", "Jab is effective in trial", "Jab ineffective in trial"}, []int{2}},
		{[]string{"Vale will run for mayor", "Vale to run for mayor", "Vale rules out run for mayor"}, []int{2}},
		{strings.Split("Kestrel rocket reaches orbit;Kestrel rocket reaches orbit on first flight;"+
			"First Kestrel rocket flight reaches orbit;Kestrel rocket misses orbit on first flight", ";"), []int{3}},
		{strings.Split("Il Senato approva la legge sul clima;Legge sul clima, il Senato approva;"+
			"Clima: il Senato approva la nuova legge;Il Senato boccia la legge sul clima", ";"), []int{3}},
		{fourAnd("市议会批准新渡轮码头", "市议会不批准新渡轮码头"), []int{4}},
		{fourAnd("市議会が新港湾計画を可決", "市議会が新港湾計画を否決"), []int{4}},
		{strings.Split("Town drops ferry toll;Town drops ferry toll early;Town ditches ferry toll", ";"), nil},
		{fourAnd(approvals[0], approvals[0]+" - Gazette"), nil},
		{fourAnd(approvals[0], "Council backs new ferry terminal"), nil},
		{approvals[:1], nil},
		{nil, nil},
	} {
		if got := Dissenters(test.headlines); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %v, want %v", test.headlines, got, test.want)
		}
	}
}
