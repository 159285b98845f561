package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/output/deliver"
)

// requirement is what the value of one key must be.
type requirement struct {
	met       bool
	key, want string
}

// Check names the first setting that has a value we cannot work with.
func (s *Settings) Check() error {
	for _, required := range s.requirements() {
		if !required.met {
			return fmt.Errorf("%s must be %s", required.key, required.want)
		}
	}
	return nil
}

func (s *Settings) requirements() []requirement {
	_, zoneErr := s.loadLocation()
	_, timeErr := s.Watch.DigestMinute()
	formats := strings.Join(deliver.Formats(), ", ")
	hasReceiver := s.Deliver.HasTarget()
	return []requirement{
		{isOptionalSubfolder(s.VaultAgentFolder), "vault_agent_folder", "a folder inside the vault, such as agent"},
		{s.Timeout > 0, "timeout", "more than 0"},
		{s.Retries >= 0 && s.Retries <= 10, "retries", "from 0 to 10"},
		{s.PerHost > 0, "per_host", "at least 1"},
		{s.MaxSize > 0, "max_size", "more than 0"},
		{httpguts.ValidHeaderFieldValue(s.UserAgent), "user_agent", "one line of text"},
		{s.Retention >= Duration(Day), "retention", "at least 1d"},
		{s.MaxBytes >= 0, "max_bytes", "0 (no limit) or more"},
		{s.MaxPerFeed >= 0, "max_per_feed", "0 (no limit) or more"},
		{zoneErr == nil, "timezone", "an IANA name such as Europe/Berlin, not " + strconv.Quote(s.Timezone)},
		{s.Duplicates.Threshold > 0 && s.Duplicates.Threshold <= 1, "duplicates.threshold", "above 0 and at most 1"},

		{isOptionalURL(s.Model.BaseURL), "model.base_url", "an http(s) URL"},
		{s.Model.TokenBudget >= 0, "model.token_budget", "0 (no limit) or more"},

		{isOneOf(s.Digest.Lang, "en", "zh"), "digest.lang", "en or zh"},
		{isOneOf(s.Digest.Mode, "batch", "single"), "digest.mode", "batch or single"},
		{s.Digest.MaxItems > 0, "digest.max_items", "at least 1"},
		{s.Digest.MaxLength > 0, "digest.max_length", "at least 1"},

		{s.Watch.Interval >= Duration(MinInterval), "watch.interval", "at least 5m"},
		{timeErr == nil, "watch.digest_time", "a time of day such as 08:00"},

		{isOneOf(s.Deliver.To, "file", "agents", "both"), "deliver.to", "file, agents or both"},
		{s.Deliver.To != "agents" || hasReceiver, "deliver.to", "file or both when neither webhook nor dsh is set"},
		{isOptionalURL(s.Deliver.Webhook), "deliver.webhook", "an http(s) URL"},
		{s.Deliver.Format == "" || deliver.IsFormat(s.Deliver.Format), "deliver.format", "one of " + formats},
		{isOptionalURL(s.Deliver.DSH), "deliver.dsh", "an http(s) URL"},
	}
}

func isOptionalURL(address string) bool { return address == "" || link.IsHTTP(address) }

func isOptionalSubfolder(path string) bool {
	return path == "" || (filepath.IsLocal(path) && filepath.Clean(path) != ".")
}

func isOneOf(value string, allowed ...string) bool { return slices.Contains(allowed, value) }
