package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
)

type addCommand struct {
	URL      string   `arg:"" help:"A feed, any page of a site, or a mailbox."`
	Name     []string `arg:"" optional:"" help:"The heading for its items (default: the feed's title)."`
	NoCheck  bool     `help:"Add the URL without using the network."`
	Starred  bool     `help:"It lists the owner's starred items: everything in it is wanted."`
	Page     bool     `help:"Follow a page that has no feed: a blog index, a news list or a changelog."`
	Selector string   `placeholder:"CSS" help:"What each item of that page is, if the guess is wrong. Implies --page."`
	Header   []string `sep:"none" placeholder:"'NAME: VALUE'" help:"Send this header with each request; repeatable."`

	limitFlags
}

func (*addCommand) Help() string {
	return example("add go.dev/blog", `add https://example.com/feed.xml "Example news"`,
		"add --page example.com/changelog", "add example.com/news --selector 'main li'",
		"add imaps://NAME@HOST/Newsletters")
}

func (c *addCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	request := subscriptions.AddRequest{
		URL:      c.URL,
		Name:     strings.Join(c.Name, " "),
		NoCheck:  c.NoCheck,
		Starred:  c.Starred,
		Page:     c.Page,
		Selector: c.Selector,
		Headers:  c.Header,
	}
	var added subscriptions.Added
	var err error
	// A tool cannot ask for a password, so its mailbox goes to Add, which refuses it.
	if link.IsMailbox(c.URL) && !g.isTool {
		added, err = subscriptions.AddMailbox(ctx, core, request, func() (string, error) { return askPassword(ctx) })
	} else {
		added, err = subscriptions.Add(ctx, core, request)
	}
	if err != nil {
		return err
	}
	return out.Added(added)
}

type feedArgument struct {
	Feed string `arg:"" help:"Its id, name or URL."`
}

type removeCommand struct{ feedArgument }

func (*removeCommand) Help() string { return example("remove 4tq8w1zc") }

func (c *removeCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	change, err := subscriptions.Remove(ctx, core, c.Feed)
	if errors.Is(err, skill.ErrNoSuchFeed) && !g.isTool {
		// Like "already subscribed", this is an answer and not a failure.
		return out.NoSuchFeed(err)
	}
	if err != nil {
		return err
	}
	return out.FeedChange(change)
}

type enableCommand struct{ feedArgument }

func (*enableCommand) Help() string { return example("enable 4tq8w1zc") }

func (c *enableCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	change, err := subscriptions.Enable(ctx, core, c.Feed)
	if err != nil {
		return err
	}
	return out.FeedChange(change)
}

type disableCommand struct{ feedArgument }

func (*disableCommand) Help() string { return example("disable 4tq8w1zc") }

func (c *disableCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	change, err := subscriptions.Disable(ctx, core, c.Feed)
	if err != nil {
		return err
	}
	return out.FeedChange(change)
}

type importCommand struct {
	File string `arg:"" help:"An OPML file, or - for standard input."`
}

func (*importCommand) Help() string { return example("import subscriptions.opml") }

func (c *importCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	opml, err := readInput(c.File)
	if err != nil {
		return err
	}
	counts, err := subscriptions.Import(ctx, core, opml)
	if err != nil {
		return fmt.Errorf("importing %s: %w", c.File, err)
	}
	return out.Imported(counts)
}

type exportCommand struct{}

func (*exportCommand) Help() string {
	return "The file is whole, whatever --max-bytes says, and holds the passwords and tokens of private feeds.\n\n" +
		example("export > subscriptions.opml")
}

func (*exportCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	outlines, err := subscriptions.Export(ctx, core)
	if err != nil {
		return err
	}
	return out.Exported(outlines)
}
