package summary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Chatter is what an author says to the reader rather than about the subject:
// a greeting, thanks, or a plea to subscribe.
var (
	// A word of greeting, with whoever is greeted. It needs punctuation or an
	// audience after it, or it may be the start of a name: "Hello Kitty".
	salutation = lazyRegexp(`(?i)^\PL*(?:hi|hiya|hello|hey|howdy|greetings|dear|good (?:morning|afternoon|evening)|` +
		`hallo|moin|liebe|bonjour|salut|hola|olá|ciao|привет|здравствуйте)` +
		`(?:(?: [^ ,!.]+){0,3} ?(?:!|,$)|[,.]|$|` +
		` (?:and|und|all|everyone|everybody|folks|friends|readers?|there|leute)\b[,.]?) *`)

	pleasantry = lazyRegexp(`^\PL*(?:` + strings.Join([]string{
		`(?:and |und )?(?:herzlich )?(?:welcome(?:,| back| to)|willkommen|bienvenue|bienvenid[oa]s)`,
		`happy (?:new year|holidays|thanksgiving|easter|weekend|\pL+day)\b`,
		`(?:i |we )?hope (?:that )?(?:you|everyone|this finds you)`,
		`(?:my |our |many )?thank(?:s| you)(?: so much| all| again)? (?:to .{1,60} )?` +
			`for (?:reading|watching|listening|subscribing|sponsoring|being|your support)`,
		`\pL+ here[.!]$`,
		`大家好|各位好|欢迎(?:收看|收听|来到|关注|订阅)|こんにちは`,
	}, "|") + `)`)

	// A sentence is a plea when it both asks for something and is about subscribing or giving.
	asking = lazyRegexp(`^\PL*(?:subscribe\b|sign up|join |support (?:us|me|my|our|the|this)|` +
		`follow (?:us|me)|become|upgrade|donate|like,? (?:and|share|comment)|get |click |hit |` +
		`don't forget|be sure|make sure|abonnier|abonnez|suscríbete|подпи)` +
		`|\bplease\b|\bconsider (?:becoming|subscribing|upgrading|supporting|joining|donating)` +
		`|\bif you (?:\pL+ )?(?:enjoy|like|love|value|haven't|find|want to support)` +
		`|\breader-supported|\bforwarded\b.*\?$|\bforwarded (?:to you|this)|请|記得|记得`)
	pleaSubjects = []string{
		"subscri", "sign up", "newsletter", "patreon", "ko-fi", "donat", "a member", "our work", "my work",
		"support us", "support the show", "follow us", "follow me", "reader-supported", "forwarded", "your inbox",
		"abonn", "suscríb", "подпис", "订阅", "訂閱", "关注我", "点赞",
	}
)

// withoutChatter returns what a sentence says about its subject, or "" if it is only chatter.
func withoutChatter(sentence string) string {
	greeting := salutation().FindString(sentence)
	if greeting != "" {
		sentence = capitalised(sentence[len(greeting):])
		if countWords(sentence) < minProseWords {
			return ""
		}
	}
	folded := text.Fold(sentence)
	if pleasantry().MatchString(folded) || isPlea(folded) {
		return ""
	}
	return sentence
}

func isPlea(folded string) bool {
	mentions := func(subject string) bool { return strings.Contains(folded, subject) }
	return len(folded) <= maxClutterBytes && slices.ContainsFunc(pleaSubjects, mentions) && asking().MatchString(folded)
}

// capitalised leaves a word such as "iPhone" as it is.
func capitalised(sentence string) string {
	word, _, _ := strings.Cut(sentence, " ")
	if word == "" || word != strings.ToLower(word) {
		return sentence
	}
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}
