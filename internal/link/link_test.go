package link

import "testing"

func TestCanonical(t *testing.T) {
	const page = "https://site.example/a?id=1&page=2"
	for other, same := range map[string]bool{
		"http://WWW.site.example:80/a/?page=2&utm_source=x&id=1&fbclid=y": true,
		page + "&ref=rss#utm_medium=feed":                                 true,
		page + "#v2":                                                      false,
		page + "&ref=main":                                                false,
		"https://site.example/A?id=1&page=2":                              false,
		"https://site.example:8080/a?id=1&page=2":                         false,
	} {
		if (Canonical(other) == Canonical(page)) != same {
			t.Errorf("%s is %s", other, Canonical(other))
		}
	}
}

func TestRedaction(t *testing.T) {
	for raw, want := range map[string][2]string{
		"https://me:p@ss@a.example/f?api_key=x&tag=go#z":                                                      {"https://a.example/f", "https://me:***@a.example/f?api_key=***&tag=go"},
		"https://ghp_token@a.example/@name?u=8f3a9c2e7b1d4f60":                                                {"https://a.example/@name", "https://***@a.example/@name?u=***"},
		"https://a.example/?channel_id=UC0123456789abcdefghij":                                                {"https://a.example/", "https://a.example/?channel_id=UC0123456789abcdefghij"},
		"https://me:p?ss@a.example/f":                                                                         {"***", "***"},
		"https://me:p/ss@a.example/f":                                                                         {"***", "***"},
		"https://a.example/9f8e7d6c5b4a39281706f5e4d3c2b1a0/rss?u=1;token=a&tag=machine-learning-research":    {"https://a.example/9f8e7d6c5b4a39281706f5e4d3c2b1a0/rss", "https://a.example/***/rss?u=***&tag=machine-learning-research"},
		"https://a.example/f?u=q7Zk%2Bx9Lm2Pw%3D%3D&q=%E6%95%B0%E6%8D%AE%E5%BA%93%E6%96%B0%E9%97%BB%E5%91%A8": {"https://a.example/f", "https://a.example/f?u=***&q=%E6%95%B0%E6%8D%AE%E5%BA%93%E6%96%B0%E9%97%BB%E5%91%A8"},
		"me:pass@a.example/f?x":                                                                               {"a.example/f", "a.example/f"},
	} {
		if got := [2]string{Bare(raw), Masked(raw)}; got != want {
			t.Errorf("%s: %q", raw, got)
		}
	}
	if got := Scrub(`Get "https://me:pw@a.example/f?t=1": refused`); got != `Get "https://a.example/f": refused` {
		t.Error(got)
	}
}

func TestRedact(t *testing.T) {
	const query = "?passage=John316&session=2027&key=golang&api-key=abcd1234&token=abcd"
	got := string(Redact([]byte(query+" ?token=abcde"), "https://a.example/"+query))
	if got != "?passage=John316&session=2027&key=golang&api-key=redacted&token=redacted ?token=abcde" {
		t.Error(got)
	}
}

func TestRemoveLeavesTheSentence(t *testing.T) {
	if got := Remove("See https://a.example/x, or 访问https://b.example/y了解详情。"); got != "See, or 访问了解详情。" {
		t.Error(got)
	}
}
