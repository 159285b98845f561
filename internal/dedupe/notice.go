package dedupe

import (
	"net/url"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/text"
)

// noticeWords are what any service says about its own running.
const noticeWords = `
	incident outage downtime disruption interruption degraded degradation unavailable unavailability availability
	increased elevated intermittent partial delayed delays slow slowness latency timeouts errors failures failing
	issues problems unable impacted affecting investigating identified monitoring resolved mitigated
	scheduled planned emergency maintenance upgrade migration deprecation performance connectivity rates
	service system platform infrastructure network database storage api requests responses endpoints
	dashboard console portal website app login authentication webhooks email notifications delivery processing
	payments jobs builds deployments customers users accounts region multiple terms privacy policy pricing changes`

var noticeStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for _, stem := range text.Terms(noticeWords) {
		stems[stem] = true
	}
	return stems
})

// IsNotice reports whether an item is about its own publisher, whom its title
// then need not name. Two vendors may post "Increased error rates for API
// requests" in one hour, and mean different events.
func IsNotice(title, address string) bool {
	if isStatusPage(address) {
		return true
	}
	stock, own := 0, 0
	for _, token := range text.Words(title) {
		switch {
		case token == "our":
			return true
		case noticeStems()[text.Stem(token)]:
			stock++
		case !text.IsStopWord(token):
			own++
		}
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
