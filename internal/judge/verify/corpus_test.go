package verify

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mmcdole/gofeed"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
)

// corpusTexts returns the title and text of each item of the real feeds.
func corpusTexts(t *testing.T) []string {
	files, _ := filepath.Glob(filepath.Join(testcorpus.Path(t, "feeds"), "*"))
	if len(files) == 0 {
		t.Fatal("the corpus has no feeds")
	}
	var texts []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		feed, err := gofeed.NewParser().Parse(bytes.NewReader(data))
		if err != nil {
			continue
		}
		for _, item := range feed.Items[:min(len(feed.Items), 10)] {
			texts = append(texts, item.Title+".\n"+prose.Excerpt(item.Description+" "+item.Content, 20_000))
		}
	}
	return texts
}

// respell writes figures as a model might, without changing them.
func respell(sentence string) string {
	sentence = regexp.MustCompile(`(^|[^\d,])(\d{1,3}),(\d{3})\b([^,.])`).ReplaceAllString(sentence, "$1$2$3$4")
	sentence = regexp.MustCompile(`\bv(\d)`).ReplaceAllString(sentence, "version $1")
	sentence = regexp.MustCompile(`(\d) million\b`).ReplaceAllString(sentence, "${1}M")
	return strings.NewReplacer("%", " percent", "“", `"`, "”", `"`, "’", "'").Replace(sentence)
}

func TestRatesOnRealSentences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	digit := regexp.MustCompile(`\d`)
	var tried, flagged, caught int
	for _, source := range corpusTexts(t) {
		var sentences []string
		for _, sentence := range regexp.MustCompile(`[.!?]\s+|。`).Split(source, -1) {
			if len(claimsInDigits(withoutLinks(sentence))) > 0 && len(sentence) > 20 && len(sentence) < 400 {
				sentences = append(sentences, sentence)
			}
		}
		if len(sentences) == 0 {
			continue
		}
		sentence := sentences[random.IntN(len(sentences))]
		sources := []CitedText{{ID: "item", Text: source}}
		tried++
		if misses := Check(respell(sentence), sources); len(misses) > 0 {
			flagged++
			t.Logf("flagged %q: %s", respell(sentence), misses[0].Message())
		}

		// One digit changes, anywhere but in a date or an address.
		_, undated := facts.Dates(withoutLinks(sentence))
		altered := []byte(undated)
		places := digit.FindAllIndex(altered, -1)
		at := places[random.IntN(len(places))][0]
		altered[at] = '0' + (altered[at]-'0'+1+byte(random.IntN(9)))%10
		if len(Check(string(altered), sources)) > 0 {
			caught++
		} else {
			t.Logf("missed %q for %q", altered, sentence)
		}
	}
	t.Logf("of %d sentences, %d true ones flagged and %d altered ones caught", tried, flagged, caught)
	if flagged*100 >= tried*3 || caught*100 < tried*95 {
		t.Error("want under 3% flagged and at least 95% caught")
	}
}

// A headline words its figures otherwise than its text does, as a note would.
func TestRateOnRealHeadlines(t *testing.T) {
	var tried, flagged int
	for _, item := range corpusTexts(t) {
		headline, body, _ := strings.Cut(item, ".\n")
		claims := claimsInDigits(withoutLinks(headline))
		isAbsent := func(claim figure) bool { return text.CountWord(withoutLinks(body), claim.Written) == 0 }
		if len(claims) == 0 || slices.ContainsFunc(claims, isAbsent) {
			continue
		}
		tried++
		if misses := missingFigures(withoutLinks(headline), []CitedText{{ID: "item", Text: withoutLinks(body)}}); len(misses) > 0 {
			flagged++
			t.Logf("flagged %q: %s", headline, misses[0].Message())
		}
	}
	t.Logf("of %d headlines whose figures are in their texts, %d flagged", tried, flagged)
	if flagged*100 >= tried*3 {
		t.Error("want under 3% flagged")
	}
}

func claimsInDigits(note string) []figure {
	return slices.DeleteFunc(claimsIn(note), func(claim figure) bool { return claim.InWords })
}
