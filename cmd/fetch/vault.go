package main

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

type vaultCommand struct {
	Add    vaultAddCommand    `cmd:"" help:"Add a note and sources to a page, which is created if need be."`
	Apply  vaultApplyCommand  `cmd:"" help:"Do many adds from a JSON file, all checked before any is written."`
	Search vaultSearchCommand `cmd:"" help:"Search the pages; with no words, list them."`
	Read   vaultReadCommand   `cmd:"" help:"Print a page and its backlinks."`
	Check  vaultCheckCommand  `cmd:"" help:"Report broken frontmatter, sources and links; exit 1 if there are any."`
}

func (*vaultCommand) Help() string { return example("vault add SQLite k3f9x2ab") }

type vaultAddCommand struct {
	Page     string   `arg:"" help:"A page's name, path or alias."`
	IDs      []string `arg:"" optional:"" name:"id" help:"The items to cite."`
	Note     string   `xor:"note" placeholder:"TEXT" help:"Your own prose, added above the Sources section."`
	NoteFile string   `xor:"note" placeholder:"FILE" help:"The note, from a file or - for standard input."`
	Tags     []string `placeholder:"TAG" help:"Tags to add."`
	Summary  string   `placeholder:"TEXT" help:"One line about the page, if it has none."`
	URL      string   `help:"A source that is not in the archive; needs --date."`
	Date     string   `placeholder:"YYYY-MM-DD" help:"That source's date."`
	Title    string   `placeholder:"TEXT" help:"That source's title."`
	DryRun   bool     `help:"Print the diff and write nothing."`
}

func (*vaultAddCommand) Help() string {
	return example(`vault add SQLite k3f9x2ab --note "Version 4 adds replication." --tags databases`)
}

func (c *vaultAddCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	if c.NoteFile != "" {
		note, err := readText(c.NoteFile)
		if err != nil {
			return err
		}
		c.Note = string(note)
	}
	recording := skill.Recording{Page: c.Page, IDs: c.IDs, Note: c.Note, Tags: c.Tags, Summary: c.Summary, URL: c.URL, Date: c.Date, Title: c.Title}
	results, err := core.Record(ctx, []skill.Recording{recording}, c.DryRun)
	if err != nil {
		return err
	}
	return out.Recorded(results, c.DryRun)
}

const applyShape = `a JSON array such as [{"page": "SQLite", "ids": ["k3f9x2ab"], "note": "…", "tags": ["databases"], "summary": "…"}]`

type vaultApplyCommand struct {
	File   string `arg:"" help:"A JSON file, or - for standard input."`
	DryRun bool   `help:"Print the diffs and write nothing."`
}

func (*vaultApplyCommand) Help() string {
	return "The file is " + applyShape + ".\n\n" + example("vault apply rss-notes.json")
}

func (c *vaultApplyCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	var recordings []skill.Recording
	if err := readJSON(c.File, &recordings, applyShape); err != nil {
		return err
	}
	results, err := core.Record(ctx, recordings, c.DryRun)
	if err != nil {
		return err
	}
	return out.Recorded(results, c.DryRun)
}

type vaultSearchCommand struct {
	Words []string `arg:"" optional:"" help:"Pages must hold all of them."`
	Page  fromFlag `embed:""`
}

func (*vaultSearchCommand) Help() string { return example("vault search embedded database") }

func (c *vaultSearchCommand) Run(core *skill.Skill, out render.Printer) error {
	words := strings.Join(c.Words, " ")
	hits, err := core.SearchVault(words)
	if err != nil {
		return err
	}
	return out.VaultHits(hits, words, c.Page.From)
}

func (v voice) VaultSearch(words string, from int) string {
	return v.command("vault search").argument(words).number("from", from).String()
}

type vaultReadCommand struct {
	Page []string `arg:"" help:"A page's name, path or alias."`
	Part fromFlag `embed:""`
}

func (*vaultReadCommand) Help() string { return example("vault read SQLite") }

func (c *vaultReadCommand) Run(core *skill.Skill, out render.Printer) error {
	page, err := core.ReadVault(strings.Join(c.Page, " "))
	if err != nil {
		return err
	}
	return out.VaultPage(page, c.Part.From)
}

func (v voice) VaultRead(page string, from int) string {
	return v.command("vault read").argument(page).number("from", from).String()
}

type vaultCheckCommand struct {
	Page fromFlag `embed:""`
}

func (*vaultCheckCommand) Help() string { return example("vault check") }

func (c *vaultCheckCommand) Run(core *skill.Skill, out render.Printer) error {
	findings, err := core.CheckVault()
	if err != nil {
		return err
	}
	return out.Findings(findings, c.Page.From)
}

func (v voice) VaultCheck(from int) string {
	return v.command("vault check").number("from", from).String()
}
