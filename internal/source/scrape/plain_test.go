package scrape

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAPlainHeadlineBesideAButton(t *testing.T) {
	headlines := []string{"The pier reopens on Monday", "A new ferry", "Repairs to the eastern quay", "Tides"}
	for name, card := range map[string]string{
		"a div":  `<div class="c"><div>%s</div><a href="/n/%d">Read more</a></div>`,
		"a span": `<li><span>%s</span> <a href="/n/%d">Weiterlesen</a></li>`,
		"among other lines": `<div class="c"><div><div>Company announcements</div><div>2026-12-2%[2]d</div>` +
			`<div class="x">%[1]s</div></div><div>Notice %[2]d tells what the council decided.</div>` +
			`<div><a href="/n/%[2]d">Read more</a></div></div>`,
		"a title that is a link": `<div class="c"><div><a href="/n/%[2]d">%[1]s</a></div><div>2026-12-2%[2]d</div>` +
			`<div>Notice %[2]d tells what the council decided</div><a href="/n/%[2]d">Read more</a></div>`,
	} {
		var page strings.Builder
		for i, headline := range headlines {
			fmt.Fprintf(&page, card, headline, i)
		}
		result, err := Parse([]byte("<main>"+page.String()), "", address, "")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var titles []string
		for _, item := range result.Items {
			titles = append(titles, item.Title)
		}
		if !slices.Equal(titles, headlines) {
			t.Errorf("%s: got %q", name, titles)
		}
	}
}

func TestNumericDatesAreReadInTheOrderThatFitsAll(t *testing.T) {
	const december = "2026-12-28 2026-12-21 2026-12-09"
	for dates, want := range map[string]string{
		"12.28.26 12.21.26 12.09.26":       december,
		"28.12.26 21.12.26 09.12.26":       december,
		"26-12-28 26-12-21 26-12-09":       december,
		"12/28/26 12/21/26 12/9/26":        december,
		"12.28.2026 12.21.2026 12.09.2026": december,
		"28/12/2026 21/12/2026 09/12/2026": december,
		"05.04.26 03.04.26 02.03.26":       "2026-04-05 2026-04-03 2026-03-02",
		"05/04/26 03/04/26 02/03/26":       "",
		"1.12.26 1.11.25 1.10.24":          "",
	} {
		var page strings.Builder
		for i, date := range strings.Fields(dates) {
			fmt.Fprintf(&page, `<li><span>%s</span><h3><a href="/n/%d">Harbour notice %[2]d</a></h3>`, date, i)
		}
		result, err := Parse([]byte("<ul>"+page.String()), "", address, "")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, item := range result.Items {
			if !item.Published.IsZero() {
				got = append(got, item.Published.Format(time.DateOnly))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v", dates, got)
		}
	}
}
