package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/record"
)

type vaultAddCommand struct {
	Page     string   `arg:"" help:"A page's name, path or alias."`
	IDs      []string `arg:"" optional:"" name:"id" help:"The items to cite."`
	Note     string   `xor:"note" placeholder:"TEXT" help:"What is new. With a source, it becomes a Timeline entry."`
	NoteFile string   `xor:"note" placeholder:"FILE" help:"The note, from a file or - for standard input."`
	Now      string   `placeholder:"TEXT" help:"How things stand. It replaces the last such statement."`
	Replaces string   `placeholder:"NOTE" help:"The id of the entry that this note corrects."`
	Tags     []string `placeholder:"TAG" help:"Tags to add."`
	Summary  string   `placeholder:"TEXT" help:"One line about the page."`
	URL      string   `placeholder:"URL" help:"A source that is not in the archive; needs --date."`
	Date     string   `placeholder:"YYYY-MM-DD" help:"That source's date."`
	Title    string   `placeholder:"TEXT" help:"That source's title."`
	dryRunFlag
}

type dryRunFlag struct {
	DryRun bool `help:"Print the diff and write nothing."`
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
	recording := record.Recording{
		Page: c.Page, IDs: c.IDs, Note: c.Note, Now: c.Now, Replaces: c.Replaces, Tags: c.Tags, Summary: c.Summary,
		URL: c.URL, Date: c.Date, Title: c.Title,
	}
	recorded, err := record.Run(ctx, core, record.Request{Recordings: []record.Recording{recording}, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	return out.Recorded(recorded)
}

const applyShape = `a JSON array such as [{"page": "SQLite", "ids": ["k3f9x2ab"], "note": "…"}]; ` +
	`the other keys are now, replaces, tags, summary, url, date and title`

type vaultApplyCommand struct {
	File string `arg:"" help:"A JSON file, or - for standard input."`
	Ack  string `placeholder:"BATCH" help:"Then acknowledge this batch, and remove the file."`
	dryRunFlag
}

func (*vaultApplyCommand) Help() string {
	return "The file is " + applyShape + ".\n\n" + example("vault apply rss-notes.json --ack 7kq2m9xd")
}

func (c *vaultApplyCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	text, err := readText(c.File)
	if err != nil {
		return err
	}
	recordings, err := record.ParseRecordings(text)
	if err != nil {
		return skill.Usagef("%s: %w\nhint: it must be %s", c.File, err, applyShape)
	}
	recorded, err := record.Run(ctx, core, record.Request{Recordings: recordings, DryRun: c.DryRun, Ack: c.Ack})
	if err != nil {
		return err
	}
	if recorded.Acked != nil && c.File != "-" {
		if err := removeNotes(c.File, text, len(recordings)); err != nil {
			core.Warn(fmt.Sprintf("%s was not removed: %v", c.File, err))
		}
	}
	return out.Recorded(recorded)
}

// removeNotes deletes a file whose notes have just been recorded. Hosts let an agent run
// this command with any arguments, so it must never be a way to delete another file.
func removeNotes(path string, applied []byte, notes int) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	// Any program may have a file that holds just [].
	if notes == 0 && !strings.Contains(strings.ToLower(filepath.Base(path)), "notes") {
		return errors.New("it holds no notes")
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(text, applied) {
		return errors.New("it has changed since it was read")
	}
	return os.Remove(path)
}
