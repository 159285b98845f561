package vault

import (
	"strings"
	"testing"
)

func TestHintsNameOnlySureMentions(t *testing.T) {
	content := files{
		"Zelda.md": "---\naliases: [BOTW]\nbroken: a: b\n---\n", "z1.md": "---\ntitle: Blade Runner\n---\n",
		"Templates/Kyoto.md": "", "2023-09-12.md": "", "a/Twin Peaks.md": "", "b/Twin Peaks.md": "",
	}
	for name := range strings.SplitSeq("Go,Home,Notes,People,Books,Rust,SQLite,REST,C++,C,Node.js,Databases,Machine learning,Out of Control,数据库,ロック,メモ", ",") {
		content[name+".md"] = ""
	}
	v := newVault(t, content)
	for _, c := range []struct{ title, text, want string }{
		{"Go home, people", "Notes on Books. Go on, let it go to the Home Office.", ""},
		{"Where To Go From Here", "We played Pokemon Go in Kyoto on 2023-09-12.", ""},
		{"An Out-of-Control rocket", "Ask Jane Rust at the Rust Belt Cafe.", ""},
		{"Go 1.26 is released", "", "Go"},
		{"A parser", "It is written in Go, not C.", "Go"},
		{"My car", "The rust is out of control; I trust Rusty and the rest.", ""},
		{"Rust gets a new borrow checker", "See sqlite.org", "Rust"},
		{"Why databases fail", "Even sqlite does.", "Databases, SQLite"},
		{"", "A REST server in C++ and Node.js", "Node.js, C++, REST"},
		{"", "Kelly wrote Out of Control about machine-learning.", "Out of Control, Machine learning"},
		{"", "Stop the machine. Learning is over.", ""},
		{"BOTW and Blade Runner", "", "z1, Zelda"},
		{"Twin Peaks", "", "a/Twin Peaks, b/Twin Peaks"},
		{"新的数据库发布", "ブロックのメモ", "数据库"},
		{"ロックの歴史", "", "ロック"},
		{"SQLite", "In Go, Rust, C++, REST and Node.js", "SQLite, Node.js, C++, Go, REST"},
	} {
		got := v.Hints([]Mention{{Title: c.title, Text: c.text}})[0].Pages
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q %q: got %q, want %q", c.title, c.text, got, c.want)
		}
	}
}

func TestHintsFindPagesThatCiteTheURL(t *testing.T) {
	v := newVault(t, files{
		"Stamped.md": postFront + postBlock, "Prose.md": "\xe9 See http://www.example.com/post/.", "Broken.md": "---\nurl: 'https://example.com/post'\n",
		"Longer.md": "https://example.com/post-2 https://other.example/post", "Wiki.md": "[x](https://w.example/Go_%28game%29)",
	})
	hints := v.Hints([]Mention{{URL: "https://example.com/post?utm_medium=rss"}, {URL: "https://w.example/Go_(game)"}, {}})
	equal(t, hints, []Hint{{[]string{}, []string{"Broken", "Prose", "Stamped"}}, {[]string{}, []string{"Wiki"}}, {[]string{}, []string{}}})
}
