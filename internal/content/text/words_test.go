package text

import (
	"strings"
	"testing"
)

func check(t *testing.T, apply func(string) string, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		got := apply(input)
		if got != want {
			t.Errorf("%q gave %q, want %q", input, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	check(t, Fold, map[string]string{
		"CAFE\u0301 — Don’t ＧＯ Привет": "café — don't go привет",
		"\u0301A": "\u0301a",
		"":        "",
	})
}

func TestWords(t *testing.T) {
	joined := func(text string) string { return strings.Join(Words(text), " ") }
	check(t, joined, map[string]string{
		"Ｇo 1.26，数据库 猫 Café":            "go 1.26 数据 据库 猫 café",
		"C, C++, C++20 and C# on .NET.": "c c++ c++ 20 and c# on .net",
		"ASP.NET, net gain, .gitignore": "asp .net net gain gitignore",
		"Notepad++ issue#12 2+2":        "notepad issue 12 2 2",
		"It is 3.5.0. Next is 4.":       "it is 3.5.0 next is 4",
		"Rust’s l'état O'Shea isn't":    "rust l état o shea isn t",
		"real-time snake_case 用go写":     "real time snake case 用 go 写",
		"हिन्दी में":                    "हिन्दी में",
		"?! \xff":                       "",
	})
}

func TestTerms(t *testing.T) {
	joined := func(text string) string { return strings.Join(Terms(text), " ") }
	check(t, joined, map[string]string{
		"database databases":     "databas databas",
		"replicated Replication": "replic replic",
		"news new":               "news new",
		"Cafés cafe":             "cafe cafe",
		"v3.5.0 3.5.0 V8":        "3.5.0 3.5.0 v8",
		"новости новостей":       "новост новост",
		"C++ .NET 数据":            "c++ .net 数据",
	})
}

func TestForIndexLetsEveryCJKCharacterStartATerm(t *testing.T) {
	check(t, English.forIndex, map[string]string{"数据库 Tables 猫": "数据 据库 库 tabl 猫 "})
}

func TestIsStopWord(t *testing.T) {
	cases := map[string]bool{"the": true, "what": true, "isn": true, "go": false, "c": false, "": false}
	for word, want := range cases {
		if IsStopWord(word) != want {
			t.Errorf("IsStopWord(%q) is not %v", word, want)
		}
	}
}

func TestCountWord(t *testing.T) {
	for word, want := range map[string]int{"go": 2, "c++": 1, "写": 1, "oin": 0, "": 0} {
		got := CountWord("go, going, ago, 用go写 c++", word)
		if got != want {
			t.Errorf("%q was counted %d times, want %d", word, got, want)
		}
	}
}

var benchmarkText = strings.Repeat("The committee’s report on replicated databases, released in version 3.5.0, "+
	"says that writers were waiting for locks far longer than anyone had measured before. ", 60)

func BenchmarkTerms(b *testing.B) {
	b.SetBytes(int64(len(benchmarkText)))
	for b.Loop() {
		Terms(benchmarkText)
	}
}
