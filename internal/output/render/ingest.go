package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/ingest"
)

// Ingested prints the pages that a heartbeat changed, what it cost, and how to take it back.
func (p Printer) Ingested(ingested ingest.Result) error {
	pages := p.pageResults(ingested.Pages, ingested.DryRun)
	pages.empty = "(no page changed)"
	const shownRemarks = 10
	if more := len(ingested.Remarks) - shownRemarks; more > 0 {
		ingested.Remarks = append(ingested.Remarks[:shownRemarks], prose.Count(more, "more remark"))
	}
	pages.tail = p.ingestSummary(ingested)
	ingested.Problems = fitAside(p, ingested.Problems)
	_ = json.Unmarshal([]byte(jsonLine(ingested)), &pages.extra) // it was just encoded
	if ingested.Change != "" {
		pages.extra["undo"] = p.Voice.Say(undoCall(ingested.Change))
	}
	return cmp.Or(pages.print(p), ingested.Failure)
}

func (p Printer) ingestSummary(ingested ingest.Result) string {
	counts := fmt.Sprintf("Items: %d recorded, %d skipped, %d still queued.",
		ingested.Recorded, ingested.Skipped, ingested.Waiting)
	if ingested.DryRun {
		counts += " This was a dry run, so all of them are still queued."
	}
	lines := []string{counts}
	if ingested.FollowsNothing {
		lines = append(lines, "Nothing is followed yet. Give an interest a page, or name a model in config.yaml.")
	}
	if ingested.Headlines > 0 {
		lines = append(lines, "Headlines in place of notes that could not be verified: "+
			fmt.Sprint(ingested.Headlines)+".")
	}
	if ingested.Deferred > 0 {
		lines = append(lines, "Stories whose new pages wait for the next run: "+fmt.Sprint(ingested.Deferred)+".")
	}
	if len(ingested.SkippedAfterReading) > 0 {
		const shown = 10
		lines = append(lines, "Picked, but skipped after reading: "+prose.Some(ingested.SkippedAfterReading, shown)+".")
	}
	for _, remark := range ingested.Remarks {
		lines = append(lines, "- "+prose.Escape(remark))
	}

	usage := ingested.Usage
	if ingested.Model == "" {
		lines = append(lines, "Tokens: none, as no model is in use.")
	} else {
		lines = append(lines, fmt.Sprintf("Tokens: %d in and %d out, in %s to %s.",
			usage.InputTokens, usage.OutputTokens, prose.Count(usage.Calls, "call"), ingested.Model))
	}
	if ingested.Change != "" {
		lines = append(lines, "To take this run back: "+p.Voice.Say(undoCall(ingested.Change)))
	}
	return strings.Join(lines, "\n") + "\n"
}
