package config

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const syntaxHint = `indent with plain spaces, and put values that hold : # or \ in 'single quotes'`

// ApplyFile changes the settings that the text of config.yaml gives.
func (s *Settings) ApplyFile(data []byte) error {
	text, err := prose.DecodeFile(data)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return s.Check()
		}
		if err != nil {
			return fmt.Errorf("%s\nhint: %s", syntaxProblem(err), syntaxHint)
		}
		if err := assign(document.Content[0], reflect.ValueOf(s).Elem(), ""); err != nil {
			return err
		}
	}
}

// syntaxProblem is the parser's message, but for the one that quotes a value, which may be a secret.
func syntaxProblem(err error) string {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if where, _, found := strings.Cut(problem, "unknown anchor"); found {
		return where + "a value that begins with * must be in quotes"
	}
	return problem
}

// ApplyVariables gives each single-valued setting a variable: digest.lang is RSS_INGEST_DIGEST_LANG.
func (s *Settings) ApplyVariables(lookUp func(name string) string) error {
	return applyVariables(reflect.ValueOf(s).Elem(), "RSS_INGEST", lookUp)
}

func applyVariables(setting reflect.Value, name string, lookUp func(string) string) error {
	if setting.Kind() == reflect.Struct {
		for field, inner := range setting.Fields() {
			innerName := name + "_" + strings.ToUpper(field.Tag.Get("yaml"))
			if err := applyVariables(inner, innerName, lookUp); err != nil {
				return err
			}
		}
		return nil
	}
	text := lookUp(name)
	if text == "" || setting.Kind() == reflect.Slice {
		return nil
	}
	if err := assignText(text, setting); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// assign decodes node into a setting. It goes key by key, so that each error can name its key and line.
func assign(node *yaml.Node, setting reflect.Value, key string) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return assign(node.Alias, setting, key)
	case node.Tag == "!!null":
		return nil
	case setting.Kind() == reflect.Struct:
		return assignFields(node, setting, key)
	case setting.Kind() == reflect.Slice:
		return assignList(node, setting, key)
	case setting.Kind() == reflect.Map:
		return assignMap(node, setting, key)
	case node.Kind != yaml.ScalarNode:
		return errorAt(node, key, errors.New(`takes one value; put it in quotes if it holds [ { or ": "`))
	}
	return errorAt(node, key, assignText(node.Value, setting))
}

// errorAt adds the line and the key to an error, if there is one.
func errorAt(node *yaml.Node, key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %s: %w", node.Line, key, err)
}

func assignFields(node *yaml.Node, section reflect.Value, key string) error {
	var known, given []string
	for field := range section.Type().Fields() {
		if field.IsExported() {
			known = append(known, field.Tag.Get("yaml"))
		}
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf(`line %d: %s takes "key: value" lines, with the keys %s`,
			node.Line, cmp.Or(key, "the file"), strings.Join(known, ", "))
	}

	for pair := range slices.Chunk(node.Content, 2) {
		keyNode, valueNode := pair[0], pair[1]
		// In "api_key:sk-123" the value is part of the key, and must not be quoted in an error.
		written, _, _ := strings.Cut(strings.ReplaceAll(keyNode.Value, "=", ":"), ":")
		fullKey := strings.TrimPrefix(key+"."+written, ".")
		name := strings.ReplaceAll(strings.ToLower(written), "-", "_")
		switch {
		case written != keyNode.Value:
			return fmt.Errorf("line %d: write %q, a colon and a space, then the value", keyNode.Line, fullKey)
		case !slices.Contains(known, name):
			return fmt.Errorf("line %d: unknown key %q; the keys here are %s",
				keyNode.Line, fullKey, strings.Join(known, ", "))
		case slices.Contains(given, name):
			return fmt.Errorf("line %d: the key %q is given twice", keyNode.Line, fullKey)
		}
		given = append(given, name)
		if err := assign(valueNode, section.Field(slices.Index(known, name)), fullKey); err != nil {
			return err
		}
	}

	if entry, needsCompiling := section.Addr().Interface().(interface{ Compile() error }); needsCompiling {
		return errorAt(node, key, entry.Compile())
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
			return fmt.Errorf("line %d: %s has an empty entry; put a value that begins with # in quotes",
				element.Line, key)
		}
		value := reflect.New(list.Type().Elem()).Elem()
		if err := assign(element, value, fmt.Sprintf("%s[%d]", key, i+1)); err != nil {
			return err
		}
		list.Set(reflect.Append(list, value))
	}
	return nil
}

// assignMap fills a map of texts. Its errors quote nothing, since the values are secrets.
func assignMap(node *yaml.Node, setting reflect.Value, key string) error {
	if node.Decode(setting.Addr().Interface()) != nil {
		return errorAt(node, key, errors.New(`takes "Name: value" lines, each name once`))
	}
	return nil
}

func assignText(text string, setting reflect.Value) error {
	text = withoutCurlyQuotes(text)
	var err error
	switch value := setting.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return value.UnmarshalText([]byte(text))
	case *string:
		*value = text
	case *bool:
		*value, err = parseSwitch(text)
		return err
	case *int:
		*value, err = strconv.Atoi(strings.TrimSpace(text))
	case *float64:
		*value, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
	}
	if err != nil {
		return fmt.Errorf("%q is not a number of the right kind", text)
	}
	return nil
}

// withoutCurlyQuotes removes a word processor's quotes, which mean nothing to YAML and would become part of the value.
func withoutCurlyQuotes(text string) string {
	for opening, closing := range map[string]string{"“": "”", "‘": "’"} {
		if strings.HasPrefix(text, opening) && strings.HasSuffix(text, closing) {
			return text[len(opening) : len(text)-len(closing)]
		}
	}
	return text
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}
