package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// PageNames is a page of the vault, as far as finding its items needs it.
type PageNames struct {
	Names []string // its file name, title and aliases
	About string   // its summary and its latest note
}

const (
	maxPages   = 5 // for one item or story
	titleBonus = 2 // for a name that is wholly in the title, beside 1 for any mention

	// An item that has only part of a page's name is looked at if at most partialLimit items and
	// partialPages pages have that word. It mentions the page if it is this similar to what the page says.
	partialLimit      = 100
	partialPages      = 25
	partialSimilarity = 0.1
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

// mentions returns, for each item, the pages that it mentions. The pages may be many, so
// each name is looked up among the items, and a page's text is read only if that finds something.
func (c *collection) mentions(pages []PageNames) [][]mention {
	named := parallel.Map(pages, c.readNames)
	namesWith := make([]int, c.corpus.Size())
	for _, page := range named {
		for _, t := range page.topics {
			for _, word := range t.words {
				if word.term != tfidf.Unknown {
					namesWith[word.term]++
				}
			}
		}
	}

	mentions := make([][]mention, c.ranked)
	mentionsOf := func(page namedPage) []mention { return c.mentionsOf(page, namesWith) }
	for page, found := range parallel.Map(named, mentionsOf) {
		for _, m := range found {
			m.page = page
			mentions[m.item] = append(mentions[m.item], m)
		}
	}
	return mentions
}

// namedPage is a Page whose names have been read.
type namedPage struct {
	topics []*topic
	about  string
}

func (c *collection) readNames(page PageNames) namedPage {
	var names []string
	for _, name := range page.Names {
		names = append(names, withoutNews(name))
	}
	return namedPage{topics: c.newTopics(names), about: page.About}
}

func (c *collection) mentionsOf(page namedPage, namesWith []int) []mention {
	var mentions []mention
	for _, t := range page.topics {
		for _, item := range c.itemsMentioning(t, page.about, namesWith) {
			// A name in the title beats one in the lead, and a whole long name beats a short or a partial one.
			found, inTitle, _ := c.count(item, t)
			share := float64(found+1) / float64(len(t.words)+1)
			place := 1 + titleBonus*float64(inTitle)/float64(len(t.words))
			strength := share * share * (place + 0.1*float64(found))
			mentions = append(mentions, mention{item: item, topic: t, strength: strength})
		}
	}
	return mentions
}

// itemsMentioning returns the items that name a page, or that have part
// of its name in their title and otherwise resemble what the page says.
// namesWith counts, for each term, the names of pages that have it.
func (c *collection) itemsMentioning(t *topic, about string, namesWith []int) []int {
	named := c.candidates(t)
	partly := c.titlesWithPartOf(t, namesWith)
	if len(named)+len(partly) == 0 || !namesTopic(t) {
		return nil
	}
	items := slices.DeleteFunc(named, func(item int) bool { return !c.namesPage(item, t) })
	if len(partly) == 0 || about == "" {
		return items
	}
	pageVector := c.corpus.Vector(tfidf.Text{Title: t.name, Lead: about}).Unit()
	for _, item := range partly {
		if tfidf.Similarity(pageVector, c.corpus.Vectors[item].Unit()) >= partialSimilarity {
			items = append(items, item)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// titlesWithPartOf returns the items whose titles have a word that sets a name of several words apart from others.
func (c *collection) titlesWithPartOf(t *topic, namesWith []int) []int {
	var items []int
	for _, word := range t.words {
		holders := c.holdersOf(word.term)
		if len(t.words) == 1 || len(holders) == 0 || len(holders) > partialLimit {
			continue
		}
		if namesWith[word.term] > partialPages {
			continue
		}
		for _, item := range holders {
			weight, _ := c.corpus.Vectors[item].Find(word.term)
			if weight.InTitle {
				items = append(items, int(item))
			}
		}
	}
	return items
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
		return text.CountWord(written.Title+"\n"+written.Lead, t.name) > 0
	}
	_, inTitle, _ := c.count(item, t)
	isOrdinary := strings.ContainsFunc(name, unicode.IsLower) && !isCoined(name) &&
		!text.HasDigit(name)
	if inTitle == 0 && isOrdinary {
		return isNamedIn(written.Lead, name, false)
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
