package prose

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
)

func check(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		if got := convert(input); got != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestText(t *testing.T) {
	check(t, Text, map[string]string{
		"<p>one</p><p>two</p>":                      "one two",
		"un<b>bro</b>ken<br>line":                   "unbroken line",
		"<p hidden>a<p>b":                           "b",
		"<td>a</td><td>b&nbsp;&amp; c</td>":         "a b & c",
		`<iframe src="x"/>after`:                    "after",
		"Vec<T> by <me@site.example>, <o:p>x</o:p>": "Vec<T> by <me@site.example>, x",
		"if a <b":                                          "if a <b",
		`cut <a href="https://site`:                        "cut",
		"a\u202e\U000E0041\x08b 👩\u200d💻":                  "ab 👩\u200d💻",
		strings.Repeat("<div>", 1000) + "<i hidden>a</i>b": "b",
	})
}

func TestExcerptCountsCharacters(t *testing.T) {
	check(t, func(text string) string { return Excerpt(text, 10) }, map[string]string{
		"exactly 10":    "exactly 10",
		"one two three": "one two…",
		"<p>一二三四五</p><p>六七八九十</p>": "一二三四五…",
		"一二三四五六七八九十一":              "一二三四五六七八九…",
	})
}

func TestEscapeIsSparing(t *testing.T) {
	check(t, Escape, map[string]string{
		"C# costs $5 (snake_case) - 50% off! Q&A: https://a.example/x#y": "" +
			"C# costs $5 (snake_case) - 50% off! Q&A: https://a.example/x#y",
		"[[Page]] #tag {{date}} <% x %> %%c%% ==hi== $x$ a:: b ^id": "" +
			`\[\[Page\]\] \#tag {\{date}} \<\% x %> %\%c%\% =\=hi=\= \$x\$ a:\: b \^id`,
		"1. obsidian://open": `1\. obsidian\://open`,
	})
}

func TestLink(t *testing.T) {
	check(t, func(address string) string { return Link("a]", address) }, map[string]string{
		"https://a.example/x (y)[[z]]": `[a\]](https://a.example/x%20%28y%29%5B%5Bz%5D%5D)`,
		"http://[::1]:80/":             `[a\]](http://[::1]:80/)`,
		"javascript:x":                 `a\]`,
		"":                             `a\]`,
	})
}

func FuzzText(f *testing.F) {
	f.Add("<p>a<script>b</script><T> &amp;\u200b<div style='display:none'>c</div><!-- d")
	f.Fuzz(func(t *testing.T, fragment string) {
		if text := Text(
			fragment,
		); text != Clean(text) || !utf8.ValidString(text) ||
			utf8.RuneCountInString(Excerpt(fragment, 20)) > 20 {
			t.Errorf("%q", text)
		}
	})
}

// FuzzEscape checks that escaped text renders as itself, wherever we put it.
func FuzzEscape(f *testing.F) {
	for _, seed := range []string{
		"# a #", "1) *b* _c_ ~~d~~ `e`", "![x](y) <b> &amp; \\", "---", "+ [ ] a | b", "> ===", "a#",
	} {
		f.Add(seed)
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table, extension.TaskList))
	f.Fuzz(func(t *testing.T, text string) {
		for frame, wantTags := range map[string]int{"%s": 1, "### %s": 1, "> %s": 2, "- %s": 2, "[%s](u)": 2} {
			var rendered bytes.Buffer
			if err := markdown.Convert([]byte(strings.Replace(frame, "%s", Escape(text), 1)), &rendered); err != nil {
				t.Fatal(err)
			}
			tags, shown := 0, ""
			for tokens := html.NewTokenizer(&rendered); tokens.Next() != html.ErrorToken; {
				if token := tokens.Token(); token.Type == html.TextToken {
					shown += token.Data
				} else if token.Type != html.EndTagToken {
					tags++
				}
			}
			if want := Clean(text); want != "" && (strings.TrimSpace(shown) != want || tags != wantTags) {
				t.Errorf("%q in %q shows %q in %d tags", want, frame, shown, tags)
			}
		}
	})
}

func TestEscapeUnlinked(t *testing.T) {
	for text, want := range map[string]string{
		"plain words":               "plain words",
		"see https://example.com/a": `see https\://example.com/a`,
		"see www.example.com":       `see www\.example.com`,
		"[a](http://example.com)":   `\[a\](http\://example.com)`,
	} {
		if got := EscapeUnlinked(text); got != want {
			t.Errorf("EscapeUnlinked(%q) = %q, want %q", text, got, want)
		}
	}
}
