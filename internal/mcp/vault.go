package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/record"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

type vaultAddInput struct {
	record.Recording
	dryRun
}

type vaultSearchInput struct {
	Query string `json:"query,omitempty" jsonschema:"none lists the pages"`
	paged
}

type vaultReadInput struct {
	Page  string `json:"page"`
	Brief bool   `json:"brief,omitempty" jsonschema:"only summary, Now and latest notes"`
	paged
}

type vaultUndoInput struct {
	Change string `json:"change,omitempty" jsonschema:"default: the latest"`
	dryRun
}

type vaultRetractInput struct {
	ID   string `json:"id,omitempty"`
	Feed string `json:"feed,omitempty"`
	dryRun
}

type vaultMergeInput struct {
	From string `json:"from"`
	Into string `json:"into"`
	dryRun
}

type dryRun struct {
	DryRun bool `json:"dryRun,omitempty"`
}

func (s *server) addVaultTools() {
	addTool(s, tool{
		name:        "vault_add",
		description: "Record a note and its sources on a vault page, which is created if need be.",
		writes:      true, destroys: true, repeatable: true,
	}, vaultAdd)
	addTool(s, tool{name: "vault_search", description: "Search the vault's pages, best first."}, vaultSearch)
	addTool(s, tool{name: "vault_read", description: "Return a vault page and its backlinks."}, vaultRead)
	addTool(s, tool{
		name: "vault_undo", description: "Reverse a change to the vault.", writes: true, destroys: true,
	}, vaultUndo)
	addTool(s, tool{
		name:        "vault_retract",
		description: "Take back a note, or all that rests on an item or feed.",
		writes:      true, destroys: true, repeatable: true,
	}, vaultRetract)
	addTool(s, tool{
		name: "vault_merge", description: "Merge a page into its twin.", writes: true, destroys: true, repeatable: true,
	}, vaultMerge)
}

func vaultAdd(ctx context.Context, core *skill.Skill, in vaultAddInput, out render.Printer) error {
	request := record.Request{Recordings: []record.Recording{in.Recording}, DryRun: in.DryRun}
	recorded, err := record.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Recorded(recorded)
}

func vaultSearch(_ context.Context, core *skill.Skill, in vaultSearchInput, out render.Printer) error {
	hits, err := search.Pages(core, in.Query)
	if err != nil {
		return err
	}
	return out.VaultHits(hits, in.Query, in.From)
}

func vaultRead(_ context.Context, core *skill.Skill, in vaultReadInput, out render.Printer) error {
	if in.Brief {
		brief, err := core.Vault().Brief(in.Page)
		if err != nil {
			return err
		}
		return out.VaultBrief(brief)
	}
	page, err := core.Vault().Read(in.Page)
	if err != nil {
		return err
	}
	return out.VaultPage(page, in.From)
}

func vaultUndo(ctx context.Context, core *skill.Skill, in vaultUndoInput, out render.Printer) error {
	corrected, err := record.Undo(ctx, core, in.Change, in.DryRun)
	if err != nil {
		return err
	}
	return printCorrected(out, corrected)
}

func vaultRetract(ctx context.Context, core *skill.Skill, in vaultRetractInput, out render.Printer) error {
	corrected, err := record.Retract(ctx, core, record.RetractRequest{ID: in.ID, Feed: in.Feed, DryRun: in.DryRun})
	if err != nil {
		return err
	}
	return printCorrected(out, corrected)
}

func vaultMerge(ctx context.Context, core *skill.Skill, in vaultMergeInput, out render.Printer) error {
	corrected, err := record.Merge(ctx, core, in.From, in.Into, in.DryRun)
	if err != nil {
		return err
	}
	return out.Corrected(corrected)
}

func (voice) VaultSearch(words string, from int) string {
	return toolCall("vault_search", vaultSearchInput{Query: words, paged: paged{From: from}})
}

func (voice) VaultRead(page string, from int) string {
	return toolCall("vault_read", vaultReadInput{Page: page, paged: paged{From: from}})
}

func (voice) VaultUndo(change string) string {
	return toolCall("vault_undo", vaultUndoInput{Change: change})
}

func (voice) VaultMerge(from, into string) string {
	return toolCall("vault_merge", vaultMergeInput{From: from, Into: into})
}

func (voice) VaultCheck(bool, int) string { return commandOnly("vault check") }

func (voice) VaultLog(string, int) string { return commandOnly("vault log") }

// printCorrected gives the whole result as an error if something still shows, as a reply cannot fail once it is sent.
func printCorrected(out render.Printer, corrected record.Corrected) error {
	if len(corrected.Unresolved()) == 0 {
		return out.Corrected(corrected)
	}
	var result strings.Builder
	out.W = &result
	err := out.Corrected(corrected)
	return fmt.Errorf("%w\n%s", err, result.String())
}
