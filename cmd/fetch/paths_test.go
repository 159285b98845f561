package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/files"

	"github.com/alecthomas/kong"
)

// pathOptions returns each flag and argument that names a file or a folder, with its command.
func pathOptions(node *kong.Node) []string {
	var options []string
	for _, flag := range node.Flags {
		if flag.PlaceHolder == "FILE" || flag.PlaceHolder == "DIR" {
			options = append(options, strings.TrimSpace(node.Path()+" --"+flag.Name))
		}
	}
	for _, argument := range node.Positional {
		if argument.Name == "file" {
			options = append(options, node.Path()+" FILE")
		}
	}
	for _, child := range node.Children {
		options = append(options, pathOptions(child)...)
	}
	return options
}

// A slip of the owner's must cost no file either. A new option that names a path fails here until it has a row.
func TestNoOptionThatNamesAPathChangesTheOwnersFiles(t *testing.T) {
	t.Parallel()
	uses := map[string][]string{
		"--workspace": {"--workspace PATH interest add ferries", "install claude --workspace PATH"},
		"--vault": {
			"--vault PATH vault add Diary --note New", "--vault PATH vault add ../Diary --note New",
			"--vault PATH vault rename Diary Other", "--vault PATH vault merge Diary SKILL",
			"install codex --vault PATH",
		},
		"install --dir":         {"install dsh --dir PATH"},
		"digest --out":          {"digest --no-fetch --out PATH", "digest --no-fetch --format html --out PATH"},
		"vault apply FILE":      {"vault apply PATH --ack BATCH"},
		"vault add --note-file": {"vault add Topic --note-file PATH"},
		"summarize --input":     {"summarize --input PATH"},
		"import FILE":           {"import PATH"},
	}
	owned := map[string]string{
		"Diary.md": "Mine.\n", "SKILL.md": "Another skill.\n", "fetch.sh": "#!/bin/sh\n", ".profile": "",
		"index.html": "<p>Mine.</p>\n", "list.json": "[]\n", "settings.json": "{}\n", "state.json": `{"mine": 1}`,
	}

	options := pathOptions(newParser(&commands{}).Model.Node)
	equal(t, len(options), len(uses))
	for _, option := range options {
		t.Run(option, func(t *testing.T) {
			w, _ := oneFeed(t, fresh("First"))
			w.must(os.Symlink("own/Diary.md", filepath.Join(w.dir, "link.md")))
			paths := []string{"own", "link.md"}
			for name, content := range owned {
				w.write("own/"+name, content)
				paths = append(paths, "own/"+name)
			}
			batch := w.fetch("--keep").Batch

			if len(uses[option]) == 0 {
				t.Fatal("no command tries it")
			}
			for _, use := range uses[option] {
				for _, path := range paths {
					command := strings.NewReplacer("PATH", path, "BATCH", batch).Replace(use)
					lacks(t, finish(w.command(strings.Fields(command)...)).stderr, "unknown flag", "unexpected argument")
				}
			}
			for name, content := range owned {
				equal(t, w.read("own/"+name), content)
			}
		})
	}
}

func TestAPinnedPathIsNeverRun(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"$(: >ran)", "`: >ran`", "'; : >ran; '", "a\n: >ran\n", `\'; : >ran #`} {
		w := newWorkspace(t)
		w.ok("install", "claude", "--dir", "skill", "--workspace", name, "--vault", name)
		w.ok("install", "claude", "--dir", "skill")
		w.ended(0, w.program("skill/fetch.sh", "vault", "add", "Topic", "--note", "A note."))
		holds(t, w.read(name+"/agent/pages/rss/Topic.md"), "A note.")
		equal(t, files.Exists(w.dir, "ran"), false)
	}
}
