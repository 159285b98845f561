package secret

import (
	"cmp"
	"testing"
)

func TestHideByName(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.example/?id=7&access_token=abc#top":   "https://a.example/?id=7&access_token=redacted#top",
		`<a href="/f?v=1&amp;API-Key=a%2Fb==">it</a>`:    `<a href="/f?v=1&amp;API-Key=redacted">it</a>`,
		"Join https://a.example/j/1?pwd=xY7.z. Welcome!": "Join https://a.example/j/1?pwd=redacted. Welcome!",
		"https://a.example/#id_token=abc&state=1":        "https://a.example/#id_token=redacted&state=1",
		"/in?next=%2Fp%3Faccess_token%3Dabc%26n%3D1&b=2": "/in?next=%2Fp%3Faccess_token%3Dredacted%26n%3D1&b=2",
		"/p?user[token]=abc&app.secret=def":              "/p?user[token]=redacted&app.secret=redacted",
		"See https://ada:hunter2@a.example/x":            "See https://ada:redacted@a.example/x",
		"https://a.example:8080/@ada or ada@a.example":   "",
		"?author=ada&auth=no&key=golang&token=redacted2": "",
		"Set token=abc in the file. a = b":               "",
	} {
		if got := HideByName(text); got != cmp.Or(want, text) {
			t.Errorf("got %s", got)
		}
	}
}

func TestAPoolHidesOnlyWhatNoTextHoldsByChance(t *testing.T) {
	pool := NewPool([]Set{
		In("https://a.example/feeds/k7Qx92LmPz4Rt8Vw.xml", false),
		In("https://me:sunshine@b.example/?token=q7Zk%2Bx9%2FHn2Pw4Tn", false),
		In("https://c.example/shows/3f2b8c1e9d4a4e7b", true),
	})
	got := pool.Hide("/k7Qx92LmPz4Rt8Vw/7?t=q7Zk%2Bx9%2FHn2Pw4Tn sunshine 3f2b8c1e9d4a4e7b")
	if got != "/redacted/7?t=redacted sunshine 3f2b8c1e9d4a4e7b" {
		t.Errorf("got %s", got)
	}
}

func TestAFeedCannotHaveASecretRestoredThatItDidNotKnow(t *testing.T) {
	set := In("https://a.example/feeds/k7Qx92LmPz4Rt8Vw.xml", false)
	const known = "https://cdn.example/k7Qx92LmPz4Rt8Vw/7.vtt"
	for address, want := range map[string]string{known: known, "https://other.example/redacted1": ""} {
		if got := set.Restore(set.HideToRestore(address)); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
