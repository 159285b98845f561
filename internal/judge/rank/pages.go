package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// PageNames is a page of the vault, as far as finding its items needs it.
type PageNames struct {
	Names []string // its file name, title and aliases
}

const (
	maxPages   = 5 // for one item or story
	titleBonus = 2 // for a name that is wholly in the title, beside 1 for any mention
)

// filingWords name the drawers of a vault more often than a topic.
var filingWords = strings.Fields(`
	about album albums apps archive article articles author authors blog book bookmarks books calendar categories
	city clippings companies company contacts contents daily dashboard default draft drafts email event events
	example examples favorites files game games general goals guide health help history home idea ideas image
	images inbox index information introduction issues journal learning library life link links list lists log
	main map media meeting meetings misc monthly movie movies music news note notes other overview page pages
	papers people person personal photos place places plan plans podcast podcasts post posts product products
	project projects questions quotes reading readme recipes reference references release releases research
	resources review reviews scratch search settings show shows source sources start status summary tags tasks
	team test thoughts time today todo tools topics travel trips untitled update updates video videos weekly
	welcome work world writing
	メモ ノート ホーム 日記 目次 一覧 笔记 筆記 日记 首页 首頁 目录 目錄 索引 其他 工作 生活 메모 노트 일기`)

// mention ties an item to a page.
type mention struct {
	item, page int
	topic      *topic // the name by which it does so
	strength   float64
}

// Hints returns, for each text, the indexes of up to five pages that it mentions, best first.
func Hints(texts []tfidf.Text, pages []PageNames) [][]int {
	mentions := newCollection(texts, len(texts)).mentions(pages)
	hints := make([][]int, len(texts))
	for i := range hints {
		hints[i] = bestPages(mentions[i])
	}
	return hints
}

// bestPages returns the pages that are mentioned most strongly, all their mentions taken together.
func bestPages(mentions []mention) []int {
	strengths := map[int]float64{}
	var pages []int
	for _, m := range mentions {
		if strengths[m.page] == 0 {
			pages = append(pages, m.page)
		}
		strengths[m.page] += m.strength
	}
	slices.SortFunc(pages, func(a, b int) int { return cmp.Or(cmp.Compare(strengths[b], strengths[a]), a-b) })
	return pages[:min(len(pages), maxPages)]
}

// mentions returns, for each item, the pages that it names. The pages may be many, so each is looked up among
// the items.
func (c *collection) mentions(pages []PageNames) [][]mention {
	mentions := make([][]mention, c.ranked)
	for page, found := range parallel.Map(pages, c.mentionsOf) {
		for _, m := range found {
			m.page = page
			mentions[m.item] = append(mentions[m.item], m)
		}
	}
	return mentions
}

func (c *collection) mentionsOf(page PageNames) []mention {
	var mentions []mention
	for _, name := range page.Names {
		for _, t := range c.newTopics(withoutNews(name)) {
			for _, item := range c.candidates(t) {
				if c.namesPage(item, t) && namesTopic(t) {
					mentions = append(mentions, mention{item: item, topic: t, strength: c.strengthOf(item, t)})
				}
			}
		}
	}
	return mentions
}

// strengthOf rates a name in the title over one in the lead, and a whole long name over a short or a partial one.
func (c *collection) strengthOf(item int, t *topic) float64 {
	found, inTitle, _ := c.count(item, t)
	share := float64(found+1) / float64(len(t.words)+1)
	place := 1 + titleBonus*float64(inTitle)/float64(len(t.words))
	return share * share * (place + 0.1*float64(found))
}

// namesPage reports whether an item has a page's name, and means it.
func (c *collection) namesPage(item int, t *topic) bool {
	if !c.holds(item, t) {
		return false
	}
	if len(t.words) > 1 {
		return true
	}
	written := c.corpus.Texts[item]
	name := t.words[0].written
	if name != t.name {
		// "Out of Control" has one word of substance, and only its capitals tell it from the idiom.
		return text.CountWord(written.Title, t.name)+text.CountWord(written.Lead, t.name) > 0
	}
	_, inTitle, _ := c.count(item, t)
	isOrdinary := strings.ContainsFunc(name, unicode.IsLower) && !facts.HasInnerCapital(name) &&
		!text.HasDigit(name)
	if inTitle == 0 && isOrdinary {
		return c.hasName(item, name)
	}
	return c.isSpelledRight(item, t, shortPageName)
}

// namesTopic rules out names that are only dates, single letters and filing words.
func namesTopic(t *topic) bool {
	return slices.ContainsFunc(t.words, func(word topicWord) bool {
		isWord := utf8.RuneCountInString(word.written) > 1 && strings.ContainsFunc(word.written, unicode.IsLetter)
		return isWord && !slices.Contains(filingWords, text.Fold(word.written))
	})
}
