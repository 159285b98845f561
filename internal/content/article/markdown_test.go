package article

import (
	"strings"
	"testing"
)

const baseURL = "https://me:secret@a.test/blog/post?token=1"

func TestMarkdown(t *testing.T) {
	for name, c := range map[string][2]string{
		"empty":      {"", ""},
		"plain text": {"one\ntwo\n\nAT&amp;T &amp;lt; 3 > 2", "one  \ntwo\n\nAT&T \\&lt; 3 > 2"},
		"emphasis":   {"<p>a <b>b</b> <i>c</i> <del>d</del></p><p>e</p>", "a **b** *c* ~~d~~\n\ne"},
		"heading":    {"<h2>The <b>big</b><br>news</h2>text", "**The big news**\n\ntext"},
		"hidden": {
			"a<script>x</script><!--x--><b style='opacity: 0'>x</b><i hidden>x</i>\u200b\U000E0041b",
			"ab",
		},
		"text area":      {"a<textarea><b>x</b> #y</textarea>b", "a\n\n\\<b>x\\</b> \\#y\n\nb"},
		"self-closed":    {`<iframe/><p>kept<br/>too</p>`, "kept  \ntoo"},
		"type parameter": {"<p>Vec<T> if a <b", `Vec\<T> if a \<b`},
		"images": {
			`<img src=x alt="A red boat"><img alt="IMG 1.jpg"><img alt=logo><img alt="🙂"><img alt="a pixel" width=1>`,
			"(image: A red boat) 🙂",
		},
		"relative link": {
			`go <a href="../x (1)" title="t">there </a>now`,
			"go [there](https://a.test/x%20%281%29) now",
		},
		"unsafe links": {
			`<a href="javascript:x()">a</a> <a href="obsidian://x">b</a> ` +
				`<a href="#n">c</a><a href="/i"><img src=x></a>`,
			"a b c",
		},
		"no forged image": {`Look!<a href="/x">here</a>`, "Look! [here](https://a.test/x)"},
		"card":            {`<a href="/x"><h3>Title</h3><p>text</p></a>`, "[Title text](https://a.test/x)"},
		"note syntax": {
			"<p>[[Page]] #tag {<span>{</span>x}} &lt;img&gt;</p><p># no</p>",
			"\\[\\[Page\\]\\] \\#tag {\\{x}} \\<img>\n\n\\# no",
		},
		"inline code": {"a <code>[[x]] `y`</code> b", "a `` [[x]] `y` `` b"},
		"empty list":  {"{<ol></ol>{", "{\n\n{"},
		"code block": {
			"<pre><code class='language-go'>a &lt; b\n\n\n\t```\n</code></pre>",
			"````go\na < b\n\n\n\t```\n````",
		},
		"runnable block": {"<pre class='language-dataviewjs'>x</pre>", "```\nx\n```"},
		"quoted code":    {"<blockquote><pre>a\n# b</pre></blockquote>", "> ```\n> a\n> # b\n> ```"},
		"lists": {
			"<ol start=3><li>a<ul><li>b</ul><li><pre>c\nd</pre></ol>",
			"3. a\n   \n   - b\n4. ```\n   c\n   d\n   ```",
		},
		"table": {
			"<table><tr><th>a<th>b<tr><td>c|d<td><p>e</p><code>f|g</code></table>",
			"| a | b |\n|---|---|\n| c\\|d | e `f\\|g` |",
		},
		"forged table": {"<code>a|b</code><br>:-|:-", "`a|b`  \n\\:-|:-"},
		"layout table": {"<table><tr><td><p>a</p><p>b</p><td>c</table>", "a\n\nb\n\nc"},
		"deep nesting": {strings.Repeat("<div>", 5000) + "#a<p>b", "\\#a\n\nb"},
		"deep quotes":  {strings.Repeat("<blockquote>", 100) + "a", strings.Repeat("> ", maxIndents) + "a"},
	} {
		got, err := Markdown(c[0], baseURL)
		if err != nil {
			t.Fatal(err)
		}
		if got != c[1] {
			t.Errorf("%s: got %q; want %q", name, got, c[1])
		}
	}
}

func TestRelativeLinkWithoutABase(t *testing.T) {
	got, err := Markdown(`<a href="/x">a</a> <a href="http://b.test">b</a>`, "")
	if err != nil {
		t.Fatal(err)
	}
	if got != "a [b](http://b.test)" {
		t.Error(got)
	}
}

func BenchmarkMarkdown(b *testing.B) {
	for name, fragment := range map[string]string{
		"article": strings.Repeat(`<h2>News</h2>`+
			`<p>The <a href="/f">ferry</a> sails <em>again</em> in March, they say.</p>`, 200),
		"deep":     strings.Repeat("<blockquote><b>", 50000) + "text",
		"nested":   strings.Repeat("<ul><li><s>", 160) + strings.Repeat("<p>text</p>", 10000),
		"unclosed": strings.Repeat("<p><font size=1><b class=a><i>text", 10000),
		"siblings": strings.Repeat("<span>a</span>", 20000) + strings.Repeat("<b>a</b>", 20000),
		"table":    "<table>" + strings.Repeat("<tr><td colspan=999999 rowspan=999999>a<td>b", 2000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Markdown(fragment, baseURL); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
