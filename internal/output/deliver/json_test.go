package deliver

import (
	"strings"
	"testing"
)

func TestMentionsAreBrokenAndLinksAreNot(t *testing.T) {
	for text, want := range map[string]string{
		"# Digest\n\n> a < b & c":              "# Digest\n\n> a < b & c",
		"@channel hi@everyone":                 "@·channel hi@·everyone",
		"<!here> <!subteam^S1> <@U1> <#C1>":    "<·!here> <·!subteam^S1> <@·U1> <·#C1>",
		"[a](https://example.com/@ann/1)@here": "[a](https://example.com/@ann/1)@·here",
		"https://example.com/@everyone<!here>": "https://example.com/%40everyone<·!here>",
		`\<https://other.example|your bank>`:   `\<·https://other.example|your bank>`,
	} {
		got := strings.ReplaceAll(jsonPart("", text).text, zeroWidthSpace, "·")
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongDigestIsCutBetweenLinesOrCharacters(t *testing.T) {
	ends := map[string]string{"- [a title](https://example.com/a)\n": "/a)", "語": "語", "@": zeroWidthSpace}
	for piece, end := range ends {
		part := jsonPart("", strings.Repeat(piece, 20000))
		kept, noticed := strings.CutSuffix(part.text, cutNotice)
		fills := len(part.text) <= maxTextBytes && len(part.text) > maxTextBytes-100
		if !part.Cut || !noticed || !fills || !strings.HasSuffix(strings.TrimSuffix(kept, "@"), end) {
			t.Errorf("%q: %d bytes, ending %q", piece, len(part.text), kept[len(kept)-40:])
		}
	}
}
