package digest

import (
	"slices"
	"strings"
)

var dashesToColons = strings.NewReplacer(" - ", ":", " – ", ":", " — ", ":")

// IsAdvert reports whether an item's publisher has labelled it as paid for: by a category,
// or at either end of its title, as in "[Sponsor] A tool". It does not guess from the wording.
func IsAdvert(title string, categories []string) bool {
	title = dashesToColons.Replace(title)
	parts := strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(":|[]()：【】（）", r) })
	if len(parts) > 1 && (isAdvertLabel(parts[0]) || isAdvertLabel(parts[len(parts)-1])) {
		return true
	}
	return slices.ContainsFunc(categories, isAdvertLabel)
}

func isAdvertLabel(label string) bool {
	switch strings.ToLower(strings.TrimSpace(label)) {
	case "sponsor", "sponsored", "sponsored post", "sponsored content", "paid post", "partner content", "promoted",
		"advertisement", "advertorial", "deal alert", "anzeige", "sponsorisé", "patrocinado", "推广":
		return true
	}
	return false
}
