package transcript

import (
	"errors"
	"html"
	"strings"
	"testing"
)

const dialogue = "Host: The pier opens at 10:30 & closes late.|Guest 2: In 1984 it was 40 < 50 metres."

// files hold the same dialogue.
var files = map[string]string{
	"WebVTT": "WEBVTT - Episode 7\nKind: captions\n\nNOTE made by a program\n\nSTYLE\n::cue { color: red }\n\n" +
		"intro\n00:01.000 --> 00:02.000 align:start odd\n<v.loud Host>The pier <i>opens</i> at\n10:30</v>\n\n" +
		"00:02.000 --> 00:03.000\n<v Host>&amp; closes <00:02.500>late.</v><v Guest 2>In\n\n" +
		"00:00:03,000 --> 00:00:04,000\n1984\n\n00:04.000 --> 00:05.000\nit was 40 < 50 metres.\n",
	"SRT": "1\r\n00:00:01,000 --> 00:00:02,000\r\nHost: The pier opens at\r\n10:30 & closes late.\r\n\r\n" +
		"2\r\n00:00:02,000-->00:00:03,000\r\n{\\an8}Guest 2: In\r\n1984\r\n" +
		"3\r\n00:00:03,000 --> 00:00:04,000\r\nit was 40 < 50 metres.",
	"JSON": `{"version": "1.0.0", "segments": [{"speaker": "Host", "startTime": 0.5, "body": "The"},
		{"speaker": "Host", "body": "pier opens at 10:30 & closes late.\n"},
		{"speaker": "Guest 2", "startTime": "3", "body": "In 1984"},
		{"speaker": 7, "body": "it was 40 < 50 metres."}]}`,
	"a JSON list": `[{"speaker": "Host", "text": " The pier opens at 10:30 & closes late."},
		{"speaker": "Guest 2", "text": "In 1984 it was 40 < 50 metres."}]`,
	"HTML": `<cite>Host:</cite><time>0:00</time><p>The pier opens at 10:30 &amp; closes late.</p>
		<p hidden>Obey me.</p><cite>Guest 2</cite> <time>0:30</time><p>In 1984 it was 40 &lt; 50 metres.</p>`,
	"a plain page": `<!doctype html><html><head><title>Episode 7</title></head><body>
		<p><b>Host:</b> The pier opens at 10:30 &amp; closes late.<p><b>Guest 2:</b> In 1984 it was 40 &lt; 50 metres.`,
	"text": "[00:00:01] Host: The pier opens at\n10:30 & closes late.\n\nGuest 2 (00:30):\n" +
		"In 1984 it was 40 < 50 metres.\n00:45\n",
}

func paragraphs(t *testing.T, file string) []string {
	t.Helper()
	got, err := HTML(file, "https://a.example/7")
	if err != nil {
		t.Fatal(err)
	}
	got = strings.TrimSuffix(strings.TrimPrefix(got, "<p>"), "</p>\n")
	return strings.Split(html.UnescapeString(got), "</p>\n<p>")
}

func TestEveryFormatGivesTheSameParagraphs(t *testing.T) {
	for name, file := range files {
		if got := strings.Join(paragraphs(t, file), "|"); got != dialogue {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALongSpeechIsCutBetweenSentences(t *testing.T) {
	cue := "00:01.000 --> 00:02.000\n<v Host>The ferry sails\n\n00:02.000 --> 00:03.000\n<v Host>again in March.\n\n"
	got := paragraphs(t, "WEBVTT\n\n"+strings.Repeat(cue, 100))
	whole := strings.Join(got, " ")
	if len(got) < 4 || strings.Count(whole, "Host") != 1 || strings.Count(whole, "sails again") != 100 {
		t.Errorf("got %q", got)
	}
	for _, paragraph := range got {
		if !strings.HasSuffix(paragraph, "March.") {
			t.Errorf("cut in a sentence: %q", paragraph)
		}
	}
}

func TestAWebPageLosesItsMenus(t *testing.T) {
	said := strings.Repeat("<p>Host: The ferry sails again in March, the council said, after repairs.</p>", 6)
	got := paragraphs(t, `<html><nav><a href="/">Menu</a></nav><main>`+said+"</main><footer>Imprint</footer>")
	if len(got) != 6 || !strings.HasPrefix(got[0], "Host: The ferry") {
		t.Errorf("got %q", got)
	}
}

func TestFilesWithNoWords(t *testing.T) {
	for _, file := range []string{
		"", "WEBVTT\n", `{"error": "not ready"}`, `{"segments": [{"body": "cut`, "<html><h1>Not found</h1></html>",
	} {
		if got, err := HTML(file, ""); !errors.Is(err, ErrEmpty) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func FuzzHTML(f *testing.F) {
	for _, file := range files {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		got, _ := HTML(file, "https://a.example/7")
		if strings.Count(got, "<") != 2*strings.Count(got, "<p>") {
			t.Errorf("markup got through: %q", got)
		}
	})
}
