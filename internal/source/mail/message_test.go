package mail

import (
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

const (
	envelope = "From: Harbour Notes <news@harbour.example>\nTo: Kim <kim@home.example>\nSubject: Tides\n"
	asHTML   = "Content-Type: text/html\n\n"
)

var received = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)

func itemOf(t *testing.T, data string) feed.Item {
	t.Helper()
	item, _, err := Message{Data: []byte(data), Received: received}.Item("login@home.example")
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" +
		strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

var texts = map[string]string{
	"\nPlain <b> & simple.": "Plain <b> & simple.",
	"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nK=FCs=\nte": "Küste",
	"Content-Type: text/html; charset=gb2312\nContent-Transfer-Encoding: base64\n\ns7HPqw==":                  "潮汐",
	"Content-Type: text/plain; format=flowed; delsp=yes\n\nun \nbroken":                                       "unbroken",
	"Content-Type: text/html; charset\n\n<p>Bad field</p>":                                                    "Bad field",

	multipart("alternative", "\nPlain", asHTML+"<p>Rich</p>"):                            "Rich",
	multipart("alternative", "\nPlain", asHTML+`<img src="https://t.example/o.gif">`):    "Plain",
	multipart("mixed", "\nBody", "Content-Disposition: attachment\n\nFile", "\nEnd"):     "Body End",
	multipart("mixed", "Content-Type: message/rfc822\n\nTo: k@b.example\n\nk@b.example"): "(your address)",

	asHTML + `<title>Hi</title><div style="display:none">Teaser</div><p>Seen</p>`:      "Seen",
	asHTML + `<p>To KIM<span>@</span>home&#8203;.example, login+a@home.example.</p>`:   "To (your address), (your address).",
	asHTML + `<p>Ask akim@home.example</p>`:                                            "Ask akim@home.example",
	asHTML + `<p><a href="https://t.example/c/1">https://t.example/c/1</a>Then</p>`:    "Then",
	"\nRead it [ https://t.example/c/7/42 ] at <https://blog.example/tides?u=7>.":      "Read it at <https://blog.example/tides>.",
	"\nTo unsubscribe, visit:\nhttps://list.example/goodbye":                           "To unsubscribe, visit:",
	"\nUnsubscribe below.\nOur site is https://blog.example/about (or was, last week)": "Unsubscribe below. Our site is https://blog.example/about (or was, last week)",
}

func TestTheTextOfAMessage(t *testing.T) {
	for rest, want := range texts {
		if got := prose.Clean(prose.Text(itemOf(t, envelope+rest).Body.HTML())); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", rest, got, want)
		}
	}
}

func TestOnlyPublicLinksStayInTheMarkup(t *testing.T) {
	got := itemOf(t, envelope+asHTML+`<table background="https://t.example/b.gif" role="presentation"><tr><td>`+
		`<a href="https://blog.example/tides?u=7" title="kim@home.example"><b>Tides</b></a>`+
		`<iframe src="https://t.example/f"></iframe><p>To opt out, <a href="https://list.example/bye">click</a></p>`).Body.HTML()
	want := `<table role="presentation"><tr><td><a href="https://blog.example/tides"><b>Tides</b></a><p>To opt out, click</p>`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestThePostsPublicAddress(t *testing.T) {
	const post = "https://harbour.example/p/tides"
	for rest, want := range map[string]string{
		"List-Post: <" + post + "?r=4k2x9>\n\nText":                               post,
		"List-Post: <mailto:a@b.example>\nArchived-At: <" + post + ">\n\nText":    post,
		"\nView this post on the web at " + post + "\n\nText":                     post,
		asHTML + `<a href="` + post + `?e=7">View this email in your browser</a>`: post,
		asHTML + `<h1><a href="` + post + `">Tides</a></h1>`:                      post,

		"List-Post: NO\n\nSee " + post:                                                                                  "",
		asHTML + `<h1><a href="https://other.example/tides">Tides</a></h1>`:                                             "",
		asHTML + `<a href="https://harbour.example/">Read online</a>`:                                                   "",
		asHTML + `<a href="https://harbour.example/v/x7Kq2LmP">Read online</a>`:                                         "",
		asHTML + `<p><a href="https://t.example/c/1">Read online</a> | <a href="https://harbour.example/jobs">Jobs</a>`: "",
	} {
		if got := itemOf(t, envelope+rest).Link; got != want {
			t.Errorf("%q: got %q", rest, got)
		}
	}
}

func TestTheSenderSubjectAndDate(t *testing.T) {
	for from, want := range map[string]string{
		`"Notes, \"weekly\"" <a@b.example>`:         `Notes, "weekly"`,
		`Notes, Inc. (weekly) <a@b.example>`:        "Notes, Inc. (weekly)",
		`a@b.example (Notes)`:                       "Notes",
		`<A@b.example>`:                             "a@b.example",
		`=?koi8-r?B?9dTSzw==?= <a@b.example>`:       "Утро",
		`login@home.example`:                        "(your address)",
		`Notes <a@b.example>` + "\nTo: a@b.example": "Notes",
	} {
		item := itemOf(t, "From nobody Sat Jan  2 09:00:00 2027\nFrom: "+from+"\nSubject: =?utf-8?q?A_<b>?=\n =?utf-8?q?c?=\n\nText")
		if item.Author != want || item.Title != "A <b>c" || !item.Published.Equal(received) {
			t.Errorf("%s: got %q, %q, %v", from, item.Author, item.Title, item.Published)
		}
	}
	dated := itemOf(t, envelope+"Date: Fri, 1 Jan 2027 10:00:00 +0100 (CET)\n\nText")
	if !dated.Published.Equal(received.AddDate(0, 0, -1)) {
		t.Errorf("got %v", dated.Published)
	}
}

func TestMessagesWithNoIDAreToldApartByTheirText(t *testing.T) {
	if itemOf(t, envelope+"\nOne").GUID == itemOf(t, envelope+"\nTwo").GUID {
		t.Error("they have one guid")
	}
}

func TestCuttingAnAttachmentCostsNoText(t *testing.T) {
	whole := envelope + multipart("mixed", "\nAll of the text.", "Content-Type: application/pdf\n\nAll of the file.")
	for end, want := range map[string]bool{"the text": true, "the file": false} {
		data, _, _ := strings.Cut(whole, end)
		if _, cut, _ := (Message{Data: []byte(data), Cut: true}).Item(""); cut != want {
			t.Errorf("ending before %q: cut is %v", end, cut)
		}
	}
}

func FuzzItem(f *testing.F) {
	for rest := range texts {
		f.Add(rest)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		item, _, err := Message{Data: []byte(envelope + rest)}.Item("")
		if err != nil {
			return
		}
		body := item.Body.HTML()
		if strings.Contains(body, "<img") || strings.Contains(" "+prose.Text(body)+" ", " kim@home.example ") {
			t.Fatalf("got %q", body)
		}
	})
}
