package main

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/record"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

type vaultCommand struct {
	Add     vaultAddCommand     `cmd:"" help:"Add a note and sources to a page, which is created if need be."`
	Apply   vaultApplyCommand   `cmd:"" help:"Do many adds from a JSON file, all checked before any is written."`
	Search  vaultSearchCommand  `cmd:"" help:"Search the pages; with no words, list them."`
	Read    vaultReadCommand    `cmd:"" help:"Print a page and its backlinks."`
	Log     vaultLogCommand     `cmd:"" help:"List the changes made to the vault."`
	Undo    vaultUndoCommand    `cmd:"" help:"Reverse a change, and keep later edits."`
	Retract vaultRetractCommand `cmd:"" help:"Take back a note, or all that rests on an item or a feed."`
	Merge   vaultMergeCommand   `cmd:"" help:"Move all of one page into another, and mend the links."`
	Rename  vaultRenameCommand  `cmd:"" help:"Rename a page, and mend the links."`
	Check   vaultCheckCommand   `cmd:"" help:"Report problems in the agent's pages; exit 1 if there are any."`
}

func (*vaultCommand) Help() string { return example("vault add SQLite k3f9x2ab") }

type vaultSearchCommand struct {
	Words []string `arg:"" optional:"" help:"Pages must hold all of them. \"A phrase\", OR and -word work too."`
	fromFlag
}

func (*vaultSearchCommand) Help() string { return example("vault search embedded database") }

func (c *vaultSearchCommand) Run(core *skill.Skill, out render.Printer) error {
	words := joinQuery(c.Words)
	hits, err := search.Pages(core, words)
	if err != nil {
		return err
	}
	return out.VaultHits(hits, words, c.From)
}

type vaultReadCommand struct {
	Page  []string `arg:"" help:"A page's name, path or alias."`
	Brief bool     `help:"Only the summary, Now and the latest entries."`
	fromFlag
}

func (*vaultReadCommand) Help() string { return example("vault read SQLite --brief") }

func (c *vaultReadCommand) Run(core *skill.Skill, out render.Printer) error {
	name := strings.Join(c.Page, " ")
	if c.Brief {
		brief, err := core.Vault().Brief(name)
		if err != nil {
			return err
		}
		return out.VaultBrief(brief)
	}
	page, err := core.Vault().Read(name)
	if err != nil {
		return err
	}
	return out.VaultPage(page, c.From)
}

type vaultCheckCommand struct {
	All bool `help:"Check the owner's pages too."`
	fromFlag
}

func (*vaultCheckCommand) Help() string { return example("vault check") }

func (c *vaultCheckCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	findings, err := record.Check(ctx, core, c.All)
	if err != nil {
		return err
	}
	return out.Findings(findings, c.All, c.From)
}
