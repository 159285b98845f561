package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// ParseRecordings reads notes in the JSON that models really write: an array, one object or several
// in a row, perhaps in a code fence, with "id" for "ids" and a string for a list. It refuses
// what would lose a value in silence: an unknown key, and a key that is given twice.
func ParseRecordings(text []byte) ([]Recording, error) {
	text = withoutFence(text)
	decoder := json.NewDecoder(bytes.NewReader(text))
	var recordings []Recording
	for values := 0; ; values++ {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) && values > 0 {
			return recordings, nil
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		if err != nil {
			return nil, errors.New("the file is empty or ends early")
		}
		for _, object := range objectsIn(value) {
			recording, err := parseRecording(object)
			if err != nil {
				return nil, fmt.Errorf("entry %d: %w", len(recordings)+1, err)
			}
			recordings = append(recordings, recording)
		}
	}
}

// withoutFence takes off a code fence that is around the whole text, and keeps the line numbers.
// A document that only has such a block in it is not a file of notes.
func withoutFence(text []byte) []byte {
	const fence = "```"
	trimmed := bytes.TrimSpace(text)
	if !bytes.HasPrefix(trimmed, []byte(fence)) {
		return text
	}
	before, rest, _ := bytes.Cut(text, []byte(fence))
	rest = bytes.TrimLeftFunc(bytes.TrimLeft(rest, "`"), unicode.IsLetter)
	rest = bytes.TrimRight(bytes.TrimRightFunc(rest, unicode.IsSpace), "`")
	return append(bytes.Clone(before), rest...)
}

// objectsIn returns the items of an array, also of one that is wrapped as in {"notes": [...]}.
// Any other value is its own only item.
func objectsIn(value json.RawMessage) []json.RawMessage {
	wrappers := []string{"notes", "entries", "pages"}
	fields, err := fieldsOf(value)
	if err == nil && len(fields) == 1 && slices.Contains(wrappers, fields[0].key) {
		value = fields[0].value
	}
	var objects []json.RawMessage
	if value[0] != '[' || json.Unmarshal(value, &objects) != nil {
		return []json.RawMessage{value}
	}
	return objects
}

type jsonField struct {
	key   string
	value json.RawMessage
}

// fieldsOf reads valid JSON key by key, since decoding it whole would keep only the last value of a key.
func fieldsOf(object json.RawMessage) ([]jsonField, error) {
	if object[0] != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var fields []jsonField
	seen := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		field := jsonField{key: strings.ToLower(fmt.Sprint(key))}
		if seen[field.key] {
			return nil, fmt.Errorf("the key %q is given twice; write an object for each note", field.key)
		}
		seen[field.key] = true
		if err := decoder.Decode(&field.value); err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func parseRecording(object json.RawMessage) (Recording, error) {
	var r Recording
	fields, err := fieldsOf(object)
	if err != nil {
		return r, err
	}
	texts := map[string]*string{
		"page": &r.Page, "note": &r.Note, "now": &r.Now, "replaces": &r.Replaces, "summary": &r.Summary,
		"url": &r.URL, "date": &r.Date, "title": &r.Title,
	}
	for _, field := range fields {
		var items []string
		switch field.key {
		case "ids", "id":
			items, err = listOf(field.value, ", \t\n[]")
			r.IDs = append(r.IDs, items...)
		case "tags", "tag":
			items, err = listOf(field.value, ",")
			for _, item := range items {
				r.Tags = append(r.Tags, strings.Split(item, " #")...)
			}
		default:
			if texts[field.key] == nil {
				return r, fmt.Errorf("unknown field %q", field.key)
			}
			*texts[field.key], err = textOf(field.value)
		}
		if err != nil {
			return r, fmt.Errorf("%q %w", field.key, err)
		}
	}
	return r, nil
}

// listOf reads an array, or one string whose items stand between separators.
func listOf(value json.RawMessage, separators string) ([]string, error) {
	values := []json.RawMessage{value}
	if value[0] == '[' {
		values = nil
		if err := json.Unmarshal(value, &values); err != nil {
			return nil, err
		}
	}
	var items []string
	for _, value := range values {
		text, err := textOf(value)
		if err != nil {
			return nil, err
		}
		isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
		items = append(items, strings.FieldsFunc(text, isSeparator)...)
	}
	return items, nil
}

// textOf reads a string or null. A number is taken as it is written, since an id or a tag can be all digits.
func textOf(value json.RawMessage) (string, error) {
	if unicode.IsDigit(rune(value[0])) {
		return string(value), nil
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return "", errors.New("must be text")
	}
	return text, nil
}
