package dedupe

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Two bodies of at least minDetails words tell different things if they share less than this of the shorter.
const (
	minDetails       = 8
	minSharedDetails = 0.15
)

// sameTitleByChance reports whether two items with matching titles are two stories all the same.
func sameTitleByChance(a, b *entry) bool {
	if a.page == b.page && a.page != 0 {
		return false
	}
	return IsNotice(a.Title, a.Link) || IsNotice(b.Title, b.Link) || bodiesAreUnrelated(a, b)
}

func bodiesAreUnrelated(a, b *entry) bool {
	if !a.hasOwnBody() || !b.hasOwnBody() {
		return false
	}
	ours, theirs := a.ownDetails(), b.ownDetails()
	shared := len(ours) - len(sets.Without(ours, theirs))
	shorter := min(len(ours), len(theirs))
	return shorter >= minDetails && float64(shared) < minSharedDetails*float64(shorter)
}

// ownDetails returns the stems of the telling words that the body adds to the title, each once.
func (e *entry) ownDetails() []string {
	if e.details != nil {
		return e.details
	}
	body := e.Text()
	words := slices.DeleteFunc(text.Words(body[:min(len(body), maxTextBytes)]), text.IsStopWord)
	for i, word := range words {
		words[i] = text.Stem(word)
	}
	slices.Sort(words)
	e.details = sets.Without(slices.Compact(words), text.Terms(e.Title))
	return e.details
}

// noticeWords are what any service says about its own running.
const noticeWords = `
	incident outage downtime disruption interruption degraded degradation unavailable unavailability availability
	increased elevated intermittent partial delayed delays slow slowness latency timeouts errors failures failing
	issues problems unable impacted affecting investigating identified monitoring resolved mitigated
	scheduled planned emergency maintenance upgrade migration deprecation performance connectivity rates
	service system platform infrastructure network database storage api requests responses endpoints
	dashboard console portal website app login authentication webhooks email notifications delivery processing
	payments jobs builds deployments customers users accounts region multiple terms privacy policy pricing changes`

var noticeStems = sync.OnceValue(func() map[string]bool { return sets.Of(text.Terms(noticeWords)) })

// IsNotice reports whether an item is about its own publisher, whom its title
// then need not name. Two vendors may post "Increased error rates for API
// requests" in one hour, and mean different events.
func IsNotice(title, address string) bool {
	if isStatusPage(address) {
		return true
	}
	stock, own := 0, 0
	speaksForItself := false
	for _, token := range text.Words(title) {
		switch {
		case token == "our":
			speaksForItself = true
		case noticeStems()[text.Stem(token)]:
			stock++
		case !text.IsStopWord(token):
			own++
		}
	}
	// "Our" lowers the bar, as in "Changes to our plans". It is no proof: "A new black hole in our galaxy".
	if speaksForItself {
		return stock >= max(1, own)
	}
	return stock >= 2 && stock >= 2*own
}

func isStatusPage(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	return strings.Contains(u.Hostname(), "status") || strings.HasPrefix(u.Path, "/incident")
}
