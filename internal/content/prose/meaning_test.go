package prose

import (
	"strings"
	"testing"
)

func TestRaisedAndLoweredText(t *testing.T) {
	check(t, Text, map[string]string{
		"10<sup>6</sup> litres":                          "10^6 litres",
		"10<sup>&minus;<b>3</b></sup>":                   "10^−3",
		"2<sup>n+1</sup>, x<sup>2</sup>y":                "2^(n+1), x^2 y",
		"2<sup>2<sup>n</sup></sup>":                      "2^(2^n)",
		`10<span style="vertical-align:super">6</span>`:  "10^6",
		"the 1<sup>st</sup> Acme<sup>®</sup>":            "the 1st Acme®",
		"H<sub>2</sub>O, x<sub>i</sub>, 101<sub>2</sub>": "H2O, x_i, 101_2",
		"log<sub>2</sub>8":                               "log2 8",
		"3<sup>1</sup>/<sub>2</sub> cups":                "3 1/2 cups",
		`in 2020<sup><a href="#n">1</a></sup>`:           "in 2020[1]",
		`in 2020<a href="#n"><sup>1</sup></a>`:           "in 2020[1]",
		`in 2020<sup>[1]</sup>`:                          "in 2020[1]",
		`about <a href="/x">10<sup>6</sup></a>`:          "about 10^6",
		"<p>10<sup>6</p><p>next":                         "10^6 next",
		"<ruby>東京<rt>とうきょう</rt></ruby>へ":                 "東京(とうきょう)へ",
		"<ruby>東<rp>(<rt>とう<rp>)</rp>京<rt>きょう</ruby>":    "東(とう)京(きょう)",
	})
}

func TestStruckTextIsLeftOut(t *testing.T) {
	check(t, Text, map[string]string{
		"<del>40</del><ins>25</ins>":                            "25",
		"is <s>safe</s> closed":                                 "is closed",
		"<STRIKE><p>old</p><p>older</p></STRIKE>new":            "new",
		`<span style="text-decoration: line-through">9</span>5`: "5",
		"the <s> token starts a sentence, <span>it says</span>": "the <s> token starts a sentence, it says",
	})
}

func TestAFormulaIsReadOnce(t *testing.T) {
	const (
		mathML = `<mi>m</mi><msup><mi>c</mi><mn>2</mn></msup>`
		katex  = `<span class="katex"><span class="katex-mathml"><math><semantics><mrow>` + mathML + `</mrow>` +
			`<annotation encoding="application/x-tex">mc^2</annotation></semantics></math></span>` +
			`<span class="katex-html" aria-hidden="true"><span>m</span><span>c</span><span>2</span></span></span>`
		mathJax = `<span class="MathJax_Preview">mc2</span><span class="MathJax"><nobr>mc2</nobr></span>` +
			`<script type="math/tex">mc^2</script>`
		wiki = `<span style="display:none"><math>` + mathML + `</math></span>` +
			`<img class="mwe-math-fallback-image-inline" aria-hidden="true" alt="{\displaystyle mc^2}">`
		fraction = `<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac><mi>x</mi></math>`
	)
	for _, formula := range []string{"<math>" + mathML + "</math>", katex, mathJax, wiki} {
		check(t, Text, map[string]string{"So " + formula + " holds": "So mc^2 holds"})
	}
	check(t, Text, map[string]string{
		`<math><mi>a</mi><mtext style="display:none">x</mtext></math>`: "a",
		fraction: "(a+b)/2 x",
		"<m:math><m:msqrt><m:mn>2</m:mn></m:msqrt></m:math>!": "√(2)!",
		`<math alttext="x_i"><mi>xi</mi></math>`:              "x_i",
		`<p>If $a<b$ and $c>d$ then</p>`:                      "If $a<b$ and $c>d$ then",
		`<p>If \(0<p \le 1\) holds</p><p>next</p>`:            `If \(0<p \le 1\) holds next`,
		`a<script type="math/tex"></script>b<math/>c`:         "abc",
	})
}

func TestHiddenTextIsDropped(t *testing.T) {
	for _, style := range []string{
		"font-size:0", "FONT-SIZE: 0.0em", "font-size:1px", "font:0/0 a", "color:transparent",
		"color:rgba(0, 0, 0, 0)", "color:rgb(0 0 0 / 0%)", "color:#fff0", "color:#fff;background:#fff",
		"position:absolute;left:-9999px", "top:-100em", "text-indent:-9999px", "transform:translateX(-9999px)",
		"max-height:0", "height:0;overflow:hidden", "display:/**/none", `displ\61 y:n\one`,
		"display:none!important;display:block", "opacity:.0", "visibility:collapse", "transform:scale(0)",
		"clip:rect(0 0 0 0)", "clip-path:inset(50%)",
	} {
		check(t, Text, map[string]string{`a <span style="` + style + `">x<b>y</b></span> b`: "a b"})
	}
	check(t, Text, map[string]string{
		"a\uFE00\uFE01\uFE0Fb\u3164\uFFA0c\u200d\u200c\u200dd\u034F":     "abcd",
		"🙂\uFE0F\uFE03\uFE0E":                                            "🙂",
		`<div style="font-size:0"><i style="font-size:2em">x</i></div>a`: "a",
	})
}

func TestTextThatOnlySeemsHiddenStays(t *testing.T) {
	for _, fragment := range []string{
		`<div style="font-size:0"><p style="font-size:14px">seen</p></div>`,
		`<div style="color:transparent"><p style="color:#000">seen</p></div>`,
		`<h1 style="color:transparent;background-clip:text">seen</h1>`,
		`<p style="font-size:0.8em;opacity:0.5;left:-10px;color:rgb(0,0,0);max-height:100%">seen</p>`,
		`<p style="font:normal 400 12px/1 serif">seen</p>`,
		`<div style="height:0;overflow:hidden;padding-bottom:56%">seen</div>`,
		`<p hidden>x<div>seen</div>`,
		`<table><tr><td hidden>x<td>seen</table>`,
		`<ul><li hidden><b>x<li>seen</ul>`,
	} {
		check(t, Text, map[string]string{fragment: "seen"})
	}
	for _, text := range []string{"❤\uFE0F\u200d🔥", "1\uFE0F\u20E3", "می\u200cخواهم"} {
		check(t, Text, map[string]string{text: text})
	}
}

func TestLabelsAndMedia(t *testing.T) {
	check(t, Text, map[string]string{
		`<a href="/c">Comments</a>`:                             "",
		`<p><a href="/c">Read more</a></p>`:                     "",
		`<p><a href="/c">Ferry</a></p>sails`:                    "Ferry sails",
		`<a href="/c">The ferry sails again in March</a>`:       "The ferry sails again in March",
		`<img src="a.png" title="The joke." alt="The joke.">`:   "(image: The joke.)",
		`<img src="a.png" title="The joke.">Words`:              "Words",
		`<iframe src="//films.example/1">no frames</iframe>`:    "(embedded: https://films.example/1)",
		`<video><source src="https://a.example/1.mp4"></video>`: "(embedded: https://a.example/1.mp4)",
		`<iframe width="1" src="https://a.example/"></iframe>`:  "",
	})
}

func TestOnlyAnEmptyLineEndsABlockOfPlainText(t *testing.T) {
	var got []string
	for block := range Blocks("An update of\r\nDebian 11.\r\n \r\nNext") {
		got = append(got, block.Text)
	}
	if joined := strings.Join(got, "|"); joined != "An update of Debian 11.|Next" {
		t.Error(joined)
	}
}

func TestTitle(t *testing.T) {
	check(t, Title, map[string]string{
		"Cut&copy on Tips&notes; &copy; &amp;&#39; &": "Cut&copy on Tips&notes; © &' &",
		`Why is <input type="date"> blank?`:           `Why is <input type="date"> blank?`,
		`<a href="/x">Hi</a>`:                         "Hi",
		"10<sup>6</sup>":                              "10^6",
	})
}

func TestDecode(t *testing.T) {
	for _, test := range []struct{ data, label, want string }{
		{"café", "iso-8859-1", "café"},
		{"caf\xe9", "iso-8859-1", "café"},
		{"caf\xe9", "", "caf\uFFFD"},
		{"\x1b$BF|K\\\x1b(B", "iso-2022-jp", "日本"},
	} {
		if got := string(Decode([]byte(test.data), test.label)); got != test.want {
			t.Errorf("%q as %q: got %q, want %q", test.data, test.label, got, test.want)
		}
	}
}

func TestShorten(t *testing.T) {
	picture := `<img src="data:image/png;base64,` + strings.Repeat("A", 2*MaxHTML) + `">after`
	if got, cut := Shorten(picture); cut || Text(got) != "after" {
		t.Errorf("an embedded picture: got %.80q, %v", got, cut)
	}
	got, cut := Shorten(strings.Repeat(`<a href="/x">é</a> `, MaxHTML/10))
	if !cut || len(got) > MaxHTML || !strings.HasSuffix(Text(got), "for one item.)") {
		t.Errorf("a long text: got %d bytes, %v", len(got), cut)
	}
}

func FuzzVisibleHTML(f *testing.F) {
	f.Add(`<p>1<sup>2<a>3</sup><math><mfrac><mi>a</mi></math><ruby>a<rt>b</ruby><s>x</s>$a<b$</p>`)
	f.Add(`<pre><b class="ln">1</b></pre><video><source src=x></video><i style="font:0/0 a;c\6flor:/**/red">`)
	f.Fuzz(func(t *testing.T, fragment string) {
		if visible := strings.ToLower(VisibleHTML(fragment)); strings.HasPrefix(visible, "<script>") {
			t.Errorf("%q", visible)
		}
		if text := Text(fragment); text != Clean(text) {
			t.Errorf("%q is not clean", text)
		}
	})
}
