package article

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// ErrConsent is returned by Main for a page that asks about cookies in place of showing the article.
var ErrConsent = errors.New("the site shows a cookie consent page instead")

// Phrases of consent notices in the languages of the places that require them, parted by "|".
const (
	consentNames = "consent|cookie|gdpr|onetrust|didomi|usercentrics|truste-|qc-cmp|cmp-container|cmpbox|sp_message"

	consentTopics = "cookie|consent|personal data|privacy|einwilligung|datenschutz|données personnelles|" +
		"datos personales|dati personali|consenso|toestemming|samtyck|samtykk|eväste|ciasteczk"

	siteSpeaking = "we use cookies|use cookies and|site uses cookies|we and our|we value your privacy|" +
		"we care about your privacy|your privacy choices|before you continue|wir verwenden cookies|" +
		"wir nutzen cookies|wir und unsere|nous utilisons des cookies|nos partenaires|utilizamos cookies|" +
		"usamos cookies|nuestros socios|utilizziamo i cookie|nostri partner|wij gebruiken cookies|onze partners"

	agreeing = "accept|agree|allow all|consent|reject|akzeptier|zustimm|einverstanden|acept|accett|aceit|" +
		"akkoord|godkänn|godta|hyväksy|akceptuj|zgadzam|souhlas"
)

func countPhrases(text, phrases string) int {
	count := 0
	for phrase := range strings.SplitSeq(phrases, "|") {
		count += strings.Count(text, phrase)
	}
	return count
}

// removeDialogs removes what floats over a page, and reports whether any of that asked for consent.
func removeDialogs(page *html.Node) (askedConsent bool) {
	for _, dialog := range outermost(page, isDialog) {
		askedConsent = askedConsent || countPhrases(strings.ToLower(textOf(dialog)), consentTopics) > 0
		dialog.Parent.RemoveChild(dialog)
	}
	return askedConsent
}

func isDialog(node *html.Node) bool {
	if node.DataAtom == atom.Dialog {
		return !contains(node, is(atom.Article, atom.Main))
	}
	if !is(atom.Div, atom.Section, atom.Aside, atom.Form, 0)(node) || len(node.Attr) == 0 {
		return false
	}
	if strings.HasSuffix(attribute(node, "role"), "dialog") || attribute(node, "aria-modal") == "true" {
		return !contains(node, is(atom.Article, atom.Main)) // some sites open a post as a dialog
	}
	// The name alone is not enough: a recipe or a post tagged "gdpr" has such a class too.
	name := strings.ToLower(attribute(node, "id") + " " + attribute(node, "class"))
	return countPhrases(name, consentNames) > 0 && !contains(node, is(atom.Article, atom.Main, atom.H1)) &&
		contains(node, isAgreeButton)
}

func isAgreeButton(node *html.Node) bool {
	const longestLabel = 60
	if !is(atom.Button, atom.Input, atom.A)(node) {
		return false
	}
	label := strings.ToLower(prose.Clean(textOf(node) + " " + attribute(node, "value")))
	if node.DataAtom == atom.A { // a link must start so, or "Trade agreement signed" would count
		first, _, _ := strings.Cut(label, " ")
		return slices.Contains([]string{"accept", "agree", "reject", "accepter", "akzeptieren"}, first)
	}
	return len(label) <= longestLabel && countPhrases(label, agreeing) > 0
}

// isConsentNotice tells a notice from an article on privacy. Both speak of cookies,
// but the notice is short, and it speaks for the site or has a button to agree.
func isConsentNotice(text string, hasAgreeButton bool, address *url.URL) bool {
	const (
		longestNotice   = 6000
		bytesPerMention = 500
	)
	text = strings.ToLower(prose.Clean(text))
	mentions := countPhrases(text, consentTopics)
	if mentions == 0 || len(text) > longestNotice || len(text) > mentions*bytesPerMention {
		return false
	}
	// A notice speaks for the site from its start. An article that quotes one does so further on, or in quotes.
	opening := text[:min(len(text), 250)]
	if quote := strings.IndexAny(opening, `"“„«`); quote >= 0 {
		opening = opening[:quote]
	}
	return countPhrases(opening, siteSpeaking) > 0 || hasAgreeButton ||
		strings.HasPrefix(address.Hostname(), "consent.")
}
