package summary

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
)

func TestExtractLeavesOutWhatIsNotProse(t *testing.T) {
	const lead = "The ferry sails again."
	for _, html := range []string{
		"<figure><figcaption>A boat at dawn.</figcaption></figure>" + lead,
		"<p>Photo by Ann Ames on Pixels.</p><p>(Image credit: Gazette.)</p>" + lead,
		"<h2>Is it back?</h2><pre>Run this. Then that.</pre><p hidden>Secret.</p>" + lead,
		"<p>By Ann Ames on March 3, 2026 for the Gazette</p><p>Share</p><p>Hello all,</p>" + lead,
		"<p>Ferry news!</p>" + lead,
		lead + "<p>The post Is it back? Yes! appeared first on Gazette.</p>",
		lead + " The post Ferry appeared first on Gazette.",
		lead + ` <a href="/x">Continue reading...</a>`,
		lead + ` Continue reading “Ferry news” →`,
		lead + " Tickets are […] Read more »",
		lead + " submitted by /u/ann <br> [link] [comments]",
		"The ferry sails<br>again.",
		"Sign Up on Patreon to get access to the Discord!<br>https://a.test/p" +
			"<p>Our shop of fine things<br>https://a.test/</p>" + lead,
		"<p>Try Boatshape free for six months with your whole team: https://a.test/x</p>" + lead,
		"https://a.test/x - JETZT MITGLIED WERDEN!<br>Thanks for watching!<br>" + lead,
		"<p>Follow me for more news of all my boats: www.a.test/me</p><p>" +
			strings.Repeat("My boat: https://a.test/b ", 20) + "</p>" + lead,
		"<p>This video is sponsored by Boatshape.</p>" + lead + "<p>https://a.test/</p>",
		lead + "<p>I specify the requirements as:</p><pre>a = 1</pre>",
		lead + `<sup id="r"><a href="#fn">1</a></sup><a href="#fn"><sup>[2]</sup></a>`,
		"arXiv:2601.1v1 Announce Type: new Abstract: " + lead,
		"&lt;p&gt;" + lead + "&lt;/p&gt;",
	} {
		if got := Extract("Ferry news!", html, 3); got != lead {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

func TestExtractPassesOverWhatComesBeforeTheSubject(t *testing.T) {
	const lead = "The ferry sails again after a whole year in the dock."
	for _, chatter := range []string{
		"Hi!", "Hey, Paul here.", "Good morning sports fans!", "Happy New Year everyone!",
		"Hello everyone, I hope you are all having a better time than me.",
		"Welcome back to the Harbour Letter, your weekly look at all that floats.", "I hope you had a good week.",
		"Hallo Leute und willkommen zu einer weiteren Folge.", "Bonjour à tous !", "大家好，欢迎收看本期节目。",
		"Subscribe to get every post in your inbox.", "Hej allihopa.", "Ahoj, tady Pavel.",
		"If you enjoy this newsletter, please consider becoming a member.",
		"Thanks for reading Harbour Letter! Subscribe for free to receive new posts and support my work.",
		"Harbour Letter is a reader-supported publication.", "Don’t forget to like and subscribe!",
		"Support us on Patreon.", "Was this email forwarded to you? Sign up here.", "欢迎关注我们的公众号。",
	} {
		for _, html := range []string{chatter + " " + lead, "<p>" + chatter + "</p><p>" + lead + "</p>"} {
			got := Extract("Ferry news", html, 1)
			if got != lead {
				t.Errorf("%s: got %q", html, got)
			}
		}
	}
}

func TestAnOpeningStaysUnlessSomethingBetterFollows(t *testing.T) {
	const unrelated = "It took a whole year in the dock to get this far."
	for html, want := range map[string]string{
		"You can book a seat now. " + unrelated:  "You can book a seat now.",
		"The yard is done at last. " + unrelated: "The yard is done at last.",
		"Hi all! " + unrelated:                   unrelated,
		"Ferry ahoy! " + unrelated:               "Ferry ahoy!",
		"Fog today!":                             "Fog today!",
	} {
		if got := Extract("Ferry news", html, 1); got != want {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

func TestWithoutRepeats(t *testing.T) {
	const first = "Ferry returns. The island ferry sailed again on Monday."
	for summary, want := range map[string]string{
		"On Monday, the island ferry sailed again.":                "",
		"The ferry has returned. Fares rise by a third in spring.": "Fares rise by a third in spring.",
		"The ferry's return ends a winter of dear freight.":        "The ferry's return ends a winter of dear freight.",
	} {
		if got := WithoutRepeats(summary, first); got != want {
			t.Errorf("%q: got %q", summary, got)
		}
	}
}

func TestExtractKeepsProseThatResemblesClutter(t *testing.T) {
	for _, text := range []string{
		"By March the ferry will sail.", "By Monday it was gone.", "By Friday on the quay, nothing was left.",
		"Read more books this year.", "The post office closed.", "Comments are now moderated.",
		"Continue reading if you like boats.", "Images by themselves prove nothing.", "Hello world.",
		"Hello Kitty, a cat, turns fifty.", "Support for old boats has ended.", "Subscribers fell by a third.",
		"Welcome news came from the yard.", "Thanks to the tide, it floated.", "Hi-fi sales are up!",
		"The paper will charge for its newsletter.", "Follow the river to the sea.", "Happy crews sail faster!",
		"Try it at https://a.test/ and tell us.", "Get well soon!",
		"The ferry sails again after a year in the dock: https://a.test/ferry",
	} {
		if got := Extract("Title", text, 3); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestExtract(t *testing.T) {
	for _, c := range []struct {
		html      string
		sentences int
		want      string
	}{
		{"<p>One. Two.</p><p>Three. Four.</p>", 1, "One."},
		{"<p>One. Two.</p><p>Three. Four.</p>", 3, "One. Two. Three."},
		{"<p>一个。</p><p>两个。三个。</p>", 2, "一个。两个。"},
		{"", 3, "Title"},
		{`<img src="x"><a href="/c">Comments</a>`, 3, "Title"},
		{"<p>Article URL: https://a.test/</p><p>Comments URL: https://b.test/</p>" +
			"<p>Points: 5</p><p># Comments: 2</p>", 3, "Title"},
		{"<h2>What is new</h2><ul><li>Fix the build<li>Add a flag</ul>", 3, "Fix the build. Add a flag"},
		{"<p>You can set it all up with just one command:</p><pre>make</pre><p>Then wait.</p>", 3,
			"You can set it all up with just one command: … Then wait."},
		{"<p>These are the three things that changed in this release:</p><ul><li>It sails.</ul>", 1,
			"These are the three things that changed in this release:"},
		{"Check out our other channel https://a.test/x", 3, "Title"},
		{"The ferry will [...]", 1, "The ferry will…"},
		{strings.Repeat("word ", 1e5), 6, strings.Repeat("word ", 79) + "word…"},
	} {
		if got := Extract("Title", c.html, c.sentences); got != c.want {
			t.Errorf("%.80s: got %q, want %q", c.html, got, c.want)
		}
	}
}

func TestLeadAddsToAShortFirstSentence(t *testing.T) {
	const long = "The ferry sails again after a whole year in the dock."
	for _, want := range []string{long, "Well, it is back at last. " + long} {
		if got := Lead("Title", want+" Tickets are dear."); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOutputIsCleanAndBounded(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"<p>", "<br>", "<pre>", "</pre>", ". ", "Dr", "U.S", "。", ":", "[…]", " ", "No. ", "\xff",
		"Hi, ", "Subscribe ", strings.Repeat("long ", 99),
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		n := rapid.IntRange(1, 6).Draw(t, "n")
		got := Extract("Title", text, n)
		if got == "" || got != prose.Clean(got) || utf8.RuneCountInString(got) > n*(maxSentenceChars+2) {
			t.Fatalf("Extract gave %q", got)
		}
		got = sentence.Cut(text, 9*n)
		if utf8.RuneCountInString(got) > 9*n || !strings.HasPrefix(text, strings.TrimSuffix(got, "…")) {
			t.Fatalf("CutAtSentence gave %q", got)
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	paragraph := `<p>Dr. Ames said the <a href="/f">ferry</a> would sail again in March. ` +
		`The U.S. operator agreed, with some doubts.</p>`
	for name, html := range map[string]string{
		"short": paragraph, "long": strings.Repeat(paragraph, 2000), "abbreviations": strings.Repeat("Dr. ", 50000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Extract("Ferry", html, 3)
			}
		})
	}
}
