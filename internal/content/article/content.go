package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Only these may label a code block: note apps run blocks with labels such as "dataviewjs".
const languages = "bash c clojure console cpp csharp css diff dockerfile elixir erlang go haskell html ini java " +
	"javascript js json jsx kotlin lisp lua makefile markdown nix ocaml perl php powershell py python r ruby rust " +
	"scala sh shell sql swift toml ts tsx typescript xml yaml zig zsh"

// visible drops invisible characters, and the one that the converter uses as a mark of its own.
func visible(text string) string {
	return prose.Visible(strings.ReplaceAll(text, codeNewline, ""))
}

// pictureText returns what an image says, set apart from the words around it unless it is an emoji.
func pictureText(image *html.Node) string {
	text := visible(prose.DescribePicture(attribute(image, "alt"), attribute(image, "title")))
	if strings.HasPrefix(text, "(") {
		return " " + text + " "
	}
	return text
}

func appendInlineCode(into, node *html.Node) {
	text := strings.ReplaceAll(visible(textOf(node)), "\n", " ")
	code := strings.TrimSpace(text)
	if code == "" {
		appendText(into, text)
		return
	}
	before, after, _ := strings.Cut(text, code)
	appendText(into, before)
	appendText(appendElement(into, atom.Code), code)
	appendText(into, after)
}

func appendCodeBlock(into, pre *html.Node) {
	code := strings.TrimRight(strings.TrimLeft(visible(textOf(pre)), "\n"), " \t\n")
	if code == "" {
		return
	}
	block := appendElement(into, atom.Pre)
	appendText(block, code)
	if language := languageOf(pre); language != "" {
		block.Attr = []html.Attribute{{Key: "class", Val: "language-" + language}}
	}
}

// languageOf reads a class such as "language-go" on a code block or its first element.
func languageOf(pre *html.Node) string {
	classes := attribute(pre, "class")
	for child := range pre.ChildNodes() {
		if child.Type == html.ElementNode {
			classes += " " + attribute(child, "class")
			break
		}
	}
	for class := range strings.FieldsSeq(strings.ToLower(classes)) {
		prefix, name, _ := strings.Cut(class, "-")
		if strings.HasPrefix(prefix, "lang") && slices.Contains(strings.Fields(languages), name) {
			return name
		}
	}
	return ""
}
