package main

import (
	"context"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type showCommand struct {
	IDs   []string `arg:"" name:"id" help:"Ids of items, or of notes."`
	Brief bool     `help:"Print only how each text opens and ends."`
	Full  bool     `help:"Print the main text of each linked article, which is fetched once and stored."`

	fromFlag
	limitFlags
}

func (*showCommand) Help() string { return example("show k3f9x2ab 7hq2mx4c --full", "show pxf2t4") }

func (c *showCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	ids := strings.Fields(strings.Join(c.IDs, " ")) // a tool may have several in one argument
	request := recall.ShowRequest{IDs: ids, Full: c.Full, Brief: c.Brief, From: c.From}
	if slices.ContainsFunc(ids, recall.IsNote) {
		notes, err := recall.ShowNotes(ctx, core, ids)
		if err != nil {
			return err
		}
		return out.Evidence(notes, request)
	}
	items, err := recall.Show(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Shown(items, request)
}
