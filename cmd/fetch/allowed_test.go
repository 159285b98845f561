package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/config"
)

// grammarPart is a command, or one of its flags or arguments, with a command line that uses it.
type grammarPart struct {
	name string
	args []string
}

// exampleValue returns a text that the parser takes for a flag or an argument.
func exampleValue(value *kong.Value) string {
	if value.Enum != "" {
		return value.EnumSlice()[0]
	}
	if strings.Contains(value.Target.Type().String(), "config.Duration") {
		return "1h"
	}
	return "1"
}

// wholeGrammar returns every part of every command under a node.
func wholeGrammar(root *kong.Node) []grammarPart {
	var parts []grammarPart
	for _, command := range root.Leaves(false) {
		path := command.Path()
		least := strings.Fields(path)
		for _, argument := range command.Positional {
			if argument.Required {
				least = append(least, exampleValue(argument))
			}
		}
		parts = append(parts, grammarPart{path, least})

		args := slices.Clone(least)
		for _, argument := range command.Positional {
			if !argument.Required {
				args = append(args, exampleValue(argument))
			}
			parts = append(parts, grammarPart{path + " <" + argument.Name + ">", slices.Clone(args)})
		}
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			word := "--" + flag.Name
			if word == "--help" || word == "--version" {
				continue // the parser prints, and exits
			}
			if !flag.IsBool() {
				word += "=" + exampleValue(flag.Value)
			}
			parts = append(parts, grammarPart{path + " --" + flag.Name, slices.Concat(least, []string{word})})
		}
	}
	return parts
}

// A new command, flag or argument fails here until it is listed for the agent, or named below as the owner's.
func TestTheOwnersPartOfTheGrammar(t *testing.T) {
	t.Parallel()
	owners := []string{
		"install", "approve", "export", "watch",
		"digest --out", "vault add --note-file", "summarize --input",
		"digest --token-budget", "summarize --token-budget", "ingest --token-budget", "mcp --token-budget",
	}
	a := newWorkspace(t).installForAgent()
	refused := map[string]bool{}
	var names []string
	for _, part := range wholeGrammar(newParser(&commands{}).Model.Node) {
		names = append(names, part.name)
		invocation, err := newParser(&commands{}).Parse(part.args)
		if err != nil {
			t.Fatalf("%s: %v", part.name, err)
		}
		if unlisted := firstUnlisted(invocation); unlisted != "" && !refused[unlisted] {
			refused[unlisted] = true
			holds(t, a.refused(part.args...), unlisted, "the owner can run: "+a.owners+" "+strings.Join(part.args, " ")+"\n")
		}
	}
	sameSet(t, slices.Collect(maps.Keys(refused)), owners)

	for command, listed := range agentCommands {
		for part := range strings.FieldsSeq(listed) {
			if !slices.Contains(names, command+" "+part) {
				t.Errorf("%s %s is listed, and does not exist", command, part)
			}
		}
	}
}

// A command that embeds two parts with an apply method has neither, and would silently ignore their flags.
func TestEachCommandWithLimitsAppliesThem(t *testing.T) {
	for _, command := range newParser(&commands{}).Model.Leaves(false) {
		_, applies := command.Target.Addr().Interface().(settingFlags)
		for _, flag := range command.Flags {
			if !applies && slices.Contains([]string{"deadline", "timeout", "model", "lang"}, flag.Name) {
				t.Errorf("%s ignores --%s", command.Path(), flag.Name)
			}
		}
	}
}

func settingKeys(section reflect.Type, prefix string) []string {
	var keys []string
	for field := range section.Fields() {
		key := prefix + field.Tag.Get("yaml")
		switch {
		case !field.IsExported():
		case field.Type.Kind() == reflect.Struct:
			keys = append(keys, settingKeys(field.Type, key+".")...)
		case key == "per_feed":
			keys = append(keys, settingKeys(field.Type.Elem(), key+".")...)
		default:
			keys = append(keys, key)
		}
	}
	return keys
}

// An agent may write config.yaml. A new setting fails here until someone has asked what it could do with it.
// One that names an address, a folder or a budget belongs in package confine's Approval.
func TestEachSettingIsApprovedOrHarmless(t *testing.T) {
	t.Parallel()
	const approved = `vault vault_writable vault_agent_folder per_feed.public
		model.enabled model.name model.base_url model.token_budget deliver.webhook deliver.dsh`
	const harmless = `feeds timeout retries deadline per_host max_size user_agent
		model.language first_sight retention max_bytes max_per_feed filters timezone
		per_feed.feed per_feed.headers per_feed.user_agent per_feed.articles
		duplicates.threshold duplicates.compare_bodies model.api_key
		digest.lang digest.mode digest.max_items digest.max_length digest.links digest.vault
		watch.poll watch.interval watch.ingest watch.digest watch.digest_time
		deliver.to deliver.format deliver.secret`
	judged := strings.Fields(approved + " " + harmless)
	for _, key := range settingKeys(reflect.TypeFor[config.Settings](), "") {
		if !slices.Contains(judged, key) {
			t.Errorf("%s is neither approved by the owner nor known to be harmless", key)
		}
	}
}
