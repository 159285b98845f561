package render

import (
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/record"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Recorded prints what was done to each page, and then what the acknowledgement says, if there was one.
func (p Printer) Recorded(recorded record.Recorded) error {
	pages := p.pageResults(recorded.Pages, recorded.DryRun)
	pages.empty = "(nothing to record)"
	if recorded.Acked != nil {
		report := p.reportAck(*recorded.Acked)
		pages.tail = report.text()
		pages.extra = map[string]any{"acked": report.Acked, "waiting": report.Waiting}
		if report.Next != "" {
			pages.extra["next"] = report.Next
		}
	}
	return pages.print(p)
}

// Corrected prints what an undo, retraction, merge or rename did to each page.
// It returns an error if something that was to be taken back may still show as true.
func (p Printer) Corrected(corrected record.Corrected) error {
	pages := p.pageResults(corrected.Pages, corrected.DryRun)
	pages.empty = "(no page changed)"
	if corrected.Change != "" {
		pages.extra = map[string]any{"change": corrected.Change}
	}
	switch {
	case corrected.IsUndo && corrected.DryRun:
		pages.tail = "would be undone: " + corrected.Change + "\n"
	case corrected.IsUndo:
		pages.tail = "undone: " + corrected.Change + "\n"
	case corrected.Change != "":
		pages.tail = "To take this back: " + p.Voice.Say(undoCall(corrected.Change)) + "\n"
	}
	if corrected.Requeued > 0 {
		pages.tail += "queued again: " + prose.Count(corrected.Requeued, "item") + "\n"
		pages.extra["requeued"] = corrected.Requeued
	}
	err := pages.print(p)
	if unresolved := corrected.Unresolved(); err == nil && len(unresolved) > 0 {
		return fmt.Errorf("not all could be taken back; look at these pages: %s", prose.Some(unresolved, 5))
	}
	return err
}

func (p Printer) pageResults(results []vault.Result, dryRun bool) list[vault.Result] {
	half := p
	half.MaxBytes /= 2
	for i := range results {
		parts := half.split(results[i].Diff, func(diff string) string { return p.either(diff, diff) })
		if len(parts) > 1 {
			results[i].Diff = parts[0] + "… (the diff goes on)\n"
		}
	}
	return list[vault.Result]{
		key:  "pages",
		rows: results,
		text: func(result vault.Result) string { return p.resultLines(result, dryRun) },
	}
}

func (p Printer) resultLines(result vault.Result, dryRun bool) string {
	const shown = 5
	var text strings.Builder
	if dryRun {
		text.WriteString("would be ")
	}
	fmt.Fprintf(&text, "%s: [[%s]] (%s)", result.Action, result.Page, result.Path)
	if result.Added > 0 {
		text.WriteString(", +" + prose.Count(result.Added, "source"))
	}
	if len(result.Notes) == 1 {
		text.WriteString(", note " + result.Notes[0])
	} else if len(result.Notes) > 1 {
		text.WriteString(", notes " + prose.Some(result.Notes, shown))
	}
	if len(result.Marked) > 0 {
		text.WriteString(", marked " + prose.Some(result.Marked, shown))
	}
	if result.Remark != "" {
		text.WriteString("; " + result.Remark)
	}
	text.WriteString("\n")

	for _, unverified := range result.Unverified[:min(len(result.Unverified), 2*shown)] {
		where := "Now"
		if unverified.Note != "" {
			where = "note " + unverified.Note
		}
		text.WriteString("- unverified in " + where + ": " + unverified.Problem + "\n")
	}
	if len(result.Unchecked) > 0 {
		sources := prose.Some(result.Unchecked, shown)
		text.WriteString("- not checked against " + sources + ", whose text is not stored\n")
	}
	if result.Twin != "" {
		fmt.Fprintf(&text, "- likely a twin of [[%s]]; %s\n", result.Twin, p.mergeAdvice(result.Page, result.Twin))
	}
	return text.String() + result.Diff
}

func (p Printer) mergeAdvice(page, twin string) string {
	return "if so: " + p.Voice.Say(call("vault merge").with("<from>", page).with("<into>", twin))
}

// VaultLog prints the changes to the vault.
func (p Printer) VaultLog(changes []vault.Change, since string, from int) error {
	const changesOnPage = 30
	return list[vault.Change]{
		key:   "changes",
		rows:  changes,
		text:  logLine,
		empty: "(no changes)",
		again: call("vault log").with("--since", since),
		from:  from,
		limit: changesOnPage,
	}.print(p)
}

func logLine(change vault.Change) string {
	const shown = 5
	var links []string
	for _, page := range change.Pages {
		links = append(links, "[["+page+"]]")
	}
	pages := prose.Some(links, shown)
	if change.Command == "merge" || change.Command == "rename" {
		pages = strings.Join(links, " → ")
	}
	line := fmt.Sprintf("%s %s %s %s", change.ID, change.Time.UTC().Format("2006-01-02 15:04"), change.Command, pages)
	if len(change.Notes) > 0 {
		line += "; notes: " + prose.Some(change.Notes, shown)
	}
	if change.Undone {
		line += " (undone)"
	}
	return line + "\n"
}
