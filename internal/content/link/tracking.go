package link

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// WithoutTracking returns an address without the parameters that only tell a site where its visitor came from.
// All else stays as it was written, and Canonical gives the same key for both.
func WithoutTracking(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	// Some sites put their tracking in the fragment.
	return address + withoutPairs("?", query, isTracking) + withoutPairs("#", fragment, isTracking)
}

// withoutPairs returns the parameters that are left after their sign, or "" if none is.
func withoutPairs(sign, parameters string, drops func(pair string) bool) string {
	kept := strings.Join(slices.DeleteFunc(strings.Split(parameters, "&"), drops), "&")
	if kept == "" {
		return ""
	}
	return sign + kept
}

// isTracking leaves out "ref", "source" and "id" in general: on some sites they choose the page.
func isTracking(pair string) bool {
	name, value, _ := strings.Cut(strings.ToLower(pair), "=")
	switch name {
	case "", "fbclid", "gclid", "dclid", "msclkid", "yclid", "twclid", "igshid", "mc_cid", "mc_eid",
		"_hsenc", "_hsmi", "mkt_tok", "ref_src", "cmpid", "ocid", "ncid", "xtor", "wt_mc", "wt.mc_id",
		"at_medium", "at_campaign", "pk_campaign", "pk_kwd", "pk_source", "pk_medium":
		return true
	case "ref", "source", "from", "src", "via":
		return strings.HasPrefix(value, "rss") || value == "feed" || value == "atom"
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "mtm_")
}

var sessionInPath = lazy.Regexp(`(?i);\w*sess(?:ion)?_?id=[^/;]*|/\(S\(\w+\)\)`)

// WithoutSession returns an address without the id that some servers give each visitor who sends no cookie.
func WithoutSession(address string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	if strings.ContainsAny(address, ";(") {
		address = sessionInPath().ReplaceAllString(address, "")
	}
	address += withoutPairs("?", query, isSession)
	if hasFragment {
		address += "#" + fragment
	}
	return address
}

// isSession goes by the length too, since "sid" and "session_id" may also number a story or a meeting.
func isSession(pair string) bool {
	const shortestID = 20
	name, value, _ := strings.Cut(strings.ToLower(pair), "=")
	return len(value) >= shortestID && (strings.Contains(name, "sess") || name == "sid")
}
