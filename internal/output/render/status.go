package render

import (
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
	"github.com/rss-ingest/rss-ingest/state"
)

// Status prints the feeds that need attention, then the counts and where the files are.
func (p Printer) Status(status subscriptions.Health, from int) error {
	lines := []string{
		fmt.Sprintf("feeds: %d (%d disabled)", status.Feeds, status.Disabled),
		"queued: " + prose.Count(status.Queued, "item"),
		"last digest: " + describeDigest(status.LastDigest),
		"model: " + describeModel(status.Model),
		"files: " + status.Files,
		"vault: " + status.Vault,
	}
	fields := map[string]any{
		"feeds":       status.Feeds,
		"disabled":    status.Disabled,
		"queued":      status.Queued,
		"last_digest": nil,
		"model":       status.Model,
		"files":       status.Files,
		"vault":       status.Vault,
	}
	if status.LastDigest != nil {
		fields["last_digest"] = status.LastDigest.Day
	}
	return list[subscriptions.Concern]{
		key:   "attention",
		rows:  status.Concerns,
		text:  concernLine,
		empty: "No feed needs attention.",
		tail:  "\n" + strings.Join(lines, "\n") + "\n",
		extra: fields,
		again: call("status"),
		from:  from,
	}.print(p)
}

func concernLine(concern subscriptions.Concern) string {
	return fmt.Sprintf("- %s %s: %s %s\n", concern.ID, prose.Escape(concern.Feed), concern.State, concern.Detail)
}

func describeDigest(digest *state.DigestDay) string {
	switch {
	case digest == nil:
		return "none"
	case digest.AwaitsDelivery():
		return digest.Day + " " + digest.File + " (not yet delivered)"
	}
	return digest.Day + " " + digest.File
}

func describeModel(model *skill.ModelStatus) string {
	switch {
	case model == nil:
		return "none"
	case model.Named:
		return model.Name + " at " + model.Host
	}
	return model.Name + " at " + model.Host +
		" (from the environment, so only for summarize and digest on the command line, and only for public feeds)"
}
