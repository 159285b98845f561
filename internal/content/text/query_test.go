package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseQuery(t *testing.T) {
	expression := func(typed string) string { return ParseQuery(typed).expression() }
	check(t, expression, map[string]string{
		`Logs logs cats`:           `("log") AND ("log") AND ("cat")`,
		`"write ahead" log`:        `("write ahead") AND ("log")`,
		`“write ahead”`:            `("write ahead")`,
		`"write ahead`:             `("write") AND ("ahead")`,
		`log rust OR go OR zig`:    `("log") AND ("rust" OR "go" OR "zig")`,
		`rust or go`:               `("rust") AND ("go")`,
		`OR rust AND go OR`:        `("rust") AND ("go")`,
		`rust -game -"iron ore"`:   `(("rust")) NOT ("game" OR "iron ore")`,
		`git --force - push`:       `("git") AND ("forc") AND ("push")`,
		`real-time`:                `("real time")`,
		`what is the WAL?`:         `("wal")`,
		`WHAT IS THE WAL`:          `("wal")`,
		`the WHO report`:           `("who") AND ("report")`,
		`the who`:                  `("the") AND ("who")`,
		`"the" log`:                `("the") AND ("log")`,
		`C++ C# .NET`:              `("c++") AND ("c#") AND (".net")`,
		`title:x* NEAR(b) ^c {d}"`: `("titl x") AND ("near b") AND ("c") AND ("d")`,
		`数据库，猫`:                    `("数据 据库") AND ("猫"*)`,
		`使用go写`:                    `("使用 用 go 写"*)`,
	})
}

func TestClosestTakesAnyWord(t *testing.T) {
	expression := func(typed string) string { return ParseQuery(typed).Closest().expression() }
	check(t, expression, map[string]string{
		`"state of the art" -game`: `(("state" OR "art")) NOT ("game")`,
		`cat or dog OR rat`:        `("cat" OR "dog" OR "rat")`,
		`red cats`:                 `("red" OR "cat" OR "red" OR "cat" OR "red cat")`,
		`数据库`:                      `("数据" OR "据库" OR "数据" OR "据库" OR "数据 据库")`,
	})
}

func TestIsSentence(t *testing.T) {
	for typed, want := range map[string]bool{
		"how does sqlite replicate its log?": true,
		"sqlite replication log backup":      false,
		"Bank of England":                    false,
		`"state of the art" sqlite log`:      false,
	} {
		if ParseQuery(typed).IsSentence() != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}

func TestSnippetOfALongText(t *testing.T) {
	for padding := 300; padding < 700; padding++ {
		text := "A lock. " + strings.Repeat("Other words. ", padding) +
			"The writer holds a lock. " + strings.Repeat("More. ", 900)
		got := ParseQuery("lock writer").Snippet(text, 60)
		if !strings.Contains(got, "The writer holds a lock.") || !strings.HasPrefix(got, "…") {
			t.Fatalf("after %d sentences: %q", padding, got)
		}
	}
}

func TestEmptyQueries(t *testing.T) {
	for _, typed := range []string{"", " ?! ", `""`, "-word", "-"} {
		query := ParseQuery(typed)
		if !query.Empty() || !query.Closest().Empty() || query.Matches(query.Count("a", "b")) {
			t.Errorf("%q is not empty", typed)
		}
	}
}

func TestMatches(t *testing.T) {
	const title = "Write-ahead logs in C++"
	body := strings.Repeat("filler ", 127) + "Replicated databases, v3.5.0, at the École. 本周的数据库新闻"
	for typed, want := range map[string]bool{
		"log replication":       true,
		`"write ahead logging"`: true,
		`"replicated database"`: true,
		`"ahead write"`:         false,
		`"c++ filler"`:          false,
		"c++":                   true,
		"c":                     false,
		"3.5.0 ecole":           true,
		"data":                  false,
		"mysql OR database":     true,
		"log -database":         false,
		`log -"log database"`:   true,
		"数据库":                   true,
		"闻":                     true,
		"库":                     true,
		"数库":                    false,
	} {
		query := ParseQuery(typed)
		if query.Matches(query.Count(title, body)) != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}

func TestRank(t *testing.T) {
	documents := [][2]string{
		{"Once", "SQLite in a cafe"},
		{"SQLite", "An embedded database"},
		{"Often", "sqlite, SQLITE and SQLite"},
		{"Other", "A database for bread"},
	}
	for _, c := range []struct {
		typed   string
		order   []int
		closest bool
	}{
		{"sqlite", []int{1, 2, 0}, false},
		{"sqlite database", []int{1}, false},
		{"cafe database -embedded", []int{0, 3}, true},
		{"nothing", nil, false},
	} {
		query := ParseQuery(c.typed)
		var counts []Counts
		for _, document := range documents {
			counts = append(counts, query.Count(document[0], document[1]))
		}
		scores, closest := query.Rank(counts)
		var order []int
		for slices.Max(scores) > 0 {
			best := slices.Index(scores, slices.Max(scores))
			order = append(order, best)
			scores[best] = 0
		}
		if !slices.Equal(order, c.order) || closest != c.closest {
			t.Errorf("%q gave %v, closest %v", c.typed, order, closest)
		}
	}
}

func TestSnippet(t *testing.T) {
	const text = "Locks come first. Then there is a long stretch about something else entirely.\n" +
		"Here Writers wait for LOCKS all day, and nobody knows why that should be so. The end"
	snippet := func(typed string) string { return ParseQuery(typed).Snippet(text, 50) }
	check(t, snippet, map[string]string{
		"lock":        "Locks come first. Then there is a long stretch…",
		"writer lock": "…Here Writers wait for LOCKS all day, and nobody…",
		"end":         "…The end",
		"bread -lock": "",
	})
	got := ParseQuery("数据库").Snippet(strings.Repeat("无关的话", 20)+"。本周的数据库新闻"+strings.Repeat("无关的话", 20), 20)
	if got != "…本周的数据库新闻无关的话无关的话无关…" {
		t.Errorf("got %q", got)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add(`a OR "b c" -d 数据 C++ v1.2 ¼ "`, "B c ﬁ 数据库 İ .net's")
	f.Fuzz(func(t *testing.T, typed, body string) {
		query := ParseQuery(typed)
		for _, p := range query.phrases {
			if slices.Contains(p, "") || strings.ContainsAny(strings.Join(p, ""), "\" \x00") {
				t.Fatalf("the phrase %q would not stay text", p)
			}
		}
		snippet := query.Snippet(body, 20)
		if utf8.RuneCountInString(snippet) > 20 {
			t.Errorf("the snippet %q is too long", snippet)
		}
		quoted := ParseQuery(`"` + body + `"`)
		if !strings.ContainsAny(body, quotes) && !quoted.Empty() && !quoted.Matches(quoted.Count("", body)) {
			t.Errorf("%q does not find itself", body)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	query := ParseQuery("replication lock")
	b.SetBytes(int64(len(benchmarkText)))
	for b.Loop() {
		query.Count("", benchmarkText)
	}
}

func TestASnippetIsFoundHoweverTheWordIsWritten(t *testing.T) {
	padding := strings.Repeat("Прочие слова. ", 20)
	for written, typed := range map[string]string{
		"ÉCOLES": "ecole", "e\u0301cole": "école", "Ｒｕｓｔ": "rust", "ﬁlters": "filter",
		"Writer’s": "writer", "V3.5.0": "3.5.0",
	} {
		got := ParseQuery(typed).Snippet(padding+written+" here. "+padding, 40)
		if !strings.HasPrefix(got, "…"+written) {
			t.Errorf("%q in %q: got %q", typed, written, got)
		}
	}
}
