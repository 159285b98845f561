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

func TestBare(t *testing.T) {
	for raw, want := range map[string]string{
		"https://me:p@ss@a.example/f?api_key=x#z": "https://a.example/f",
		"https://me:spaß@a.example/@name":         "https://a.example/@name",
		"https://me:p?ss@a.example/f":             "***",
		"https://me:p/ss@a.example/f":             "***",
		"me:pass@a.example/f?x":                   "a.example/f",
	} {
		if got := Bare(raw); got != want {
			t.Errorf("%s: got %s", raw, got)
		}
	}
}

func TestRemoveLeavesTheSentence(t *testing.T) {
	got := Remove("See https://a.example/x, or 访问https://b.example/y了解详情。")
	if got != "See, or 访问了解详情。" {
		t.Error(got)
	}
}

func TestWithoutTracking(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/p?utm_source=rss&utm_medium=rss":    "https://a.example/p",
		"https://a.example/p?z=1&fbclid=x&a=%2F#part":          "https://a.example/p?z=1&a=%2F#part",
		"https://a.example/p?at_medium=RSS&ref=main#xtor=RSS1": "https://a.example/p?ref=main",
		"https://a.example/p#/route?id=3":                      "https://a.example/p#/route?id=3",
		"https://a.example/utm_source/":                        "https://a.example/utm_source/",
		"":                                                     "",
	} {
		got := WithoutTracking(address)
		if got != want {
			t.Errorf("%s: got %s", address, got)
		}
		if Canonical(got) != Canonical(address) {
			t.Errorf("%s: its key changed", address)
		}
	}
}

func TestWithoutSession(t *testing.T) {
	const id = "0A1B2C3D4E5F60718293A4B5C6D7E8F9"
	for address, want := range map[string]string{
		"https://a.example/p;jsessionid=" + id + ".node1?id=3#top": "https://a.example/p?id=3#top",
		"https://a.example/p?PHPSESSID=" + id + "&id=3":            "https://a.example/p?id=3",
		"https://a.example/(S(abc123))/p?sid=" + id:                "https://a.example/p",
		"https://a.example/p;v=2?sid=41&session_id=2027":           "https://a.example/p;v=2?sid=41&session_id=2027",
	} {
		if got := WithoutSession(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
