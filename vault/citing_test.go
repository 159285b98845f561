package vault

import (
	"testing"
)

func TestCitingFindsAURLInAnySpelling(t *testing.T) {
	v := newVault(t, fileSet{
		"Stamped.md": postFront + postBlock, "Prose.md": "\xe9 See http://www.example.com/post/.",
		"Broken.md": "---\nurl: 'https://example.com/post'\n",
		"Longer.md": "https://example.com/post-2 https://other.example/post",
		"Wiki.md":   "[x](https://w.example/Go_%28game%29)",
	})
	catalog, err := v.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, catalog.Citing("https://example.com/post?utm_medium=rss"), []string{"Broken", "Prose", "Stamped"})
	equal(t, catalog.Citing("https://w.example/Go_(game)"), []string{"Wiki"})
	equal(t, len(catalog.Citing("")), 0)
}

func TestAPageDoesNotRestOnTheSourceOfARetractedEntry(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "Wrong."), cited(2, "Right."))
	ownerReplaces(t, v, "Wrong.", "Quite wrong.")
	retract(t, v, Retraction{Items: []string{"item1"}})

	pages, err := v.Catalog()
	must(t, err)
	equal(t, pages.Citing("https://a.example/1"), nil)
	equal(t, pages.Lists("https://a.example/1"), true)
	equal(t, pages.Citing("https://a.example/2"), []string{"P"})
}
