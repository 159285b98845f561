//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
)

// scoreRow is for a figure that should be high. It is met at the aim.
func scoreRow(name string, score, floor, aim float64) row {
	return row{
		run:      name,
		target:   fmt.Sprintf("%.2f; at least %.2f", aim, floor),
		measured: fmt.Sprintf("%.3f", score),
		met:      score >= aim,
	}
}

func (b *bench) readJudged(name string) ([]judgedItem, error) {
	if b.Judged == "" {
		return nil, errors.New("the stories and ranking rows need --judged")
	}
	return readJSONLines[judgedItem](filepath.Join(b.Judged, name+".jsonl"))
}

// storyRows scores the stories of `triage` against labelled events.
func (b *bench) storyRows(ctx context.Context) ([]row, error) {
	const leastPrecision = 0.85
	var rows []row
	for _, set := range []struct {
		name       string
		floor, aim float64
	}{{"events-allsides", 0.88, 0.94}, {"events-ground", 0.86, 0.91}, {"events-chinese", 0.93, 0.96}} {
		items, err := b.readJudged(set.name)
		if err != nil {
			return nil, err
		}
		n, err := b.newNewsroom()
		if err != nil {
			return nil, err
		}
		_, stories, err := n.triage(ctx, items)
		n.Close()
		if err != nil {
			return nil, err
		}
		precision, recall := bCubed(stories, items)
		r := scoreRow("stories in "+set.name+", B-cubed F1", 2*precision*recall/(precision+recall), set.floor, set.aim)
		r.ours = fmt.Sprintf("precision %.3f, recall %.3f", precision, recall)
		r.met = r.met && precision >= leastPrecision
		rows = append(rows, r)
	}
	return rows, nil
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
func (b *bench) rankingRows(ctx context.Context) ([]row, error) {
	topics, err := b.readJudged("topics-huffpost")
	if err != nil {
		return nil, err
	}
	likes, err := b.readJudged("likes-reader")
	if err != nil {
		return nil, err
	}
	// Each heartbeat of a trial brings its items as the day's news.
	for _, items := range [][]judgedItem{topics, likes} {
		for i := range items {
			items[i].Date = ""
		}
	}
	random := rand.New(rand.NewPCG(b.Seed, 0))
	written, kept := topicTrials(random, topics)

	var rows []row
	for _, kind := range []struct {
		name       string
		trials     []trial
		floor, aim float64
	}{
		{"from one written line", written, 0.50, 0.75},
		{"from 50 kept items", kept, 0.78, 0.88},
		{"from 50 kept items and no skipped ones", withoutSkips(kept), 0.78, 0.88},
		{"from a real reader's likes", readerTrials(random, likes), 0.41, 0.55},
	} {
		total := 0.0
		for _, t := range kind.trials {
			share, err := b.runTrial(ctx, t)
			if err != nil {
				return nil, err
			}
			total += share
		}
		r := scoreRow("wanted items in the first fifth, "+kind.name, total/float64(len(kind.trials)),
			kind.floor, kind.aim)
		r.ours = fmt.Sprintf("the mean of %d trials", len(kind.trials))
		rows = append(rows, r)
	}
	return rows, nil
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

// withoutSkips leaves only the wanted items in the past of each trial.
func withoutSkips(trials []trial) []trial {
	trials = slices.Clone(trials)
	for i, t := range trials {
		trials[i].past, _ = divide(t.past, t.wants)
	}
	return trials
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

func (b *bench) runTrial(ctx context.Context, t trial) (share float64, err error) {
	n, err := b.newNewsroom()
	if err != nil {
		return 0, err
	}
	defer n.Close()
	if t.interest != "" {
		_, _, err = n.run(ctx, "added", "interest", "add", t.interest)
	} else {
		err = n.live(ctx, t)
	}
	if err != nil {
		return 0, err
	}
	_, stories, err := n.triage(ctx, t.ranked)
	if err != nil {
		return 0, err
	}
	early := 0
	for _, index := range slices.Concat(stories...)[:len(t.ranked)/5] {
		if t.wants(n.items[index]) {
			early++
		}
	}
	wanted, _ := divide(t.ranked, t.wants)
	return float64(early) / float64(len(wanted)), nil
}

// live goes through a trial's past as one heartbeat: a page cites the wanted items, and all are acknowledged.
func (n *newsroom) live(ctx context.Context, t trial) error {
	batch, _, err := n.triage(ctx, t.past)
	if err != nil {
		return err
	}
	var links []string
	for index, item := range n.items {
		if t.wants(item) {
			links = append(links, "- "+linkOf(index))
		}
	}
	if err := writeLines(filepath.Join(n.dir, "vault", "Clippings.md"), links...); err != nil {
		return err
	}
	_, _, err = n.run(ctx, "acked", "ack", batch)
	return err
}
