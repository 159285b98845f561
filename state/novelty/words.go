package novelty

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// wordsOf returns the words of a text, without what changes by itself: counters, and tokens in addresses.
func wordsOf(plain string) []string {
	return withoutCounters(text.Words(respelled(plain)))
}

// spellingOf is wordsOf with each Chinese, Japanese or Korean character as a word, since a slip there is one character.
func spellingOf(plain string) []string {
	var spaced strings.Builder
	for _, r := range respelled(plain) {
		spaced.WriteRune(r)
		if text.IsCJK(r) {
			spaced.WriteByte(' ')
		}
	}
	return withoutCounters(text.Words(spaced.String()))
}

// respelled leaves out the queries of addresses, apostrophes, and the comma of "1,000".
// The names of counters in scripts that have no spaces become a word that isCounter knows.
func respelled(plain string) string {
	plain = link.ReplaceIn(plain, link.Bare)
	plain = strings.NewReplacer("'", "", "’", "").Replace(plain)
	for _, name := range []string{"阅读量", "阅读", "浏览", "评论", "点赞", "閲覧", "コメント", "조회", "댓글"} {
		plain = strings.ReplaceAll(plain, name, " views ")
	}
	var out strings.Builder
	for i, part := range strings.Split(plain, ",") {
		isThousands := len(part)-len(strings.TrimLeft(part, "0123456789")) == 3
		if i > 0 && !isThousands {
			out.WriteByte(',')
		}
		out.WriteString(part)
	}
	return out.String()
}

func withoutCounters(words []string) []string {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	kept := make([]string, 0, len(words))
	for i, word := range words {
		isAge := isShortAge(word, at(i+1)) || isShortAge(at(i+1), at(i+2))
		standsAfter := isCounter(at(i-1)) || at(i-1) == "points"
		standsBefore := isCounter(at(i+1)) && !continuesSentence(at(i+2))
		isCount := hasDigit(word) && standsAfter || (hasDigit(word) || word == "no") && standsBefore
		if !isCounter(word) && !isAge && !isCount {
			kept = append(kept, word)
		}
	}
	return kept
}

func isCounter(word string) bool {
	switch word {
	case "comment", "comments", "view", "views", "likes", "upvotes", "reply", "replies", "reads", "hits",
		"kommentar", "kommentare", "aufrufe", "commentaire", "commentaires", "vues", "comentario", "comentarios",
		"commenti", "просмотров", "комментариев":
		return true
	}
	return false
}

// isShortAge reports whether two words end an age such as "5 hours ago", which a feed works out anew at each build.
func isShortAge(unit, next string) bool {
	return next == "ago" && slices.Contains([]string{"second", "minute", "hour", "day"}, strings.TrimSuffix(unit, "s"))
}

// continuesSentence tells "300 comments on the rule", which is news, from a counter.
func continuesSentence(word string) bool {
	return slices.Contains([]string{"on", "from", "about", "against", "of", "were", "have"}, word)
}

func hasDigit(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit)
}

// signsOf returns the signs that belong to a text's figures, and that its words lack: those of -5, $40, <3 and 7%.
func signsOf(plain string) string {
	plain = strings.ReplaceAll(link.ReplaceIn(plain, link.Bare), "−", "-")
	var signs strings.Builder
	for i, r := range plain {
		isMinus := r == '-'
		if !isMinus && !strings.ContainsRune("<>≤≥%", r) && !unicode.Is(unicode.Sc, r) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(plain[:i])
		after, _ := utf8.DecodeRuneInString(plain[i+utf8.RuneLen(r):])
		isHyphen := isMinus && (text.IsWordRune(before) || !unicode.IsDigit(after))
		if !isHyphen && (unicode.IsDigit(before) || unicode.IsDigit(after)) {
			signs.WriteRune(r)
		}
	}
	return signs.String()
}
