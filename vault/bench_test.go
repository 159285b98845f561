package vault

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// sentence returns words whose frequencies fall off as in real text.
func sentence(random *rand.Rand, words int) string {
	syllables := strings.Fields("ka lo mi ne ru sa ti vo ze ba do fu")
	var text strings.Builder
	for range words {
		n := random.IntN(1 << random.IntN(16))
		for ; n >= len(syllables); n /= len(syllables) {
			text.WriteString(syllables[n%len(syllables)])
		}
		text.WriteString(syllables[n])
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

// largeVault has 10,000 pages of about 2.5 KB in 20 folders. Each has five sources, and one in three has aliases.
func largeVault(b *testing.B, random *rand.Rand) Vault {
	v := newVault(b, nil)
	for i := range 10_000 {
		var aliases, entries, lines string
		if i%3 == 0 {
			aliases = fmt.Sprintf("aliases: [Alias %d, %s]\n", i, sentence(random, 3))
		}
		for n := range 5 {
			url := fmt.Sprintf("https://site%d.example/posts/%d-%d", i%100, i, n)
			entries += "  - url: " + url + "\n    date: 2027-01-01\n    added_by: rss-ingest\n"
			lines += "- 2027-01-01 — [" + sentence(random, 6) + "](" + url + ")\n"
		}
		put(b, v, fmt.Sprintf("agent/folder%d/Topic %d.md", i%20, i), fmt.Sprintf(
			"---\n%stags: [a, b]\nsummary: %s\nsources:\n%s---\n\n%s, see [[Topic %d]].\n\n## Sources\n\n%s",
			aliases, sentence(random, 10), entries, sentence(random, 250), random.IntN(10_000), lines))
	}
	return v
}

func BenchmarkLargeVault(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	v := largeVault(b, random)
	var long []Entry
	for i := range 500 {
		long = append(long, numbered(fmt.Sprint(i)))
		long[i].Page = "Long"
	}
	record(b, v, long...)
	add := func(page string) (any, error) {
		entry := numbered(fmt.Sprint(random.Int()))
		entry.Page = page
		return v.Record(b.Context(), []Entry{entry}, false)
	}
	for _, c := range []struct {
		name string
		run  func() (any, error)
	}{
		{"add to a page", func() (any, error) { return add(fmt.Sprint("Topic ", random.IntN(10_000))) }},
		{"add a new page", func() (any, error) { return add(fmt.Sprint("Fresh ", random.Int())) }},
		{"add to a long page", func() (any, error) { return add("Long") }},
		{"catalog", func() (any, error) { return v.Catalog() }},
		{"undo", func() (any, error) { return v.Undo(b.Context(), "", true) }},
		{"search", func() (any, error) { return v.Search("kalomi rusa") }},
		{"search matching all", func() (any, error) { return v.Search("topic") }},
		{"list", func() (any, error) { return v.Search("") }},
		{"read", func() (any, error) { return v.Read("Topic 7") }},
		{"check", func() (any, error) { return v.Check(true, nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := c.run()
				must(b, err)
			}
		})
	}
}

// BenchmarkLongPage shows that each cost is linear in a page's notes.
func BenchmarkLongPage(b *testing.B) {
	for _, count := range []int{250, 1000, 4000} {
		v := newVault(b, fileSet{"agent/Other.md": "Text.\n"})
		var entries []Entry
		for i := range count {
			entries = append(entries, Entry{Page: "P", Note: fmt.Sprint("Note ", i), Now: fmt.Sprint("Now ", i),
				Tags: []string{"a"}, Sources: fromItem(fmt.Sprint("item", i))})
		}
		first := record(b, v, entries...)[0].Change
		record(b, v, numbered("later"))
		one := Retraction{Items: []string{"item7"}}
		for _, c := range []struct {
			name string
			run  func() (any, error)
		}{
			{"add one", func() (any, error) { return v.Record(b.Context(), entries[:1], true) }},
			{"add all", func() (any, error) { return newVault(b, nil).Record(b.Context(), entries, false) }},
			{"retract one", func() (any, error) { return v.Retract(b.Context(), one, true) }},
			{"undo all", func() (any, error) { return v.Undo(b.Context(), first, true) }},
			{"merge", func() (any, error) { return v.Merge(b.Context(), "P", "Other", true) }},
		} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					_, err := c.run()
					must(b, err)
				}
			})
		}
	}
}
