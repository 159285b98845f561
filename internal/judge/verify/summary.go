package verify

import "slices"

// CheckSummary is Check for a text that sums up several events, such as a Now. One source is enough for each
// claim: that another has an older figure for the same thing, or one for a like thing, says nothing against it.
func CheckSummary(summary string, sources []CitedText) []Miss {
	misses := Check(summary, sources)
	for _, source := range sources {
		if len(misses) == 0 || source.IsEarlier {
			continue
		}
		lacking := Check(summary, []CitedText{source})
		misses = slices.DeleteFunc(misses, func(miss Miss) bool {
			return !slices.ContainsFunc(lacking, func(other Miss) bool { return other.Claim == miss.Claim })
		})
	}
	return misses
}
