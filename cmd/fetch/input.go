package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

const maxInput = 16 << 20

// readInput reads a file that the user named. Only "-" reads standard input.
func readInput(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	data, err := io.ReadAll(io.LimitReader(file, maxInput+1))
	if len(data) > maxInput {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxInput>>20)
	}
	return data, err
}

func readText(path string) ([]byte, error) {
	data, err := readInput(path)
	if err != nil {
		return nil, err
	}
	data, err = prose.DecodeFile(data)
	if err != nil {
		return nil, skill.Usagef("%s: %w", path, err)
	}
	return data, nil
}

// readJSON refuses an unknown field, which is a misspelt one whose value would be lost. shape says what is expected.
func readJSON(path string, value any, shape string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(value)
	if err == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		err = errors.New("there is more after the first JSON value")
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", lineAt(syntax.Offset), err)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("line %d: a JSON %s does not belong at %q",
			lineAt(mismatch.Offset), mismatch.Value, "."+mismatch.Field)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is empty or ends early")
	}
	if err != nil {
		return skill.Usagef("%s: %w\nhint: it must be %s", path, err, shape)
	}
	return nil
}
