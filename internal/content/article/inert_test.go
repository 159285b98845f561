package article

import (
	"flag"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

var pieces = strings.Fields(
	`<p> </p> <br> <hr> <h1> </h1> <b> </b> <i> </i> <s> </s> <span> </span> <ul> <ol> <li> </ul> </ol>
	<blockquote> </blockquote> <pre> </pre> <code> </code> <table><tr><td>a<td>b<tr><td> <td> </table> <a/href=/x> </a>
	<a/href=javascript:x> <img/src=x/alt=!> word word &#32; &#10; &#9; &#13; &#xF002; &#1; &nbsp;
	! [ ] [[x]] ![x](y) (y) # #tag { {{x}}
	% &lt;b&gt; &lt; &gt; &amp; \ | - = * _ ~ ~~~ 1. : :-: :-|:- <del>
	<code>[[x]]|#tag</code> <pre>#tag&#10;&#10;#tag</pre> ` + "` ```",
)

func TestNothingComesAlive(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	rapid.Check(t, func(t *rapid.T) {
		markdown, err := Markdown(
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 8, 60).Draw(t, "pieces"), ""),
			baseURL,
		)
		if err != nil {
			t.Fatal(err)
		}
		if markdown != visible(markdown) {
			t.Fatalf("%q", markdown)
		}
		source := []byte("> " + strings.ReplaceAll(markdown, "\n", "\n> "))
		_ = ast.Walk(parser.Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
			if isLive(node, source) {
				t.Fatalf("live %v in %q", node.Kind(), markdown)
			}
			return ast.WalkContinue, nil
		})
	})
}

func isLive(node ast.Node, source []byte) bool {
	switch node := node.(type) {
	case *ast.Heading, *ast.Image, *ast.RawHTML, *ast.HTMLBlock, *ast.AutoLink:
		return true
	case *ast.Link:
		return string(node.Destination) != "https://a.test/x"
	case *ast.Text:
		around := string(source[node.Segment.Start-1 : node.Segment.Stop])
		around = strings.NewReplacer(`\\`, "..", `\[`, "..", `\#`, "..", `\{`, "..").Replace(around)
		return node.Parent().Kind() != ast.KindCodeSpan &&
			(strings.Contains(around, "[[") || strings.Contains(around, "{{") || strings.Contains(around, "#tag"))
	}
	return false
}
