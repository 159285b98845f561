package facts

import "slices"

// withPartiesSwapped returns the reports that say "Leeds beat York" where more say "York beat Leeds".
func withPartiesSwapped(reports []headline) (dissenters []int) {
	for i, report := range reports {
		var agreeing, opposed []int
		for j, other := range reports {
			if slices.Equal(report.words, other.words) {
				agreeing = append(agreeing, j)
			} else if isSwapped(report.words, other.words) {
				opposed = append(opposed, j)
			}
		}
		if outnumbers(opposed, agreeing) {
			dissenters = append(dissenters, i)
		}
	}
	return dissenters
}

// isSwapped reports whether two different texts have the same words, but with two phrases exchanged around a third.
func isSwapped(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	for a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for end := 2; end < len(a); end++ {
		for start := 1; start < end && a[end] == b[0]; start++ {
			joinsThem := end == start+1 && slices.Contains([]string{"and", "or", "vs", "v"}, a[start])
			if !joinsThem && slices.Equal(b, slices.Concat(a[end:], a[start:end], a[:start])) {
				return true
			}
		}
	}
	return false
}
