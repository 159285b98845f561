//go:build linux

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// storyRows scores the stories of `triage` against labelled events.
func (b *bench) storyRows() {
	for _, name := range []string{"events-allsides", "events-ground", "events-chinese"} {
		items := readJudged[judgedItem](b, name)
		n := b.newNewsroom()
		_, stories := n.triage(items)
		n.Close()
		precision, recall := bCubed(stories, items)
		row("stories in "+name, "B-cubed F1 %.3f, precision %.3f, recall %.3f",
			2*precision*recall/(precision+recall), precision, recall)
	}
}

// bCubed averages, over the items, the share of an item's story that is of its event, and the reverse.
func bCubed(stories [][]int, items []judgedItem) (precision, recall float64) {
	eventSizes := map[string]float64{}
	for _, item := range items {
		eventSizes[item.Event]++
	}
	for _, story := range stories {
		shared := map[string]float64{}
		for _, member := range story {
			shared[items[member].Event]++
		}
		for event, count := range shared {
			precision += count * count / float64(len(story))
			recall += count * count / eventSizes[event]
		}
	}
	return precision / float64(len(items)), recall / float64(len(items))
}

// writtenLines are model-written interests, one for each of ten categories of topics-huffpost.
var writtenLines = map[string]string{
	"COMEDY":         "Comedy: late-night hosts, jokes and satire",
	"CRIME":          "Crime: murders, shootings, arrests and police investigations",
	"ENTERTAINMENT":  "Entertainment: films, television, music and celebrities",
	"ENVIRONMENT":    "The environment: climate change, pollution and wildlife",
	"MEDIA":          "The media: journalists, newspapers and cable news",
	"POLITICS":       "US politics: Congress, the White House and elections",
	"QUEER VOICES":   "LGBTQ people: gay, lesbian and transgender rights",
	"SPORTS":         "Sports: football, basketball, baseball, athletes and their teams",
	"STYLE & BEAUTY": "Style and beauty: fashion, clothes, makeup and skin care",
	"WORLD NEWS":     "World news: foreign governments, wars and diplomacy",
}

// A trial is one owner: what they said or chose before, and the items that are then ranked for them.
type trial struct {
	interest     string
	past, ranked []judgedItem
	wants        func(judgedItem) bool
}

// Of the items of a trial, 7% are wanted.
const (
	othersPerWanted = 93.0 / 7
	mostWanted      = 70
	keptBefore      = 50
)

// rankingRows measures what share of the wanted items `triage` puts in its first fifth.
func (b *bench) rankingRows() {
	topics := readJudged[judgedItem](b, "topics-huffpost")
	likes := readJudged[judgedItem](b, "likes-reader")
	// Each heartbeat of a trial brings its items as the day's news.
	for _, items := range [][]judgedItem{topics, likes} {
		for i := range items {
			items[i].Date = ""
		}
	}
	random := rand.New(rand.NewPCG(b.Seed, 0))
	written, kept := topicTrials(random, topics)
	b.trialsRow("one written line", written)
	b.trialsRow("50 kept items", kept)
	b.trialsRow("a real reader's likes", readerTrials(random, likes))
}

func (b *bench) trialsRow(knowledge string, trials []trial) {
	total := 0.0
	for _, t := range trials {
		total += b.runTrial(t)
	}
	row("wanted items in the first fifth, from "+knowledge, "%.3f, the mean of %d trials",
		total/float64(len(trials)), len(trials))
}

func shuffled(random *rand.Rand, lists ...[]judgedItem) []judgedItem {
	items := slices.Concat(lists...)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func divide(items []judgedItem, wants func(judgedItem) bool) (wanted, others []judgedItem) {
	for _, item := range items {
		if wants(item) {
			wanted = append(wanted, item)
		} else {
			others = append(others, item)
		}
	}
	return wanted, others
}

// draw returns up to most wanted items, among as many others as make them 7%.
func draw(random *rand.Rand, wanted, others []judgedItem, most int) []judgedItem {
	count := min(len(wanted), most, int(float64(len(others))/othersPerWanted))
	return shuffled(random, wanted[:count], others[:int(float64(count)*othersPerWanted)])
}

// topicTrials has an owner for each category. The items are dealt to feeds that say nothing of their category.
func topicTrials(random *rand.Rand, items []judgedItem) (written, kept []trial) {
	const feeds, leastLeft = 8, 40
	for i := range items {
		items[i].Source = fmt.Sprint(random.IntN(feeds))
	}
	for _, category := range slices.Sorted(maps.Keys(writtenLines)) {
		wants := func(item judgedItem) bool { return item.Category == category }
		wanted, others := divide(shuffled(random, items), wants)
		ranked := draw(random, wanted, others, mostWanted)
		written = append(written, trial{interest: writtenLines[category], ranked: ranked, wants: wants})
		if len(wanted) < keptBefore+leastLeft {
			continue
		}
		past := draw(random, wanted, others, keptBefore)
		ranked = draw(random, wanted[keptBefore:], others[len(past)-keptBefore:], mostWanted)
		kept = append(kept, trial{past: past, ranked: ranked, wants: wants})
	}
	return written, kept
}

// readerTrials learn from a random half of the reader's choices, and rank from the other half.
func readerTrials(random *rand.Rand, items []judgedItem) []trial {
	const count = 12
	wants := func(item judgedItem) bool { return item.Like }
	var trials []trial
	for range count {
		items = shuffled(random, items)
		wanted, others := divide(items[len(items)/2:], wants)
		ranked := draw(random, wanted, others, mostWanted)
		trials = append(trials, trial{past: items[:len(items)/2], ranked: ranked, wants: wants})
	}
	return trials
}

func (b *bench) runTrial(t trial) (share float64) {
	n := b.newNewsroom()
	defer n.Close()
	if t.interest != "" {
		n.run("added", "interest", "add", t.interest)
	} else {
		n.live(t)
	}
	_, stories := n.triage(t.ranked)
	early := 0
	for _, index := range slices.Concat(stories...)[:len(t.ranked)/5] {
		if t.wants(n.items[index]) {
			early++
		}
	}
	wanted, _ := divide(t.ranked, t.wants)
	return float64(early) / float64(len(wanted))
}

// live goes through a trial's past as one heartbeat: a page cites the wanted items, and all are acknowledged.
func (n *newsroom) live(t trial) {
	batch, _ := n.triage(t.past)
	var links []string
	for index, item := range n.items {
		if t.wants(item) {
			links = append(links, "- "+linkOf(index))
		}
	}
	n.write("vault/Clippings.md", links...)
	n.run("acked", "ack", batch)
}
