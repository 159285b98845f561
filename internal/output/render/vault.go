package render

import (
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/vault"
)

// VaultHits prints the pages that a search found or, with no words, all of them.
func (p Printer) VaultHits(hits []vault.Hit, words string, from int) error {
	limit := 0
	if strings.TrimSpace(words) != "" {
		limit = search.DefaultResults
	}
	line := func(hit vault.Hit) string {
		line := strings.TrimSuffix(fmt.Sprintf("- [[%s]] (%s): %s", hit.Page, hit.Path, hit.Summary), ": ") + "\n"
		if hit.Closest && hit == hits[from] {
			return "No page matches the whole query. These are the closest:\n" + line
		}
		return line
	}
	return list[vault.Hit]{
		key:   "pages",
		rows:  hits,
		text:  line,
		empty: "(no pages found)",
		again: call("vault search").with("<words>", words),
		from:  from,
		limit: limit,
	}.print(p)
}

// VaultBrief prints the short form of a page, with fewer entries if the budget is very small.
func (p Printer) VaultBrief(brief vault.Brief) error {
	draw := func(entries int) string {
		shorter := brief
		shorter.Entries = brief.Entries[:entries]
		shorter.Older += len(brief.Entries) - entries
		return p.either("page: "+brief.Path+"\n"+shorter.Markdown(), shorter)
	}
	return p.writeFitting(len(brief.Entries), draw)
}

// pagePart is a vault page, or as much of it as fits.
type pagePart struct {
	vault.Page
	MoreBacklinks int    `json:"more_backlinks,omitempty"`
	Next          string `json:"next,omitempty"`
}

// VaultPage prints a page as it is, and the pages that link to it. A long page comes in parts.
func (p Printer) VaultPage(page vault.Page, from int) error {
	const maxBacklinks = 50
	quarter := p
	quarter.MaxBytes = (p.MaxBytes + 3) / 4
	shown := quarter.fit(min(len(page.Backlinks), maxBacklinks), func(shown int) string {
		return wikiLinks(page.Backlinks[:shown])
	})
	part := pagePart{Page: page, MoreBacklinks: len(page.Backlinks) - shown}
	part.Backlinks = page.Backlinks[:shown]

	part.Next = p.Voice.Say(readCall(page.Path).with("--from", len(page.Text)))
	texts := p.split(page.Text, func(text string) string {
		part.Text = text
		return p.drawPagePart(part)
	})
	if from < 0 || from >= len(texts) {
		return skill.BadOptionf("from", "must be from 0 to %d for this page", len(texts)-1)
	}
	part.Text = texts[from]
	part.Next = ""
	if from+1 < len(texts) {
		part.Next = p.Voice.Say(readCall(page.Path).with("--from", from+1))
	}
	return p.write(p.drawPagePart(part))
}

func (p Printer) drawPagePart(part pagePart) string {
	if p.JSON {
		return jsonLine(part)
	}
	backlinks := "none"
	if len(part.Backlinks) > 0 || part.MoreBacklinks > 0 {
		backlinks = wikiLinks(part.Backlinks)
	}
	if part.MoreBacklinks > 0 {
		backlinks += fmt.Sprintf(" (+%d)", part.MoreBacklinks)
	}
	text := "page: " + part.Path + "\n\n" + strings.TrimSuffix(part.Text, "\n") + "\n\nbacklinks: " + backlinks + "\n"
	if part.Next != "" {
		text += "There is more. Next: " + part.Next + "\n"
	}
	return text
}

// Findings prints the vault's problems, and returns an error if there are any.
func (p Printer) Findings(findings []vault.Finding, all bool, from int) error {
	line := func(finding vault.Finding) string {
		line := strings.TrimSuffix(fmt.Sprintf("%s:%d", finding.Path, finding.Line), ":0") + ": " + finding.Problem
		if finding.Twin != "" {
			line += "; " + p.mergeAdvice(finding.Path, finding.Twin)
		}
		return line + "\n"
	}
	err := list[vault.Finding]{
		key:   "findings",
		rows:  findings,
		text:  line,
		empty: "(no problems found)",
		again: call("vault check").with("--all", all),
		from:  from,
	}.print(p)
	if err == nil && len(findings) > 0 {
		return fmt.Errorf("the vault has %s", prose.Count(len(findings), "problem"))
	}
	return err
}
