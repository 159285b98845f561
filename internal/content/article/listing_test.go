package article

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// listings holds the code "a()\n  b()" as highlighters write it with line numbers.
var listings = map[string]string{
	"a column with classes": `<div class="highlight"><table class="highlighttable"><tr><td class="linenos">` +
		`<div><pre>1` + "\n" + `2</pre></div></td><td class="code"><div>` +
		`<pre>a()` + "\n" + `  b()</pre></div></td></table></div>`,
	"a bare column": "<table><tr><td><pre>1\n2\n</pre></td>\n<td>\n<pre>a()\n  b()\n</pre></td></tr></table>",
	"a table in the block": `<pre><code><table><tbody><tr><td class="rouge-gutter gl"><pre class="lineno">1` + "\n" +
		`2</pre></td><td><pre>a()` + "\n" + `  b()</pre></td></tr></tbody></table></code></pre>`,
	"a table in code alone": `<code><table class="rouge-table"><tbody><tr><td class="rouge-gutter gl">` +
		`<pre class="lineno">1` + "\n" + `2` + "\n" + `</pre></td><td class="rouge-code"><pre>a()` + "\n" +
		`  b()` + "\n" + `</pre></td></tr></tbody></table></code>`,
	"rows in code alone": `<div><code><table><tr><td class="gutter">1</td><td>a()</td></tr>` +
		`<tr><td class="gutter">2</td><td>&nbsp;&nbsp;b()</td></tr></table></code></div>`,
	"a row for each line": `<table class="highlight"><tr><td class="blob-num"></td>` +
		`<td class="blob-code">a()</td></tr>` +
		`<tr><td class="blob-num"></td><td class="blob-code">  b()</td></tr></table>`,
	"a div for each line": `<div class="syntaxhighlighter"><table><tr><td class="gutter">` +
		`<div>1</div><div>2</div></td>` +
		`<td class="code"><div><code>a()</code></div><div><code>&nbsp;&nbsp;b()</code></div></td></tr></table></div>`,
	"numbers in the lines": `<pre class="line-numbers"><span class="ln">1</span>a()` + "\n" +
		`<span style="user-select:none">2</span>  b()</pre>`,
	"white-space": `<div style="white-space: pre"><div>a()</div><div>  b()</div></div>`,
	"code alone":  `<code style="white-space:pre-wrap">a()` + "\n" + `  b()</code>`,
}

func TestListingsGiveOnlyTheirCode(t *testing.T) {
	for name, listing := range listings {
		got, err := Markdown(listing, baseURL)
		if err != nil {
			t.Fatal(err)
		}
		if got != "```\na()\n  b()\n```" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestLinesAndNumbersThatAreNoListing(t *testing.T) {
	for fragment, want := range map[string]string{
		`Take bus <span class="line-number">42</span>`: "Take bus 42",
		"<pre>1\n2</pre>": "```\n1\n2\n```",
		"<p style='white-space:pre-line'>one\ntwo</p>": "one  \ntwo",
		"0:00 Intro\n5:00 <b>Guest</b>\n\nThanks":      "0:00 Intro  \n5:00 **Guest**\n\nThanks",
		"<p>one\ntwo</p>":                                        "one two",
		"<pre>x = <del>1</del>2</pre>":                           "```\nx = 2\n```",
		"<del><p>one</p><p><b>two</b></p></del>":                 "~~one~~\n\n**~~two~~**",
		`<base href="/2027/post.html"><a href="b.html">next</a>`: "[next](https://a.test/2027/b.html)",
	} {
		got, err := Markdown(fragment, baseURL)
		if err != nil {
			t.Fatal(err)
		}
		if got != want {
			t.Errorf("%s: got %q; want %q", fragment, got, want)
		}
	}
}

func TestReadKeepsAllOfAPostThatIsMostlyCode(t *testing.T) {
	step := func(number, lines int) string {
		var numbers, code strings.Builder
		for line := range lines {
			fmt.Fprintf(&numbers, "%d\n", 701+line)
			fmt.Fprintf(&code, "call(a, b, c, %d) <span class=comment>// note %d</span>\n", line, number)
		}
		return fmt.Sprintf(
			`<div><h2>Step %d</h2><p>Do this.</p><div class="highlight"><table><tr><td><pre>%s</pre></td>`+
				`<td><pre>%s</pre></td></tr></table></div></div>`,
			number,
			&numbers,
			&code,
		)
	}
	post := "<h1>How to</h1>" + step(1, 3) + step(2, 8) + "<div><div>" + step(3, 90) + story + "</div></div>"
	for _, source := range []string{page(post), "<nav>Menu</nav><div>" + post + "</div><footer>Imprint</footer>"} {
		content, err := mainHTML(source, "https://a.test/")
		if err != nil {
			t.Fatal(err)
		}
		got, _ := Markdown(content, "")
		for text, want := range map[string]bool{
			"Step 1": true, "note 1": true, "note 2": true, "note 3": true, "ferry": true,
			"701": false, "Menu": false, "Imprint": false,
		} {
			if strings.Contains(got, text) != want {
				t.Errorf("%q present should be %v in:\n%.400s", text, want, got)
			}
		}
	}
}

func TestReadAndConsent(t *testing.T) {
	const (
		notice = "<p>We and our partners use cookies to store and read information on your device, to measure " +
			"audiences, and to choose adverts. You can withdraw your consent at any time in the privacy settings, " +
			"and read more in our cookie policy.</p>"
		german = "<p>Für die Nutzung mit Werbung werden Cookies gesetzt, um Inhalte zu messen, Profile zu bilden und " +
			"Anzeigen auszuwählen. Ihre Einwilligung können Sie jederzeit widerrufen, mehr dazu steht in der " +
			"Datenschutzerklärung am Ende jeder Seite.</p><button>Akzeptieren und weiter</button>"
		report = "<p>The regulator fined the shop on Monday, because its cookie banner made consent hard to refuse.</p>"
	)
	banner := `<div id="cookie-banner">` + strings.Repeat(notice, 9) + "<button>Accept all</button></div>"
	dialog := `<div role="dialog">` + strings.Repeat(notice, 9) + "</div>"
	for name, test := range map[string]struct{ page, want string }{
		"a consent page":               {notice + notice, ""},
		"one in German":                {"<title>Cookies</title>" + german, ""},
		"one in Turkish":               {"<p>" + strings.Repeat("Bu sitede çerez (cookie) kullanılır. ", 8), ""},
		"a dated report on cookies":    {`<time datetime="2027-01-02">` + strings.Repeat(report, 4), "regulator"},
		"a headline on cookies":        {"<h1>Cookie fine</h1>" + strings.Repeat(report, 4), "regulator"},
		"a dialog over nothing":        {dialog, ""},
		"a dialog over an article":     {dialog + page(strings.Repeat(story, 3)), "ferry"},
		"a banner over an article":     {banner + page(strings.Repeat(story, 3)), "ferry"},
		"an article on cookie banners": {banner + page(strings.Repeat(report, 4)), "regulator"},
		"a recipe":                     {`<div class="tag-cookies">` + strings.Repeat(story, 3) + "</div>", "ferry"},
	} {
		got, err := mainHTML(test.page, "https://a.test/")
		if errors.Is(err, ErrConsent) != (test.want == "") || !strings.Contains(got, test.want) ||
			strings.Contains(got, "partners") {
			t.Errorf("%s: got %.200q, %v", name, got, err)
		}
	}
}
