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

// Page is a page of the vault, as far as finding its items needs it.
type Page struct {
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

// isFilingWord is for the words that name the drawers of a vault more often than a topic.
var isFilingWord = isOneOf(`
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
	strength   float64
}

// Hints returns, for each text, the indexes of up to five pages that it mentions, best first.
func Hints(texts []tfidf.Text, pages []Page) [][]int {
	mentions := newSpace(texts, len(texts)).mentions(pages)
	hints := make([][]int, len(texts))
	for i := range hints {
		hints[i] = bestPages(mentions, []int{i})
	}
	return hints
}

// bestPages returns the pages that these items mention most strongly, taken together.
func bestPages(mentions [][]mention, items []int) []int {
	strengths := map[int]float64{}
	var pages []int
	for _, item := range items {
		for _, m := range mentions[item] {
			if strengths[m.page] == 0 {
				pages = append(pages, m.page)
			}
			strengths[m.page] += m.strength
		}
	}
	slices.SortFunc(pages, func(a, b int) int { return cmp.Or(cmp.Compare(strengths[b], strengths[a]), a-b) })
	return pages[:min(len(pages), maxPages)]
}

// mentions returns, for each item, the pages that it mentions. The pages may be many, so
// each name is looked up among the items, and a page's text is read only if that finds something.
func (s *space) mentions(pages []Page) [][]mention {
	named := parallel.Map(pages, s.readNames)
	namesWith := make([]int, s.corpus.Size())
	for _, page := range named {
		for _, t := range page.topics {
			for _, word := range t.words {
				if word.term != tfidf.Unknown {
					namesWith[word.term]++
				}
			}
		}
	}

	mentions := make([][]mention, s.items)
	mentionsOf := func(page namedPage) []mention { return s.mentionsOf(page, namesWith) }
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
	topics []topic
	about  string
}

func (s *space) readNames(page Page) namedPage {
	var names []string
	for _, name := range page.Names {
		names = append(names, withoutFiller(name))
	}
	return namedPage{topics: s.newTopics(names), about: page.About}
}

func (s *space) mentionsOf(page namedPage, namesWith []int) []mention {
	var mentions []mention
	for _, t := range page.topics {
		for _, item := range s.itemsMentioning(t, page.about, namesWith) {
			// A name in the title beats one in the lead, and a whole long name beats a short or a partial one.
			found, inTitle, _ := s.count(item, t)
			share := float64(found+1) / float64(len(t.words)+1)
			place := 1 + titleBonus*float64(inTitle)/float64(len(t.words))
			mentions = append(mentions, mention{item: item, strength: share * share * (place + 0.1*float64(found))})
		}
	}
	return mentions
}

// itemsMentioning returns the items that name a page, or that have part
// of its name in their title and otherwise resemble what the page says.
// namesWith counts, for each term, the names of pages that have it.
func (s *space) itemsMentioning(t topic, about string, namesWith []int) []int {
	named := s.candidates(t)
	partly := s.titlesWithPartOf(t, namesWith)
	if len(named)+len(partly) == 0 || !isSubject(t) {
		return nil
	}
	items := slices.DeleteFunc(named, func(item int) bool { return !s.namesPage(item, t) })
	if len(partly) == 0 || about == "" {
		return items
	}
	pageVector := s.corpus.Vector(tfidf.Text{Title: t.name, Lead: about}).Unit()
	for _, item := range partly {
		if tfidf.Similarity(pageVector, s.vectors[item]) >= partialSimilarity {
			items = append(items, item)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// titlesWithPartOf returns the items whose titles have a word that sets a name of several words apart from others.
func (s *space) titlesWithPartOf(t topic, namesWith []int) []int {
	var items []int
	for _, word := range t.words {
		postings := s.postingsOf(word)
		if len(t.words) == 1 || len(postings) == 0 || len(postings) > partialLimit {
			continue
		}
		if namesWith[word.term] > partialPages {
			continue
		}
		for _, posting := range postings {
			if posting.InTitle {
				items = append(items, posting.Text)
			}
		}
	}
	return items
}

// namesPage reports whether an item has a page's name, and means it.
func (s *space) namesPage(item int, t topic) bool {
	if !s.holds(item, t) {
		return false
	}
	if len(t.words) > 1 {
		return true
	}
	written := s.corpus.Texts[item]
	name := t.words[0].written
	if name != t.name {
		// "Out of Control" has one word of substance, and only its capitals tell it from the idiom.
		return text.CountWord(written.Title+"\n"+written.Lead, t.name) > 0
	}
	_, inTitle, _ := s.count(item, t)
	isOrdinary := strings.ContainsFunc(name, unicode.IsLower) && !isCoined(name) &&
		!strings.ContainsAny(name, "0123456789")
	if inTitle == 0 && isOrdinary {
		return isNamedIn(written.Lead, name, false)
	}
	return s.isSpelledRight(item, t, shortPageName)
}

// isSubject rules out names that are only dates, single letters and filing words.
func isSubject(t topic) bool {
	return slices.ContainsFunc(t.words, func(word topicWord) bool {
		isWord := utf8.RuneCountInString(word.written) > 1 && strings.ContainsFunc(word.written, unicode.IsLetter)
		return isWord && !isFilingWord(text.Fold(word.written))
	})
}
