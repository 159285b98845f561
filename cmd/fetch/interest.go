package main

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/interests"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

type interestCommand struct {
	Add    interestAddCommand    `cmd:"" help:"Say what the owner wants to hear about, or does not."`
	List   interestListCommand   `cmd:"" default:"1" help:"List the interests."`
	Remove interestRemoveCommand `cmd:"" help:"Forget an interest."`
}

type interestAddCommand struct {
	Text  []string `arg:"" help:"The topic, in the owner's words."`
	Words []string `sep:"none" placeholder:"A,B" help:"Synonyms and names that also mean this topic."`
	Page  string   `placeholder:"PAGE" help:"The page where its items belong."`
	Alert *string  `placeholder:"QUERY" help:"Tell the owner at once of what matches this search."`
	Not   bool     `help:"The owner does not want this topic: put it last."`
}

func (*interestAddCommand) Help() string {
	return "Adding a topic again gives it more words, or another page or alert. An empty alert ends it.\n\n" +
		example(`interest add databases --words "PostgreSQL,SQLite,query planner" --page Databases`,
			`interest add "Skye ferry" --alert "Skye ferry cancelled OR aground"`,
			"interest add sport --not")
}

func (c *interestAddCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	interest := lists.Interest{Text: strings.Join(c.Text, " "), Words: c.Words, Page: c.Page, Not: c.Not}
	change, err := interests.Add(ctx, core, interest, c.Alert)
	if err != nil {
		return err
	}
	return out.InterestChange(change)
}

type interestListCommand struct {
	fromFlag
}

func (*interestListCommand) Help() string { return example("interest list") }

func (c *interestListCommand) Run(core *skill.Skill, out render.Printer) error {
	all, err := core.Interests()
	if err != nil {
		return err
	}
	return out.Interests(all, c.From)
}

type interestRemoveCommand struct {
	Text []string `arg:"" help:"Its topic."`
}

func (*interestRemoveCommand) Help() string { return example("interest remove sport") }

func (c *interestRemoveCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	change, err := interests.Remove(ctx, core, strings.Join(c.Text, " "))
	if err != nil {
		return err
	}
	return out.InterestChange(change)
}
