package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/record"
)

type vaultLogCommand struct {
	Since string `placeholder:"7d" help:"Only changes this recent."`
	fromFlag
}

func (*vaultLogCommand) Help() string { return example("vault log --since 7d") }

func (c *vaultLogCommand) Run(core *skill.Skill, out render.Printer) error {
	changes, err := record.Log(core, c.Since)
	if err != nil {
		return err
	}
	return out.VaultLog(changes, c.Since, c.From)
}

type vaultUndoCommand struct {
	Change string `arg:"" optional:"" help:"An id from vault log. The default is the latest change."`
	dryRunFlag
}

func (*vaultUndoCommand) Help() string { return example("vault undo") }

func (c *vaultUndoCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	corrected, err := record.Undo(ctx, core, c.Change, c.DryRun)
	if err != nil {
		return err
	}
	return out.Corrected(corrected)
}

type vaultRetractCommand struct {
	ID   string `arg:"" optional:"" name:"id" help:"The id of a note, or of an item for all that rests on it."`
	Feed string `placeholder:"FEED" help:"All that rests on this feed, or on the feeds of this folder."`
	dryRunFlag
}

func (*vaultRetractCommand) Help() string { return example("vault retract 7hq2mx") }

func (c *vaultRetractCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	corrected, err := record.Retract(ctx, core, record.RetractRequest{ID: c.ID, Feed: c.Feed, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	return out.Corrected(corrected)
}

type vaultMergeCommand struct {
	From string `arg:"" help:"The page that goes."`
	Into string `arg:"" help:"The page that gets its notes and sources."`
	dryRunFlag
}

func (*vaultMergeCommand) Help() string { return example("vault merge Postgres PostgreSQL") }

func (c *vaultMergeCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	corrected, err := record.Merge(ctx, core, c.From, c.Into, c.DryRun)
	if err != nil {
		return err
	}
	return out.Corrected(corrected)
}

type vaultRenameCommand struct {
	From string `arg:"" help:"A page's name, path or alias."`
	To   string `arg:"" help:"Its new name."`
	dryRunFlag
}

func (*vaultRenameCommand) Help() string {
	return example(`vault rename "Iran talks" "Iran nuclear talks"`)
}

func (c *vaultRenameCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	corrected, err := record.Rename(ctx, core, c.From, c.To, c.DryRun)
	if err != nil {
		return err
	}
	return out.Corrected(corrected)
}
