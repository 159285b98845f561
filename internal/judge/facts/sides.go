package facts

import (
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var isListedNegation = lazy.WordSet(`no not never none nor neither without cannot cant dont wont non
	nicht kein keine keinen ohne pas sans sin nunca não sem niet geen inte ikke nie не нет без
	不 没 沒 未 无 無 非 否 别 別 勿 ず ぬ 안 못 않 없 미 불`)

// isNegation takes a folded word, or one CJK character.
func isNegation(word string) bool {
	return isListedNegation(word) || strings.HasSuffix(word, "n't")
}

// withoutNegativePrefix returns "safe" for "unsafe". It also returns "port" for "import", which
// does no harm: that counts as a negation only against a text that has "port" in the same place.
func withoutNegativePrefix(word string) (rest string, found bool) {
	for _, prefix := range []string{"un", "non", "il", "im", "in", "ir", "dis"} {
		rest, found = strings.CutPrefix(word, prefix)
		if found && len(rest) > 3 {
			return rest, true
		}
	}
	return word, false
}

// opposites lists the two sides of each matter. A word stands for all its regular forms.
var opposites = [][2]string{
	{
		"raise hike increase boost rise rose gain jump soar surge climb grow grew expand up upgrade 涨 漲 升 增",
		"cut lower reduce decrease fall fell drop plunge slump sink sank tumble shrink shrank down downgrade 跌 降 减 減",
	},
	{
		"approve accept pass back allow uphold upheld grant adopt endorse ratify okay confirm admit",
		"reject block fail ban overturn oppose deny refuse veto dismiss scrap",
	},
	{"win won beat victory 胜 勝 赢", "lose lost loss 败 敗 负 負 输"},
	{"high higher highest more above best", "low lowest less fewer below worst"},
	{"open reopen start begin began resume launch 开 開", "close shut end stop halt suspend cancel postpone 关 關 停"},
	{"add enable", "remove disable"},
	{"buy bought 买 買", "sell sold 卖 賣"},
	{"profit surplus", "deficit"},
	{"guilty convict charge indict", "innocent acquit clear exonerate"},
	{"arrest detain jail", "free freed"},
	{"join hire appoint stay remain", "leave quit resign fire sack oust"},
	{"faster better stronger improve", "slower worse weaker worsen"},
	{"alive survive", "dead die died"},
	{"true real genuine", "false fake hoax"},
	{"safe", "dangerous"},
	{"impose tighten", "lift ease"},
	{"before", "after"},
	{"for", "against"},
	{"extend renew keep kept", "revoke repeal withdraw withdrew abandon"},
	{"succeed success", "failure"},
	{"praise welcome support", "condemn criticise criticize"},
	{"positive", "negative"},
}

// stance is a side in some matter.
type stance struct {
	matter string // the stem of a word, or the words of the first side in opposites
	isFor  bool
}

func (s stance) opposite() stance { return stance{matter: s.matter, isFor: !s.isFor} }

var listedStances = sync.OnceValue(func() map[string]stance {
	byStem := map[string]stance{}
	for _, sides := range opposites {
		for i, words := range sides {
			for word := range strings.FieldsSeq(words) {
				byStem[text.Stem(word)] = stance{matter: sides[0], isFor: i == 0}
			}
		}
	}
	return byStem
})

// stanceOf returns the side that a folded word takes. One that has no listed opposite is a matter of its own.
func stanceOf(word string) stance {
	stem := text.Stem(word)
	if taken, isListed := listedStances()[stem]; isListed {
		return taken
	}
	if rest, isNegated := withoutNegativePrefix(word); isNegated {
		return stanceOf(rest).opposite()
	}
	return stance{matter: stem, isFor: true}
}
