package mail

import "testing"

func TestALinkKeepsOnlyWhatAnybodyCouldHave(t *testing.T) {
	c := &cleaner{owner: owner{"kim@home.example"}, leaving: []string{"https://list.example/goodbye"}}
	for written, want := range map[string]string{
		"https://blog.example/2027/01/tides-of-march#tables":           "https://blog.example/2027/01/tides-of-march#tables",
		"https://blog.example/p/tides-of-march?r=4k2x9&token=eyJ1c2Vy": "https://blog.example/p/tides-of-march",
		"https://blog.example/?utm_source=https://list.example":        "https://blog.example/",
		"https://blog.example/pricing?s=8841#u=8841":                   "https://blog.example/pricing",
		"https://code.example/pallets/click/issues/2201":               "https://code.example/pallets/click/issues/2201",
		"https://papers.example/abs/2701.01234v2":                      "https://papers.example/abs/2701.01234v2",
		"https://forum.example/item?id=41234567&utm_medium=email":      "https://forum.example/item?id=41234567",
		"https://films.example/watch?v=x7Kq2LmPz4R":                    "https://films.example/watch?v=x7Kq2LmPz4R",
		"https://social.example/@kim":                                  "https://social.example/@kim",

		"https://t.example/CL0/https:%2F%2Fblog.example%2Ftides%3Fu=5/1/0100018f-aa": "https://blog.example/tides",
		"https://t.example/c?u=8841&to=https%3A%2F%2Fblog.example%2Ftides":           "https://blog.example/tides",
		"https://t.example/x7Kq2LmPz4/aHR0cHM6Ly9ibG9nLmV4YW1wbGUvdGlkZXM=":          "https://blog.example/tides",

		"https://list.example/redirect/0b7e6c52-91d4-4c1e-a7a3-5d2f8e90c6b1?j=eyJ1": "",
		"https://list.example/track/click?u=5&id=77":                                "",
		"https://list.example/ls/click?upn=abc":                                     "",
		"https://list.example/r/3f2a9c1b?m=5":                                       "",
		"https://list.example/app-link/post?id=2&token=eyJ1c2VyX2lkIjoxMjN9":        "",
		"https://list.example/t/aB3xZ":                                              "",
		"https://list.example/c/7/42":                                               "",
		"https://list.example/link/160233/web":                                      "",
		"https://click2.list.example/story":                                         "",
		"https://list.example/profile?u=9f8e7d6c5b4a3f2e":                           "",
		"https://list.example/for/kim%40home.example":                               "",
		"https://list.example/account/unsubscribe":                                  "",
		"https://list.example/email-preferences":                                    "",
		"https://list.example/goodbye":                                              "",
		"mailto:leave@list.example":                                                 "",
		"/relative":                                                                 "",
	} {
		if got := c.publicForm(written); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
