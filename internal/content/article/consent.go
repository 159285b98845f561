package article

import (
	"errors"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// ErrConsent is returned by Read for a page that asks about cookies in place of showing the article.
var ErrConsent = errors.New("the site shows a cookie consent page instead")

// countCookies counts the one word that notices have in nearly every language.
func countCookies(text string) int { return strings.Count(strings.ToLower(text), "cookie") }

// removeDialogs removes what floats over a page, and reports whether any of that was about cookies.
func removeDialogs(page *html.Node) (askedConsent bool) {
	for _, dialog := range outermost(page, isDialog) {
		askedConsent = askedConsent || countCookies(textOf(dialog)) > 0
		dialog.Parent.RemoveChild(dialog)
	}
	return askedConsent
}

func isDialog(node *html.Node) bool {
	role := attribute(node, "role")
	if node.DataAtom == atom.Dialog || strings.HasSuffix(role, "dialog") || attribute(node, "aria-modal") == "true" {
		return !contains(node, is(atom.Article, atom.Main)) // some sites open a post as a dialog
	}
	// The name alone is not enough: a recipe, or a post on privacy, has such a class too.
	return is(atom.Div, atom.Section, atom.Aside, atom.Form)(node) && isNamed(node, "cookie", "consent") &&
		contains(node, isButton) && !contains(node, is(atom.Article, atom.Main, atom.H1))
}

func isButton(node *html.Node) bool {
	return node.DataAtom == atom.Button || attribute(node, "role") == "button" || attribute(node, "type") == "submit"
}

// isConsentNotice tells a notice from an article. A notice is short and keeps speaking of cookies, and its page has
// nothing that marks a post. If the title says that cookies are the subject, it must also have a button to press.
func isConsentNotice(text string, page *html.Node, found Page) bool {
	const (
		longestNotice   = 6000
		bytesPerMention = 750
	)
	text = prose.Clean(text)
	if len(text) > min(longestNotice, countCookies(text)*bytesPerMention) {
		return false
	}
	if found.Author != "" || !found.Published.IsZero() || contains(page, is(atom.Article)) {
		return false
	}
	return countCookies(found.Title) == 0 || contains(page, isButton)
}
