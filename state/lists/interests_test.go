package lists

import (
	"reflect"
	"strings"
	"testing"
)

func TestInterestsAreReadAsPeopleTypeThem(t *testing.T) {
	const full = "databases | words: Postgres, write-ahead log | page: Storage"
	for typed, want := range map[string]string{
		full: full,
		"- databases|Words:Postgres,write-ahead log,|Page:[[Storage]]":          full,
		"1. databases; page = Storage; words = Postgres; write-ahead log":       full,
		"\t“databases”\twords: 'Postgres', \"write-ahead log\"\tpage: Storage ": full,
		full + " # since March": full,
		"databases | words: Postgres\rDatabases | words: postgres, write-ahead log | page: Storage": full,

		"数据库｜words：索引，事务":          "数据库 | words: 索引, 事务",
		"NOT: sport":               "not: sport",
		"* not sport":              "not: sport",
		`"Not for profit"`:         `"Not for profit"`,
		"\x1b[1;32mGo\x1b[m\x1b[K": "Go",
		`Go|Alert="Go 2" -game`:    `Go | alert: "Go 2" -game`,
		"weather alert: storms":    "weather alert: storms",
		"notebooks":                "notebooks",
		"C# and F#":                "C# and F#",
		"# a comment\n\n  \r\nGo":  "Go",
	} {
		list := ParseInterests(typed)
		if len(list.Interests) != 1 || len(list.Problems) > 0 || list.Interests[0].String() != want {
			t.Errorf("%q gave %v %q, want %q", typed, list.Interests, list.Problems, want)
		}
	}
}

func TestUnreadableInterestsAreNamedAndKept(t *testing.T) {
	const file = "Go\ndatabases | Postgres\nnot:\nRust | page: A | page: B\n"
	list := ParseInterests(file)
	want := []string{
		"interests.txt line 2 is skipped: a `|` must be followed by `words:`, `page:` or `alert:`",
		"interests.txt line 3 is skipped: it names no topic",
		"interests.txt line 4 is skipped: it names two pages",
	}
	if !reflect.DeepEqual(list.Problems, want) || len(list.Interests) != 1 || list.String() != file {
		t.Errorf("got %v, %q, %q", list.Interests, list.Problems, list.String())
	}
}

func TestEditingInterestsKeepsOtherLines(t *testing.T) {
	list := ParseInterests("# mine\r\n- Go\r\ndatabases # for work\r\nnot sport")
	for _, interest := range []Interest{{Text: "Databases", Words: []string{"SQLite"}}, {Text: "go"}, {Text: "tides"}} {
		_, err := list.Add(interest)
		if err != nil {
			t.Fatal(err)
		}
	}
	_, found := list.Remove("not: Sport")
	const want = "# mine\r\n- Go\r\ndatabases | words: SQLite # for work\r\ntides\r\n"
	if !found || list.String() != want {
		t.Errorf("got %q, want %q", list.String(), want)
	}
}

func TestNewInterestRefusesWhatTheFileCannotHold(t *testing.T) {
	for _, text := range []string{"", "???", "a | b", "Go | page: X", strings.Repeat("long ", 1000)} {
		_, err := NewInterest(Interest{Text: text})
		if err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

func FuzzInterests(f *testing.F) {
	f.Add("not: a | words: b, c | page: [[d]]", "#go", "x,y", "Page")
	f.Add("- a\r\n", "not for profit", "\"x\"", "")
	f.Fuzz(func(t *testing.T, file, text, words, page string) {
		list := ParseInterests(file)
		interest, err := NewInterest(Interest{Text: text, Words: []string{words}, Page: page})
		if err != nil {
			return
		}
		added, err := list.Add(interest)
		if err != nil {
			return
		}
		reread := ParseInterests(list.String())
		at := reread.index(added.Text)
		if at < 0 || reread.Interests[at].String() != added.String() {
			t.Errorf("added %q, but the file has %v", added, reread.Interests)
		}
	})
}
