package confine

import (
	"slices"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/config"
)

func TestSourceOf(t *testing.T) {
	for address, want := range map[string]string{
		"https://name:word@NAS.example:8443/feed?token=1": "nas.example",
		"http://[::1]/feed":                  "::1",
		"imaps://me:word@Mail.example/Lists": "imaps://mail.example/Lists",
		"maildir:///home/me/Mail/../Other":   "maildir:///home/me/Mail/../Other",
	} {
		if got := SourceOf(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestAnAddressThatCannotBeReadIsNeverTheOwners(t *testing.T) {
	var pins Pins
	pins.AddSources(SourceOf("http://b.example"), SourceOf("http://["), SourceOf("http://a.example"))
	if pins.HasSource("http://[") || !pins.HasSource("https://A.example/other") {
		t.Errorf("the sources are %q", pins.Sources)
	}
}

func TestABudgetCanOnlyBeLowered(t *testing.T) {
	for _, test := range []struct{ approved, asked, want int }{
		{100, 50, 50}, {100, 100, 100}, {100, 101, 100}, {100, 0, 100}, {0, 500, 500}, {0, 0, 0},
	} {
		var settings config.Settings
		settings.Model.TokenBudget = test.asked
		Approval{TokenBudget: test.approved}.Restrict(&settings)
		if settings.Model.TokenBudget != test.want {
			t.Errorf("%+v: got %d", test, settings.Model.TokenBudget)
		}
	}
}

func TestAModelThatDiffersFromTheApprovedOneIsOff(t *testing.T) {
	local := config.Model{Enabled: true, Name: "small", BaseURL: "http://127.0.0.1/v1"}
	for _, test := range []struct {
		approved, asked config.Model
		want            bool
	}{
		{local, local, true},
		{local, config.Model{Enabled: true, Name: "small", BaseURL: local.BaseURL, APIKey: "renewed"}, true},
		{local, config.Model{Enabled: true, Name: "large", BaseURL: local.BaseURL}, false},
		{local, config.Model{Enabled: true, Name: "small", BaseURL: local.BaseURL + "/../other"}, false},
		{local, config.Model{Enabled: true}, false},
		{config.Model{}, config.Model{Enabled: true}, false},
	} {
		approval, err := Approve(config.Settings{Model: test.approved}, t.TempDir(), nil)
		if err != nil {
			t.Fatal(err)
		}
		settings := config.Settings{Model: test.asked}
		approval.Restrict(&settings)
		if settings.Model.Enabled != test.want {
			t.Errorf("%+v: got %v", test, settings.Model.Enabled)
		}
	}
}

func TestOnlyListedVariablesReachARun(t *testing.T) {
	approval := Approval{Network: map[string]string{"HTTPS_PROXY": "http://proxy.example"}}
	got, withheld := approval.Environment([]string{
		"TZ=UTC", "RSS_INGEST_TIMEOUT=5s", "OPENAI_API_KEY=key", "HTTPS_PROXY=http://proxy.example",
		"http_proxy=http://name:word@other.example", "NO_PROXY=*", "SSL_CERT_DIR=mine",
		"TMPDIR=/x", "SQLITE_TMPDIR=/x", "ZONEINFO=/x", "XDG_CACHE_HOME=/x", "AWS_SECRET_ACCESS_KEY=key",
	})
	want := []string{"TZ=UTC", "RSS_INGEST_TIMEOUT=5s", "OPENAI_API_KEY=key", "HTTPS_PROXY=http://proxy.example"}
	if !slices.Equal(got, want) {
		t.Errorf("the variables are %v", got)
	}
	if !slices.Equal(withheld, []string{"NO_PROXY=*", "SSL_CERT_DIR=mine", "http_proxy=other.example"}) {
		t.Errorf("withheld: %q", withheld)
	}
}
