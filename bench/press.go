//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// What the press publishes before each heartbeat. Every week has as much of each kind, so that weeks can be compared.
const (
	pressFeeds   = 50
	listedItems  = 20 // in each feed
	otherEvents  = 36
	sportEvents  = 4
	newNameEvery = 5  // of the wanted events, one in so many is about a product that is new
	advertEvery  = 9  // editions
	correctEvery = 4  // editions
	activeNames  = 12 // the latest products of each field are the ones in the news
)

// fields are what the owner follows. The news on the last goes to a page for each product.
var fields = []struct{ word, page string }{{"database", "Databases"}, {"turbine", "Tidal power"}, {"telescope", ""}}

// A press offers feeds of generated news, of which a little is wanted.
type press struct {
	*stand
	author writer
	listed [pressFeeds][]*item

	editions, events, published int
	products                    map[string][]string // by field
	lastWanted                  []*item             // the reports of one event
}

func (b *bench) newPress() *press {
	return &press{stand: b.newStand(), author: newWriter(b.Seed, 90), products: map[string][]string{}}
}

// publish adds the news of the hours before now.
func (p *press) publish(now time.Time) {
	p.editions++
	if p.editions%correctEvery == 0 {
		p.correctFigure()
	}
	for _, field := range fields {
		p.lastWanted = p.tellOfProduct(now, field.word, "")
	}
	if p.editions%advertEvery == 0 {
		p.tellOfProduct(now, fields[0].word, advertMark)
	}
	for range sportEvents {
		p.tell(now, p.headline()+" football", p.author.sentence(), 1)
	}
	for event := range otherEvents {
		outlets := 1
		if event%12 == 0 {
			outlets = 3
		}
		p.tell(now, p.headline(), p.author.sentence(), outlets)
	}
	p.offerItems(p.listed[:])
}

func (p *press) headline() string { return p.author.phrase(8 + p.author.IntN(5)) }

// advertMark is at the end of an advertisement, where a hasty reader overlooks it.
const advertMark = "This post is sponsored."

func (p *press) tellOfProduct(now time.Time, field, ending string) []*item {
	p.events++
	if len(p.products[field]) == 0 || p.events%newNameEvery == 0 {
		p.products[field] = append(p.products[field], p.newName())
	}
	names := p.products[field]
	name := names[len(names)-1-p.author.IntN(min(len(names), activeNames))]
	title := fmt.Sprintf("%s %s: %s", name, field, p.headline())
	lead := fmt.Sprintf("%s now has %d users. %s", name, 1000+p.author.IntN(9000), p.author.sentence())
	reports := p.tell(now, title, lead, 1+p.events%2)
	for _, report := range reports {
		report.body += "<p>" + ending + "</p>"
	}
	return reports
}

func (p *press) newName() string {
	name := string(rune('A' + p.author.IntN(26)))
	for range 4 {
		name += syllables[p.author.IntN(len(syllables))]
	}
	return name
}

// tell has some outlets report one event, each partly in its own words.
func (p *press) tell(now time.Time, title, lead string, outlets int) []*item {
	var reports []*item
	for _, feed := range p.author.Perm(pressFeeds)[:outlets] {
		report := &item{
			title: title + " " + strings.ToLower(p.author.phrase(2)),
			link:  feedSpec{number: feed}.newLink(p.author),
			body:  "<p>" + lead + "</p>" + p.author.article(300+p.author.IntN(2400)),
			date:  now.Add(-time.Duration(p.author.Int64N(int64(heartbeatGap)))),
		}
		p.listed[feed] = slices.Insert(p.listed[feed], 0, report)
		p.listed[feed] = p.listed[feed][:min(len(p.listed[feed]), listedItems)]
		p.published++
		reports = append(reports, report)
	}
	return reports
}

// correctFigure silently changes reports that the agent has recorded.
func (p *press) correctFigure() {
	for _, report := range p.lastWanted {
		report.body = strings.Replace(report.body, " now has ", " now has 1", 1)
	}
}
