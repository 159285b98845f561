package mcp

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

type vaultAddInput struct {
	skill.Recording
	DryRun bool `json:"dryRun,omitempty"`
}

type vaultSearchInput struct {
	Query string `json:"query,omitempty" jsonschema:"none lists the pages"`
	paged
}

type vaultReadInput struct {
	Page string `json:"page" jsonschema:"its name, path or alias"`
	paged
}

func (s *server) addVaultTools() {
	addTool(s, tool{
		name:        "vault_add",
		description: "Record a note and its sources on a vault page, which is created if need be.",
		writes:      true, repeatable: true,
	}, vaultAdd)
	addTool(s, tool{name: "vault_search", description: "Search the vault's pages, best first."}, vaultSearch)
	addTool(s, tool{name: "vault_read", description: "Return a vault page and its backlinks."}, vaultRead)
}

func vaultAdd(ctx context.Context, core *skill.Skill, in vaultAddInput, out render.Printer) error {
	results, err := core.Record(ctx, []skill.Recording{in.Recording}, in.DryRun)
	if err != nil {
		return err
	}
	return out.Recorded(results, in.DryRun)
}

func vaultSearch(_ context.Context, core *skill.Skill, in vaultSearchInput, out render.Printer) error {
	hits, err := core.SearchVault(in.Query)
	if err != nil {
		return err
	}
	return out.VaultHits(hits, in.Query, in.From)
}

func vaultRead(_ context.Context, core *skill.Skill, in vaultReadInput, out render.Printer) error {
	page, err := core.ReadVault(in.Page)
	if err != nil {
		return err
	}
	return out.VaultPage(page, in.From)
}

func (voice) VaultSearch(words string, from int) string {
	return toolCall("vault_search", vaultSearchInput{Query: words, paged: paged{From: from}})
}

func (voice) VaultRead(page string, from int) string {
	return toolCall("vault_read", vaultReadInput{Page: page, paged: paged{From: from}})
}

func (voice) VaultCheck(int) string { return commandOnly("vault check") }
