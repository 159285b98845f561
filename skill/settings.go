package skill

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"

	"github.com/rss-ingest/rss-ingest/internal/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/filter"
	"github.com/rss-ingest/rss-ingest/internal/link"
)

// Settings are the keys of config.yaml.
type Settings struct {
	Vault         string   `yaml:"vault"`
	VaultWritable []string `yaml:"vault_writable"`
	Feeds         []string `yaml:"feeds"`

	Timeout  Seconds `yaml:"timeout"`
	Retries  int     `yaml:"retries"`
	Deadline Seconds `yaml:"deadline"`
	PerHost  int     `yaml:"per_host"`
	MaxSize  Size    `yaml:"max_size"`

	FirstSight Duration      `yaml:"first_sight"`
	Retention  Duration      `yaml:"retention"`
	MaxBytes   int           `yaml:"max_bytes"`
	MaxPerFeed int           `yaml:"max_per_feed"`
	Filters    []filter.Rule `yaml:"filters"`
	Timezone   string        `yaml:"timezone"`

	Duplicates struct {
		Threshold     float64 `yaml:"threshold"`
		CompareBodies bool    `yaml:"compare_bodies"`
	} `yaml:"duplicates"`
	Model struct {
		Enabled     bool   `yaml:"enabled"`
		Name        string `yaml:"name"`
		BaseURL     string `yaml:"base_url"`
		APIKey      string `yaml:"api_key"`
		TokenBudget int    `yaml:"token_budget"`
	} `yaml:"model"`
	Digest struct {
		Lang      string `yaml:"lang"`
		Mode      string `yaml:"mode"`
		MaxItems  int    `yaml:"max_items"`
		MaxLength int    `yaml:"max_length"`
		Links     bool   `yaml:"links"`
	} `yaml:"digest"`
	Watch struct {
		Poll       bool     `yaml:"poll"`
		Interval   Duration `yaml:"interval"`
		Digest     bool     `yaml:"digest"`
		DigestTime string   `yaml:"digest_time"`
	} `yaml:"watch"`
	Deliver struct {
		To      string `yaml:"to"`
		Webhook string `yaml:"webhook"`
		DSH     string `yaml:"dsh"`
	} `yaml:"deliver"`
}

const (
	day         = 24 * time.Hour
	minInterval = 5 * time.Minute
)

// DefaultSettings suit a host that allows a command 30 seconds and 30,000 characters.
func DefaultSettings() Settings {
	s := Settings{
		Timeout: Seconds(15 * time.Second), Retries: 2, Deadline: Seconds(20 * time.Second), PerHost: 8, MaxSize: 64 << 20,
		FirstSight: Duration(day), Retention: Duration(90 * day), MaxBytes: 24000,
	}
	s.Duplicates.Threshold = dedupe.DefaultThreshold
	s.Model.Enabled, s.Model.TokenBudget = true, 200_000
	s.Digest.Lang, s.Digest.Mode, s.Digest.MaxItems, s.Digest.MaxLength, s.Digest.Links = "en", "batch", 20, 800, true
	s.Watch.Poll, s.Watch.Interval, s.Watch.Digest, s.Watch.DigestTime = true, Duration(time.Hour), true, "08:00"
	s.Deliver.To = "both"
	return s
}

// Check names the first setting that has a value we cannot work with.
func (s *Settings) Check() error {
	_, zoneErr := s.location()
	_, timeErr := s.digestMinute()
	optionalURL := func(address string) bool { return address == "" || link.IsHTTP(address) }
	for _, rule := range []struct {
		holds     bool
		key, want string
	}{
		{s.Timeout > 0, "timeout", "more than 0"},
		{s.Retries >= 0 && s.Retries <= 10, "retries", "from 0 to 10"},
		{s.PerHost > 0, "per_host", "at least 1"},
		{s.MaxSize > 0, "max_size", "more than 0"},
		{s.Retention >= Duration(day), "retention", "at least 1d"},
		{s.MaxBytes >= 0, "max_bytes", "0 (no limit) or more"},
		{s.MaxPerFeed >= 0, "max_per_feed", "0 (no limit) or more"},
		{zoneErr == nil, "timezone", "an IANA name such as Europe/Berlin, not " + strconv.Quote(s.Timezone)},
		{s.Duplicates.Threshold > 0 && s.Duplicates.Threshold <= 1, "duplicates.threshold", "above 0 and at most 1"},
		{optionalURL(s.Model.BaseURL), "model.base_url", "an http(s) URL"},
		{s.Model.TokenBudget >= 0, "model.token_budget", "0 (no limit) or more"},
		{slices.Contains([]string{"en", "zh"}, s.Digest.Lang), "digest.lang", "en or zh"},
		{slices.Contains([]string{"batch", "single"}, s.Digest.Mode), "digest.mode", "batch or single"},
		{s.Digest.MaxItems > 0, "digest.max_items", "at least 1"},
		{s.Digest.MaxLength > 0, "digest.max_length", "at least 1"},
		{s.Watch.Interval >= Duration(minInterval), "watch.interval", "at least 5m"},
		{timeErr == nil, "watch.digest_time", "a time of day such as 08:00"},
		{slices.Contains([]string{"file", "agents", "both"}, s.Deliver.To), "deliver.to", "file, agents or both"},
		{s.Deliver.To != "agents" || s.Deliver.Webhook+s.Deliver.DSH != "", "deliver.to", "file or both when neither webhook nor dsh is set"},
		{optionalURL(s.Deliver.Webhook), "deliver.webhook", "an http(s) URL"},
		{optionalURL(s.Deliver.DSH), "deliver.dsh", "an http(s) URL"},
	} {
		if !rule.holds {
			return Usagef("%s must be %s", rule.key, rule.want)
		}
	}
	return nil
}

func (s *Settings) location() (*time.Location, error) {
	return time.LoadLocation(cmp.Or(s.Timezone, "Local"))
}

func (s *Settings) digestMinute() (int, error) {
	clock, err := time.Parse("15:04", s.Watch.DigestTime)
	return clock.Hour()*60 + clock.Minute(), err
}

// Duration is a length of time written as 90m, 36h, 7d or 2w.
type Duration time.Duration

// UnmarshalText refuses a bare number, whose unit would be a guess.
func (d *Duration) UnmarshalText(text []byte) error {
	value, err := str2duration.ParseDuration(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	if err != nil || value < 0 || strings.HasSuffix(string(text), "M") { // months or minutes?
		return fmt.Errorf("%q is not a duration such as 30s, 90m, 36h, 7d or 2w", text)
	}
	*d = Duration(value)
	return nil
}

// Seconds is a Duration for network waits, where a bare number can only mean seconds.
type Seconds time.Duration

// UnmarshalText reads "15" as "15s".
func (s *Seconds) UnmarshalText(text []byte) error {
	if _, err := strconv.ParseFloat(string(text), 64); err == nil {
		text = []byte(string(text) + "s")
	}
	return (*Duration)(s).UnmarshalText(text)
}

// Size is a number of bytes, written bare or as 512KiB or 64MiB.
type Size int64

// UnmarshalText reads KB and MB as KiB and MiB.
func (s *Size) UnmarshalText(text []byte) error {
	lower := strings.ToLower(string(text))
	number := strings.TrimRight(lower, " kmgib")
	shift, known := map[string]int{"": 0, "k": 10, "m": 20, "g": 30}[strings.TrimRight(strings.TrimSpace(lower[len(number):]), "ib")]
	value, err := strconv.ParseUint(number, 10, 32)
	if err != nil || !known {
		return errors.New(strconv.Quote(string(text)) + " is not a size such as 64MiB")
	}
	*s = Size(value << shift)
	return nil
}
