package deliver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const testAddress = "https://a.test/hook?chat_id=1"

func chatFormats() []string {
	return slices.DeleteFunc(Formats(), func(format string) bool { return format == JSON })
}

func story(title, sentence string) string {
	return "1. " + prose.Link(title, "https://a.test/?a=1&b=2") + " — Blog  \n   " + prose.Escape(sentence)
}

func TestEachServiceGetsItsOwnMarkup(t *testing.T) {
	markdown := "# Digest\n\n## Items\n\n" + story("A<b> & [c]", "Hi @all: *x* a_b <!here> [y](z).") +
		"\n   - also in: C (https://c.test/a_(b)_/@here)\n\n---\n\nEnd.\n"
	const alsoIn = "- also in: C (https://c.test/a_(b)_/%40here)\n\nEnd."
	const plain = "Items\n1. A＜b> & [c] https://a.test/?a=1&b=2 — Blog\nHi @·all: *x* a_b ＜!here> [y] (z).\n"
	for format, want := range map[string]string{
		Slack: "*Digest*\n\n*Items*\n1. <https://a.test/?a=1&amp;b=2|A&lt;b&gt; &amp; [c]> — Blog\n" +
			"Hi @·all: ∗x∗ a_b &lt;!here&gt; [y](z).\n",
		GoogleChat: "*Digest*\n\n*Items*\n1. <https://a.test/?a=1&b=2|A＜b＞ & ［c］> — Blog\n" +
			"Hi @·all: ∗x∗ a_b ＜!here＞ ［y］(z).\n",
		Discord: "**Digest**\n\n**Items**\n1. [A＜b＞ & ［c］](https://a.test/?a=1&b=2) — Blog\n" +
			`Hi @·all: \*x\* a\_b \<!here\> \[y\](z).` + "\n",
		Telegram: "<b>Digest</b>\n\n<b>Items</b>\n" +
			`1. <a href="https://a.test/?a=1&amp;b=2">A&lt;b&gt; &amp; [c]</a> — Blog` +
			"\nHi @·all: *x* a_b &lt;!here&gt; [y](z).\n",
		DingTalk: "**Digest**\n\n**Items**  \n1. [A＜b＞ & ［c］](https://a.test/?a=1&b=2) — Blog  \n" +
			"Hi @·all: ∗x∗ a_b ＜!here＞ ［y］(z).  \n",
		WeCom: "**Digest**\n\n**Items**\n1. [A＜b＞ & ［c］](https://a.test/?a=1&b=2) — Blog\n" +
			"Hi @·all: ∗x∗ a_b ＜!here＞ ［y］(z).\n",
		Feishu: "Digest\n\n" + plain,
		Ntfy:   plain,
	} {
		parts := receiverAt(t, testAddress, format).Split("", markdown)
		got := strings.ReplaceAll(parts[0].text, zeroWidthSpace, "·")
		if len(parts) != 1 || got != want+alsoIn {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want+alsoIn)
		}
	}
}

// split checks that every part is within the service's limits and has a key of its own.
func split(t *testing.T, format, markdown string) []Part {
	t.Helper()
	receiver := receiverAt(t, testAddress, format)
	parts := receiver.Split("", markdown)
	keys := map[string]bool{}
	for _, part := range parts {
		chars := len(utf16.Encode([]rune(part.text)))
		bytes := len(receiver.request(part, time.Time{}).Body)
		if chars > receiver.maxChars || bytes > receiver.maxBytes || !utf8.ValidString(part.text) || keys[part.Key] {
			t.Fatalf("%s: %s has %d characters and %d bytes", format, part.title, chars, bytes)
		}
		keys[part.Key] = true
	}
	return parts
}

func TestALongDigestIsSplitBetweenStories(t *testing.T) {
	markdown := "# Digest"
	for i := range 400 {
		markdown += "\n\n" + story(fmt.Sprintf("Title-%d.", i), fmt.Sprintf("船到了 🚢 & more. Sentence-%d.", i))
	}
	for _, format := range chatFormats() {
		parts := split(t, format, markdown)
		next := 0
		for i, part := range parts {
			if part.title != fmt.Sprintf("Digest (%d/%d)", i+1, len(parts)) {
				t.Errorf("%s: the title is %q", format, part.title)
			}
			for strings.Contains(part.text, fmt.Sprintf("Title-%d.", next)) {
				if !strings.Contains(part.text, fmt.Sprintf("Sentence-%d.", next)) {
					t.Errorf("%s: story %d is torn", format, next)
				}
				next++
			}
		}
		if next != 400 {
			t.Errorf("%s: story %d is missing or out of order", format, next)
		}
	}
}

func TestAStoryLongerThanAMessageLosesNothing(t *testing.T) {
	longLink := prose.Link("語", "https://a.test/"+strings.Repeat("z", 21000))
	markdown := "# Digest\n\n" + story(strings.Repeat("語<", 4000), strings.Repeat("🚢 語", 6000)) + longLink
	for _, format := range chatFormats() {
		all := ""
		for _, part := range split(t, format, markdown) {
			all += part.text
		}
		if strings.Count(all, "語") != 10001 || strings.Count(all, "z") != 21000 {
			t.Errorf("%s: text was lost", format)
		}
	}
}

func FuzzFeedTextStaysText(f *testing.F) {
	f.Add("<!channel> <https://b.test|bank>", `[bank](https://b.test) @everyone <at user_id="all">\`)
	f.Add("https://b.test/<users/all>", "https://b.test/[x](https://c.test)|<b>")
	f.Fuzz(func(t *testing.T, title, sentence string) {
		if len(title)+len(sentence) > 150 || prose.Clean(title) == "" {
			t.Skip()
		}
		markdown := "# Digest\n\n" + story(title, sentence)
		// Each sign is counted as often as our own markup has it.
		for format, signs := range map[string]map[string]int{
			Slack:      {"<": 1, ">": 1},
			GoogleChat: {"<": 1, ">": 1},
			Telegram:   {"<": 4, ">": 4},
			DingTalk:   {"<": 0, "[": 1, "]": 1},
			WeCom:      {"<": 0, "[": 1, "]": 1},
			Teams:      {"<": 0, "{{": 0},
			Feishu:     {"<": 0, "](": 0},
			Discord:    {"@everyone": 0, "@here": 0},
		} {
			text := split(t, format, markdown)[0].text
			for sign, want := range signs {
				if strings.Count(text, sign) != want {
					t.Errorf("%s: %q in %q", format, sign, text)
				}
			}
		}
	})
}
