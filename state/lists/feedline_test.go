package lists

import (
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func TestTheMarkOfAPage(t *testing.T) {
	const notPage = "(a feed)"
	for ending, want := range map[string]string{
		"":                             notPage,
		"#page":                        notPage, // part of the URL
		" # page two of my list":       notPage,
		" #pages":                      notPage,
		" #page":                       "",
		"\t#PAGE  ":                    "",
		" # page":                      "",
		" #page # a remark":            "",
		" #page: main h2":              "main h2",
		" #page:main h2":               "main h2",
		" # Page: main h2":             "main h2",
		" #page main h2":               "main h2",
		" #page: #news li # a remark":  "#news li",
		` #page: a[href|="x"]:not(.y)`: `a[href|="x"]:not(.y)`,
	} {
		subscription := ParseFeedList("News|https://site.example/news" + ending + "\r\n").Feeds[0]
		got := subscription.Selector
		if !subscription.Page {
			got = notPage
		}
		if got != want || subscription.Name != "News" {
			t.Errorf("%q: %+v", ending, subscription)
		}
	}
}

func TestSetPageKeepsTheRestOfTheLine(t *testing.T) {
	for before, want := range map[string]string{
		"https://a.example":                           "https://a.example #page: h2",
		"Ep #1 | https://a.example \r\n":              "Ep #1 | https://a.example #page: h2\r\n",
		"#disabled https://a.example\t#mine\n":        "#disabled https://a.example #page: h2 # mine\n",
		"A|https://a.example #page: #old li # mine\n": "A|https://a.example #page: h2 # mine\n",
	} {
		list := ParseFeedList(before)
		list.SetPage(list.Feeds[0], "h2")
		if list.String() != want {
			t.Errorf("%q became %q", before, list.String())
		}
	}
}

func FuzzFeedLine(f *testing.F) {
	f.Add("#1 | fan", "https://a.example/?a|b", "main #x > a", true)
	f.Fuzz(func(t *testing.T, name, address, selector string, disabled bool) {
		wanted, err := NewSubscription(strings.ReplaceAll(name, "¦", ""), address)
		if err != nil {
			return
		}
		selector = prose.Clean(selector)
		isPlausible := !strings.Contains(" "+selector+" ", " # ") && !strings.HasPrefix(wanted.Name, `\#`)
		if !isPlausible {
			return
		}
		wanted.Page = true
		wanted.Selector = selector
		wanted.Disabled = disabled
		list := ParseFeedList("")
		list.Add(wanted)
		got, _ := ParseFeedList(list.String()).Find(wanted.ID)
		if !got.Page || got.Selector != selector || got.Disabled != disabled {
			t.Errorf("%+v came back as %+v", wanted, got)
		}
	})
}

func TestACommentIsWrittenBackWithItsMarksAndRemark(t *testing.T) {
	for typed, want := range map[string]string{
		"":                              "",
		"#mine":                         " # mine",
		"# page two # of three":         " # page two # of three",
		"# Starred # from my phone":     " #starred # from my phone",
		"#starred from my phone":        " #starred # from my phone",
		"#starred # page: h2":           " #starred #page: h2",
		"#page #starred":                " #starred #page",
		"#page : #news li # since 2027": " #page: #news li # since 2027",
	} {
		if got := parseMarks(typed).String(); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}
