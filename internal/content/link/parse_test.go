package link

import (
	"net/url"
	"testing"
)

func TestParseTakesWhatABrowserTakes(t *testing.T) {
	for typed, want := range map[string]string{
		"spaß": "spaß", "spa%C3%9F": "spaß", "密码": "密码", "p@ss": "p@ss", "100%": "100%", "a:b^[c]|": "a:b^[c]|",
	} {
		u, err := Parse("https://jörg:" + typed + "@a.example/feed?x=1")
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		password, _ := u.User.Password()
		if password != want || u.User.Username() != "jörg" || u.Host != "a.example" || u.RawQuery != "x=1" {
			t.Errorf("%s: got %s", typed, u)
		}
	}
	if _, err := Parse("https://me:p/ss@a.example/"); err == nil || err.Error() != "not a valid URL" {
		t.Errorf("got %v", err)
	}
}

func TestDomain(t *testing.T) {
	for host, want := range map[string]string{
		"a.Blogs.example:8080": "blogs.example",
		"news.example.co.uk.":  "example.co.uk",
		"someone.github.io":    "someone.github.io",
		"127.0.0.1:8080":       "127.0.0.1:8080",
		"[::1]:8080":           "[::1]:8080",
		"localhost:8080":       "localhost:8080",
	} {
		if got := Domain(&url.URL{Scheme: "http", Host: host}); got != want {
			t.Errorf("%s: got %s", host, got)
		}
	}
}

func TestSameOrigin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://a.example/feed", "https://A.example:443/other"}: true,
		{"http://a.example", "https://a.example"}:                 true,
		{"https://a.example", "http://a.example"}:                 false,
		{"https://a.example", "https://cdn.a.example"}:            false,
		{"https://a.example", "https://a.example:8443"}:           false,
		{"http://a.example:8080", "https://a.example"}:            false,
	} {
		home, _ := Parse(pair[0])
		target, _ := Parse(pair[1])
		if SameOrigin(home, target) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

func TestUnwrap(t *testing.T) {
	const page = "https://news.example/story?id=1&page=2"
	escaped := url.QueryEscape(page)
	google := "https://www.google.com/url?rct=j&sa=t&url=" + escaped + "&ct=ga"
	for _, wrapped := range []string{
		google,
		"https://www.google.co.uk/url?q=" + escaped,
		"https://l.facebook.com/l.php?u=" + escaped + "&h=AT0",
		"http://www.bing.com/news/apiclick.aspx?ref=FexRss&url=" + escaped,
		"https://link.zhihu.com/?target=" + escaped,
		"https://eur01.safelinks.protection.outlook.com/?url=" + url.QueryEscape(google),
	} {
		if got := Unwrap(wrapped); got != page || Canonical(wrapped) != Canonical(page) {
			t.Errorf("%s: got %s", wrapped, got)
		}
	}
	for _, other := range []string{
		"https://social.example/share?url=" + escaped,
		"https://validator.example/?url=" + escaped,
		"https://login.news.example/redirect?next=" + escaped,
		"https://a.example/redirect?to=" + escaped + "&from=https://b.example/",
		"https://www.google.com/url?url=javascript:http",
		"https://www.google.com/url?url=https://me:pw@news.example/",
	} {
		if got := Unwrap(other); got != other {
			t.Errorf("%s: got %s", other, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("https://me:spaß%@a.example/url?url=https://b.example/%")
	f.Fuzz(func(t *testing.T, raw string) {
		if got := Unwrap(raw); got != raw && !IsHTTP(got) {
			t.Errorf("unwrapped to %q", got)
		}
		strict, strictErr := url.Parse(raw)
		lenient, err := Parse(raw)
		if strictErr != nil {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if lenient.String() != strict.String() {
			t.Errorf("got %v", lenient)
		}
	})
}
