package dedupe

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGroupsAreStarsOfOneVersion(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var items []Post
		versions := rapid.SliceOfN(rapid.IntRange(1, 3), 0, 40).Draw(t, "versions")
		for i, version := range versions {
			pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
			title := fmt.Sprint(pick(headline, headline+" again", "Ferry", ""), " v1.", version)
			items = append(items, item(pick("a", "b", "c"), title, pick("", "a.test", fmt.Sprint("a.test/", i)),
				pick("", report), rapid.IntRange(undated, 3*day).Draw(t, "hour")))
		}
		groups := Group(items, Options{CompareBodies: rapid.Bool().Draw(t, "bodies")})
		for i, first := range groups {
			if first > i || groups[first] != first || versions[first] != versions[i] {
				t.Fatalf("item %d joined %d in %v", i, first, groups)
			}
		}
	})
}

func randomTitle(random *rand.Rand, words, vocabulary int) string {
	var title strings.Builder
	for range words {
		n := random.IntN(vocabulary)
		title.Write([]byte{'k', byte('a' + n%26), byte('a' + n/26%26), byte('a' + n/676%26), ' '})
	}
	return title.String()
}

func manyItems(count int, title func(*rand.Rand) string) []Post {
	random := rand.New(rand.NewPCG(1, 2))
	items := make([]Post, count)
	for i := range items {
		items[i] = item(fmt.Sprint(i%300), title(random), fmt.Sprintf("s%d.test/%d", i%300, i), fmt.Sprint(i), i%day)
	}
	return items
}

func TestNearCopiesAreFoundInACrowd(t *testing.T) {
	items := manyItems(3000, func(r *rand.Rand) string { return randomTitle(r, 12, 5000) })
	var want []int
	for i, original := range items {
		items = append(items, item("copy", original.Title+"Gazette", "", "", 0))
		want = append(want, i)
	}
	if !slices.Equal(Group(items, Options{}), slices.Concat(want, want)) {
		t.Error("a copy was missed, or two originals merged")
	}
}

func BenchmarkGroup100k(b *testing.B) {
	for name, title := range map[string]func(*rand.Rand) string{
		"varied":    func(r *rand.Rand) string { return randomTitle(r, 10, 17000) },
		"tiny":      func(r *rand.Rand) string { return randomTitle(r, 12, 16) },
		"templated": func(r *rand.Rand) string { return headline + " " + randomTitle(r, 3, 50) },
		"numbered":  func(r *rand.Rand) string { return fmt.Sprint(headline, " ", r.Int()) },
		"identical": func(*rand.Rand) string { return headline },
		"CJK": func(r *rand.Rand) string {
			return strings.Map(func(rune) rune { return 0x5000 + r.Int32N(2000) }, strings.Repeat("x", 22))
		},
	} {
		b.Run(name, func(b *testing.B) {
			items := manyItems(100_000, title)
			for b.Loop() {
				Group(items, Options{})
			}
		})
	}
}
