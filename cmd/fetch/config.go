package main

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

// loadSettings lays config.yaml and then the environment over the defaults.
func loadSettings(at place) (skill.Settings, error) {
	settings, path := skill.DefaultSettings(), filepath.Join(at.stateDir, "config.yaml")
	data, err := readInput(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(at.stateDir, "config.yml"):
		return settings, skill.Usagef("%s is not read; rename it to config.yaml", filepath.Join(at.stateDir, "config.yml"))
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return settings, err
	default:
		if err := applyConfig(data, &settings); err != nil {
			return settings, skill.Usagef("%s: %w", path, err)
		}
	}
	settings.Vault = absolute(cmp.Or(settings.Vault, "vault"), at.workspace)
	if err := applyEnvironment(reflect.ValueOf(&settings).Elem(), "RSS_INGEST"); err != nil {
		return settings, skill.Usagef("%w", err)
	}
	settings.Vault = absolute(settings.Vault, "")
	return settings, nil
}

func applyConfig(data []byte, settings *skill.Settings) error {
	text, err := prose.DecodeFile(data)
	if err != nil {
		return err
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return settings.Check()
		} else if err != nil {
			return fmt.Errorf("%s\nhint: indent with plain spaces, and put values that hold : # or \\ in 'single quotes'", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if err := assign(document.Content[0], reflect.ValueOf(settings).Elem(), ""); err != nil {
			return err
		}
	}
}

// assign decodes node into a setting. It goes key by key, so that each error can name its key and line.
func assign(node *yaml.Node, setting reflect.Value, key string) error {
	var err error
	switch {
	case node.Kind == yaml.AliasNode:
		return assign(node.Alias, setting, key)
	case node.Tag == "!!null":
	case setting.Kind() == reflect.Struct:
		return assignFields(node, setting, key)
	case setting.Kind() == reflect.Slice:
		return assignList(node, setting, key)
	case node.Kind != yaml.ScalarNode:
		err = errors.New("takes one value; put it in quotes if it holds [ { or \": \"")
	default:
		err = assignText(node.Value, setting)
	}
	if err != nil {
		return fmt.Errorf("line %d: %s: %w", node.Line, key, err)
	}
	return nil
}

func assignFields(node *yaml.Node, section reflect.Value, key string) error {
	var known, given []string
	for field := range section.Type().Fields() {
		if field.IsExported() {
			known = append(known, field.Tag.Get("yaml"))
		}
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: %s takes \"key: value\" lines, with the keys %s", node.Line, cmp.Or(key, "the file"), strings.Join(known, ", "))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name := strings.ReplaceAll(strings.ToLower(pair[0].Value), "-", "_")
		written, _, _ := strings.Cut(strings.ReplaceAll(pair[0].Value, "=", ":"), ":") // what follows may be a secret
		fullKey, index := strings.TrimPrefix(key+"."+written, "."), slices.Index(known, name)
		if written != pair[0].Value {
			return fmt.Errorf("line %d: write %q, a colon and a space, then the value", pair[0].Line, fullKey)
		}
		if index < 0 {
			return fmt.Errorf("line %d: unknown key %q; the keys here are %s", pair[0].Line, fullKey, strings.Join(known, ", "))
		}
		if slices.Contains(given, name) {
			return fmt.Errorf("line %d: the key %q is given twice", pair[0].Line, fullKey)
		}
		given = append(given, name)
		if err := assign(pair[1], section.Field(index), fullKey); err != nil {
			return err
		}
	}
	if rule, isRule := section.Addr().Interface().(interface{ Compile() error }); isRule {
		if err := rule.Compile(); err != nil {
			return fmt.Errorf("line %d: %s: %w", node.Line, key, err)
		}
	}
	return nil
}

// assignList takes a lone value for a list of one.
func assignList(node *yaml.Node, list reflect.Value, key string) error {
	elements := node.Content
	if node.Kind != yaml.SequenceNode {
		elements = []*yaml.Node{node}
	}
	for i, element := range elements {
		if element.Tag == "!!null" {
			return fmt.Errorf("line %d: %s has an empty entry; put a value that begins with # in quotes", element.Line, key)
		}
		value := reflect.New(list.Type().Elem()).Elem()
		if err := assign(element, value, fmt.Sprintf("%s[%d]", key, i+1)); err != nil {
			return err
		}
		list.Set(reflect.Append(list, value))
	}
	return nil
}

func assignText(text string, setting reflect.Value) error {
	// A word processor's quotes mean nothing to YAML, and would become part of the value.
	for _, quotes := range [][2]string{{"“", "”"}, {"‘", "’"}} {
		if strings.HasPrefix(text, quotes[0]) && strings.HasSuffix(text, quotes[1]) {
			text = text[len(quotes[0]) : len(text)-len(quotes[1])]
		}
	}
	var err error
	switch value := setting.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return value.UnmarshalText([]byte(text))
	case *string:
		*value = text
	case *int:
		*value, err = strconv.Atoi(strings.TrimSpace(text))
	case *float64:
		*value, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
	case *bool:
		answer := slices.Index([]string{"false", "true", "no", "yes", "off", "on", "0", "1"}, strings.ToLower(strings.TrimSpace(text)))
		if *value = answer%2 == 1; answer < 0 {
			return fmt.Errorf("%q is not true or false", text)
		}
	}
	if err != nil {
		return fmt.Errorf("%q is not a number of the right kind", text)
	}
	return nil
}

// applyEnvironment gives each single-valued setting a variable: digest.lang is RSS_INGEST_DIGEST_LANG.
func applyEnvironment(section reflect.Value, prefix string) error {
	for field, setting := range section.Fields() {
		name := prefix + "_" + strings.ToUpper(field.Tag.Get("yaml"))
		if setting.Kind() == reflect.Struct {
			if err := applyEnvironment(setting, name); err != nil {
				return err
			}
		} else if text := os.Getenv(name); text != "" && setting.Kind() != reflect.Slice {
			if err := assignText(text, setting); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
