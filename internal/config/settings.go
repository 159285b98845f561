// Package config holds the settings: their defaults, their units, and how config.yaml and variables change them.
package config

import (
	"cmp"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/source/filter"
)

// MinInterval is the least time between two polls of the scheduler.
const MinInterval = 5 * time.Minute

// Settings are the keys of config.yaml.
type Settings struct {
	Vault            string   `yaml:"vault"`
	VaultWritable    []string `yaml:"vault_writable"`
	VaultAgentFolder string   `yaml:"vault_agent_folder"` // "" for agent
	Feeds            []string `yaml:"feeds"`

	Timeout   Seconds `yaml:"timeout"`
	Retries   int     `yaml:"retries"`
	Deadline  Seconds `yaml:"deadline"`
	PerHost   int     `yaml:"per_host"`
	MaxSize   Size    `yaml:"max_size"`
	UserAgent string  `yaml:"user_agent"`

	FirstSight Duration      `yaml:"first_sight"`
	Retention  Duration      `yaml:"retention"`
	MaxBytes   int           `yaml:"max_bytes"`
	MaxPerFeed int           `yaml:"max_per_feed"`
	Filters    []filter.Rule `yaml:"filters"`
	PerFeed    []Feed        `yaml:"per_feed"`
	Timezone   string        `yaml:"timezone"`

	Duplicates Duplicates `yaml:"duplicates"`
	Model      Model      `yaml:"model"`
	Digest     Digest     `yaml:"digest"`
	Watch      Watch      `yaml:"watch"`
	Deliver    Deliver    `yaml:"deliver"`
}

// Duplicates tunes the finding of copies.
type Duplicates struct {
	Threshold     float64 `yaml:"threshold"`
	CompareBodies bool    `yaml:"compare_bodies"`
}

// Model names the chat model.
type Model struct {
	Enabled     bool   `yaml:"enabled"`
	Name        string `yaml:"name"`
	BaseURL     string `yaml:"base_url"`
	APIKey      string `yaml:"api_key"`
	TokenBudget int    `yaml:"token_budget"`
	Language    string `yaml:"language"` // of the notes that ingest writes
}

// Digest shapes the daily briefing.
type Digest struct {
	Lang      string `yaml:"lang"`
	Mode      string `yaml:"mode"`
	MaxItems  int    `yaml:"max_items"`
	MaxLength int    `yaml:"max_length"`
	Links     bool   `yaml:"links"`
	Vault     bool   `yaml:"vault"`
}

// Watch is the schedule.
type Watch struct {
	Poll       bool     `yaml:"poll"`
	Interval   Duration `yaml:"interval"`
	Ingest     bool     `yaml:"ingest"`
	Digest     bool     `yaml:"digest"`
	DigestTime string   `yaml:"digest_time"`
}

// Deliver says where the digest goes.
type Deliver struct {
	To      string `yaml:"to"`
	Webhook string `yaml:"webhook"`
	Format  string `yaml:"format"` // "" to tell from the webhook's address
	Secret  string `yaml:"secret"` // for a Feishu or DingTalk bot that checks signatures
	DSH     string `yaml:"dsh"`
}

// HasTarget reports whether a webhook or dsh is set up.
func (d Deliver) HasTarget() bool { return d.Webhook != "" || d.DSH != "" }

// IsOn reports whether anything is sent.
func (d Deliver) IsOn() bool { return d.HasTarget() && d.To != "file" }

// Defaults suit a host that allows a command 30 seconds and 30,000 characters.
func Defaults() Settings {
	return Settings{
		Timeout:    Seconds(15 * time.Second),
		Retries:    2,
		Deadline:   Seconds(20 * time.Second),
		PerHost:    8,
		MaxSize:    64 << 20,
		FirstSight: Duration(Day),
		Retention:  Duration(90 * Day),
		MaxBytes:   24000,
		Duplicates: Duplicates{Threshold: dedupe.DefaultThreshold},
		Model:      Model{Enabled: true, TokenBudget: 200_000},
		Digest:     Digest{Lang: "en", Mode: "batch", MaxItems: 20, MaxLength: 800, Links: true},
		Watch:      Watch{Poll: true, Interval: Duration(time.Hour), Digest: true, DigestTime: "08:00"},
		Deliver:    Deliver{To: "both"},
	}
}

// Location returns the zone that decides the day. Check refuses a name that is none.
func (s *Settings) Location() *time.Location {
	zone, _ := s.loadLocation()
	return cmp.Or(zone, time.Local)
}

func (s *Settings) loadLocation() (*time.Location, error) {
	return time.LoadLocation(cmp.Or(s.Timezone, "Local"))
}

// DigestMinute returns the minute of the day at which the digest is due.
func (w Watch) DigestMinute() (int, error) {
	clock, err := time.Parse("15:04", w.DigestTime)
	return clock.Hour()*60 + clock.Minute(), err
}
