package rank

import (
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

func TestHintsNameThePagesThatAnItemIsAbout(t *testing.T) {
	pages := []PageNames{
		{Names: []string{"Zelda", "BOTW"}},
		{Names: []string{"z1", "Blade Runner"}},
		{Names: []string{"Iran nuclear talks"}},
		{Names: []string{"Harbour bridge"}},
	}
	const names = "Go,Home,Notes,People,Books,Rust,SQLite,REST,C++,C,Node.js,Databases,Machine learning," +
		"Out of Control,Postgres news,WHO,Parks,2023-09-12,数据库,メモ"
	for name := range strings.SplitSeq(names, ",") {
		pages = append(pages, PageNames{Names: []string{name}})
	}
	for _, c := range []struct{ title, lead, want string }{
		{"Go home, people", "Notes on Books. Go on, let it go to the Home Office.", ""},
		{"Where To Go From Here", "We played Pokemon Go in Kyoto on 2023-09-12.", ""},
		{"An Out-of-Control rocket", "Ask Jane Rust, who knows.", ""},
		{"Go 1.26 is released", "", "Go"},
		{"A parser", "It is written in Go, not C.", "Go"},
		{"My car", "The rust is out of control; I trust Rusty and the rest.", ""},
		{"Rust gets a new borrow checker", "", "Rust"},
		{"Why databases fail", "Even sqlite does.", "Databases, SQLite"},
		{"", "A REST server in C++ and Node.js", "Node.js, REST, C++"},
		{"", "Kelly wrote Out of Control about machine-learning.", "Machine learning, Out of Control"},
		{"", "Stop the machine. Learning is over.", ""},
		{"BOTW and Blade Runner", "", "z1, Zelda"},
		{"新的数据库发布", "ブロックのメモ", "数据库"},
		{"US and Iran end a second round of talks", "", "Iran nuclear talks"},
		{"Korea leaves the nuclear talks", "", ""},
		{"Postgres mends a data loss bug", "", "Postgres news"},
		{"The WHO names a new chief", "", "WHO"},
		{"Flat with Parking in Highland Park", "", ""},
		{"Bridge to close for repairs", "", ""},
		{"Bridge players meet in Oslo", "", ""},
	} {
		var got []string
		for _, page := range Hints([]tfidf.Text{{Title: c.title, Lead: c.lead}}, pages)[0] {
			got = append(got, pages[page].Names[0])
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q %q: got %q, want %q", c.title, c.lead, got, c.want)
		}
	}
}
