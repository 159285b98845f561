package secret

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const (
	token = "k7Qx92LmPz4Rt8Vw"
	uuid  = "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"
)

func TestMasked(t *testing.T) {
	for address, want := range map[string]string{
		"me:p@ss@a.example/f?api_key=x&tag=go#z":         "me:***@a.example/f?api_key=***&tag=go",
		"me:spaß@a.example/f":                            "me:***@a.example/f",
		"ghp_token@a.example/@name?u=8f3a9c2e7b1d4f60":   "***@a.example/@name?u=***",
		token + ":x-oauth-basic@a.example":               "***@a.example",
		"a.example/feeds/" + token:                       "a.example/feeds/***",
		"a.example/feeds/" + token + ".xml":              "a.example/feeds/***.xml",
		"a.example/private/" + uuid + ".rss":             "a.example/private/***.rss",
		"a.example/private/jo4711/feed":                  "a.example/private/***/feed",
		"a.example/feeds/SECRETTOKEN.xml":                "a.example/feeds/***.xml",
		"a.example/rss/token=abcd/all":                   "a.example/rss/***/all",
		"a.example/alerts/04571193827364550192/feed":     "a.example/alerts/***/feed",
		"a.example/channel/" + uuid + "/" + token:        "a.example/channel/" + uuid + "/***",
		"a.example/f?u=1;token=a&page=2":                 "a.example/f?u=1;token=***&page=2",
		"a.example/f?u=q7Zk%2Bx9Lm2Pw%3D%3D&q=%E6%95%B0": "a.example/f?u=***&q=%E6%95%B0",
		"a.example/f?" + token + "==":                    "a.example/f?***",
		"a.example/f?key=golang":                         "a.example/f?key=***",
		"a.example/f?url=https://b.example/f%3Ftoken=ab": "a.example/f?url=***",
	} {
		set := In("https://"+address, false)
		if set.Masked() != "https://"+want || !set.Any() {
			t.Errorf("%s: got %s", address, set.Masked())
		}
	}
}

func TestTextThatIsNoURLIsMaskedToo(t *testing.T) {
	for text, want := range map[string]string{
		"https://me:p?ss@a.example/f": "***",
		"https://me:p/ss@a.example/f": "***",
		"me:pass@a.example/f?x":       "a.example/f",
		"a.example/feeds/" + token:    "a.example/feeds/***",
		"My blog":                     "My blog",
	} {
		if got := In(text, false).Masked(); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestPublicAddressesStayWhole(t *testing.T) {
	for _, rest := range []string{
		"/feeds/videos.xml?channel_id=UC_x5XG1OV2P6uZZ5FSM9Ttw",
		"/feeds/videos.xml?playlist_id=PLOU2XLYxmsIKC8eODk_RNCWv3fBcLvMMy",
		"/youtube/UC_x5XG1OV2P6uZZ5FSM9Ttw.xml",
		"/profile/did:plc:z72i7hdynmk6r22z27h6tvur/rss",
		"/owner/repo/commits/9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c.atom",
		"/AndroidDevelopersBlog", "/wirtschaftsnachrichten/rechtsschutzversicherung.xml", "/bezpieczenstwo/feed",
		"/machine-learning-2027/feed", "/web3-k8s-i18n/index.xml", "/Channel4News", "/users/1234567890.rss",
		"/secrets-of-the-sea/feed", "/tokenization/feed", "/private/members-only.xml", "/dLRotFGk",
		"/%E6%95%B0%E6%8D%AE%E5%BA%93%E6%96%B0%E9%97%BB/feed", "/rss?q=CVE-2026-12345+x86_64&hl=en-US&ceid=US:en",
		"/?feed=rss2&author=3&keyword=go&passage=John316&code=600519&xn_auth=no",
		"/r/PostgreSQL/.rss", "/r/ChatGPTPromptGenius/.rss", "/r/SecretSanta/.rss", "/design-tokens-2027/feed",
		"/convert?url=https://b.example/feed.xml",
	} {
		set := In("https://a.example"+rest, false)
		if set.Any() || set.Masked() != "https://a.example"+rest {
			t.Errorf("%s: got %s", rest, set.Masked())
		}
	}
}

func TestAFeedMarkedPublicKeepsOnlyCertainSecrets(t *testing.T) {
	const open = "https://a.example/shows/" + uuid + "?key=" + token
	if set := In(open, true); set.Any() || set.Masked() != open || set.Hide(open) != open {
		t.Errorf("got %s", set.Masked())
	}
	got := In("https://me:pw@a.example/"+uuid+"?token=abcd", true).Masked()
	if got != "https://me:***@a.example/"+uuid+"?token=***" {
		t.Errorf("got %s", got)
	}
}

func TestGeneratedTokensAreFound(t *testing.T) {
	const uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{
		digits + "abcdef", digits + lowercase, uppercase + "234567", digits + lowercase + uppercase + "-_",
	} {
		missed := 0
		for range 1000 {
			generated := make([]byte, 20+random.IntN(20))
			for i := range generated {
				generated[i] = alphabet[random.IntN(len(alphabet))]
			}
			if !In("https://a.example/feeds/"+string(generated)+".xml", false).Any() {
				missed++
			}
		}
		if missed > 2 {
			t.Errorf("%d of 1000 tokens made of %s were missed", missed, alphabet)
		}
	}
}

func TestEverySpellingIsHiddenAndComesBack(t *testing.T) {
	const signed = "q7Zk+x9/Lm2Pw4Tn=="
	query := "?token=" + token + "&sig=" + url.QueryEscape(signed)
	set := In("https://feeds.a.example/private/"+uuid+".rss"+query, false)
	rests := []string{
		"/post?token=" + token + "&page=2",
		"/post?t=" + token + "&sig=" + url.QueryEscape(signed),
		"/" + token + "/" + uuid + "/1.mp3",
		"/episode12" + token + "34.mp3",
		"/" + strings.ToUpper(uuid),
		"/" + strings.ReplaceAll(uuid, "-", ""),
		"/" + hex.EncodeToString([]byte(token)),
		"/login?next=%2Fpost%3Ftoken%3D" + token,
	}
	for _, before := range []string{"", "a", "me", "me:"} {
		rests = append(rests, "/"+base64.RawURLEncoding.EncodeToString([]byte(before+token+":post")))
	}
	for _, rest := range rests {
		original := "https://www.a.example" + rest
		hidden := set.Hide(original)
		if !strings.Contains(hidden, redacted) || strings.Contains(hidden, token) || strings.Contains(hidden, "Lm2Pw") {
			t.Errorf("%s is hidden as %s", rest, hidden)
		}
		if set.Reveal(hidden) != original || set.Hide(hidden) != hidden {
			t.Errorf("%s comes back as %s", rest, set.Reveal(hidden))
		}
	}
	for _, escaped := range []string{
		signed, "q7Zk%2bx9%2fLm2Pw4Tn%3d%3d", url.QueryEscape(url.QueryEscape(signed)), "q7Zk&#43;x9&#x2F;Lm2Pw4Tn==",
		"q7Zk x9/Lm2Pw4Tn==", "%6B%37" + token[2:], "q7Zk-x9_Lm2Pw4Tn",
	} {
		if got := set.Hide("<" + escaped + ">"); !strings.HasPrefix(got, "<"+redacted) || len(got) > 20 {
			t.Errorf("%s is hidden as %s", escaped, got)
		}
	}
}

func TestShortSecretsDamageNothingElse(t *testing.T) {
	const harmless = "?passage=John316&session=2027&key=golang"
	const query = harmless + "&api-key=abcd1234&token=news&user=HarbourDevelopers"
	set := In("https://me:spaß@a.example/"+query, false)
	for text, want := range map[string]string{
		query:                             harmless + "&api-key=redacted&token=redacted&user=HarbourDevelopers",
		"https://me:spa%C3%9F@a.example/": "https://me:redacted1@a.example/",
		"/abcd1234/1.mp3":                 "/redacted2/1.mp3",
	} {
		if got := set.Hide(text); got != want {
			t.Errorf("got %s", got)
		}
	}
	const ordinary = "Viel spaß: news from HarbourDevelopers, /news/abcd12345?token=newsletter&x=0abcd1234"
	if got := set.Hide(ordinary); got != ordinary {
		t.Errorf("got %s", got)
	}
}

func TestAUserNameIsNotAHost(t *testing.T) {
	got := In("https://news@a.example/feed", false).Hide("https://news@a.example/ https://news.example/")
	if got != "https://redacted1@a.example/ https://news.example/" {
		t.Error(got)
	}
}

func TestARedirectsTokenIsHiddenAndNotRemembered(t *testing.T) {
	set := In("https://a.example/"+token, false)
	moved := "https://b.example/feeds/" + token
	if stored := set.Restorable(moved); strings.Contains(stored, token) || set.Restore(stored) != moved {
		t.Errorf("stored as %s", stored)
	}
	for _, other := range []string{"https://b.example/" + uuid, "https://b.example/redacted1"} {
		if stored := set.Restorable(other); stored != "" {
			t.Errorf("%s is stored as %s", other, stored)
		}
	}
	if got := set.WithRedirect("https://b.example/" + uuid).Hide("/" + uuid); got != "/redacted2" {
		t.Error(got)
	}
	if open := "https://b.example/" + uuid; In("https://a.example/feed", false).Restorable(open) != open {
		t.Error("a public feed's move is not remembered")
	}
}

func TestRevealGivesNothingToOtherSites(t *testing.T) {
	set := In("https://a.example/feed?token="+token, false)
	for _, address := range []string{
		"https://b.example/?token=redacted", "https://a.example.b.example/redacted1",
		"https://a.example@b.example/redacted1",
		"http://a.example/?token=redacted", "https://redacted1.a.example/", "https://a.example/the-redacted-report",
	} {
		if got := set.Reveal(address); got != address {
			t.Errorf("%s: got %s", address, got)
		}
	}
}

func TestTokensInHeaders(t *testing.T) {
	set := In("https://a.example/feed", true).WithHeader(http.Header{
		"Authorization": {"Bearer " + token},
		"Cookie":        {"theme=midnight-blue; id=" + uuid},
		"Referer":       {"https://a.example/"},
	})
	const original = "https://a.example/midnight-blue?Bearer=" + token + "&id=" + uuid
	hidden := set.Hide(original)
	if !set.Any() || hidden != "https://a.example/midnight-blue?Bearer=redacted1&id=redacted2" {
		t.Errorf("got %s", hidden)
	}
	const sibling = "https://www.a.example/redacted1"
	if set.Reveal(hidden) != original || set.Reveal(sibling) != sibling {
		t.Errorf("got %s and %s", set.Reveal(hidden), set.Reveal(sibling))
	}
}

func TestScrub(t *testing.T) {
	for message, want := range map[string]string{
		`Get "https://me:pw@a.example/f?t=1": refused`:    `Get "https://a.example/f": refused`,
		"(https://a.example/feeds/" + token + ".xml).":    "(https://a.example/feeds/***.xml).",
		`skipped "a.example/feeds/` + token + `": no URL`: `skipped "a.example/feeds/***": no URL`,
		"unexpected me:pw@a.example/f?token=abcd":         "unexpected a.example/f",
		"open /tmp/a.b/" + token + " or ../" + token:      "open /tmp/a.b/" + token + " or ../" + token,
		"see a.example/f?page=2 and/or CI/CD":             "see a.example/f?page=2 and/or CI/CD",
	} {
		if got := Scrub(message); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add("https://me:pw@a.example/"+uuid+"?token=a%26b&=", "&#x25;%2525 token=a&amp;b")
	f.Fuzz(func(t *testing.T, address, text string) {
		set := In(address, false)
		set.Reveal(set.Hide(text))
		Scrub(text)
		if got := In("https://a.example/"+token, false).Hide(text + " " + token); strings.HasSuffix(got, token) {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkHide(b *testing.B) {
	set := In("https://me:hunter2@a.example/private/"+uuid+".rss?token="+token, false)
	page := strings.Repeat(`<p>Some words &amp; <a href="https://a.example/2027/a%20post?page=2">a link</a>.</p>`, 1000)
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		set.Hide(page)
	}
}

// A poll judges the URL of every feed, also when nothing is new.
func BenchmarkIn(b *testing.B) {
	for b.Loop() {
		In("https://a.example/blog/machine-learning/index.xml?format=rss&page=2", false)
	}
}

func TestATokenIsHiddenWithoutTheWordsAroundIt(t *testing.T) {
	for rest, bare := range map[string]string{
		"/feed-" + token + ".xml":       token,
		"/rss/secret:" + token + "/all": token,
		"/rss/token=" + token:           token,
		"/12_" + token + "_full":        token,
		"/podcast-" + uuid + ".rss":     uuid,
		"/f?auth=12|" + token:           token,
	} {
		set := In("https://a.example"+rest, false)
		original := "https://a.example/posts/" + bare + "/1"
		hidden := set.Hide(original)
		if strings.Contains(hidden, bare) || set.Reveal(hidden) != original {
			t.Errorf("%s: hidden as %s, revealed as %s", rest, hidden, set.Reveal(hidden))
		}
	}
}

func TestOnlyTheShowsIDIsPublicOnALargeHost(t *testing.T) {
	const show = "https://feeds.acast.com/public/shows/" + uuid
	const playlist = "https://www.omnycontent.com/d/playlist/" + uuid + "/" + uuid
	for address, want := range map[string]string{
		show:                                      show,
		show + "/" + token:                        show + "/***",
		show + "?token=" + token:                  show + "?token=***",
		playlist + "/" + token + "/podcast.rss":   playlist + "/***/podcast.rss",
		"https://a.example/public/shows/" + uuid:  "https://a.example/public/shows/***",
		"https://a.example/" + uuid + "/Ab3dEf9h": "https://a.example/***/***",
	} {
		if got := In(address, false).Masked(); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
