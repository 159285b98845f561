package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kaptinlin/jsonrepair"
	"github.com/sashabaranov/go-openai/jsonschema"
)

// maxRepairedBytes bounds the time that repairing a runaway reply takes.
const maxRepairedBytes = 64 << 10

// Why a reply is not used. The model is told these too.
var (
	errNotJSON        = errors.New("it is not one whole JSON object of the schema")
	errSeveralAnswers = errors.New("it has more than one answer")
)

// AskJSON asks for a reply in the shape of the struct T, and decodes it. A reply that does not decode, or
// that check rejects, is asked for once more, with the reason. If that fails too, the error comes
// with the last value that decoded, of which a caller may use a part. check may be nil, and replaces request.Check.
//
// The schema comes from T's json and description tags. Use no omitempty: an
// endpoint that enforces schemas wants every field to be required.
func AskJSON[T any](ctx context.Context, client *Client, request Request, check func(T) error) (T, error) {
	var value T
	definition, err := jsonschema.GenerateSchemaForType(value)
	if err != nil {
		return value, err
	}
	request.schema, err = json.Marshal(definition)
	if err != nil {
		return value, err
	}
	// Some servers accept a schema and then ignore it, so the model is shown it too.
	request.Instructions += "\nReply with one JSON object and nothing else. Its schema: " + string(request.schema)
	request.Check = func(reply string) error {
		decoded, err := decodeReply[T](reply)
		if err != nil {
			return err
		}
		value = decoded
		if check == nil {
			return nil
		}
		return check(value)
	}
	_, err = client.Ask(ctx, request)
	return value, err
}

// decodeReply reads the one answer in a reply, past the fences, remarks and empty drafts that models put around it.
// Entries that come without their object, as a list or one to a line, are taken for T's first field.
func decodeReply[T any](reply string) (T, error) {
	var none T
	values, isWhole := jsonValuesIn(reply)
	if !isWhole {
		return none, errNotJSON
	}
	var answers []T
	var entries []string
	for _, value := range values {
		answer, isAnswer := decodeAs[T](value)
		switch {
		case isAnswer:
			answers = append(answers, answer)
		case strings.Contains(value, "{"):
			entries = append(entries, strings.TrimSuffix(strings.TrimPrefix(value, "["), "]"))
		}
	}
	if len(entries) > 0 {
		answer, isAnswer := decodeEntries[T](entries)
		if !isAnswer {
			return none, errNotJSON
		}
		answers = append(answers, answer)
	}
	if len(answers) == 0 {
		return none, errNotJSON
	}

	for len(answers) > 1 && isBlank(answers[0]) {
		answers = answers[1:]
	}
	differs := func(answer T) bool { return !reflect.DeepEqual(answer, answers[0]) }
	if slices.ContainsFunc(answers, differs) {
		return none, errSeveralAnswers
	}
	return answers[0], nil
}

// decodeAs returns false unless the value is an object with some field of T.
func decodeAs[T any](value string) (T, bool) {
	var decoded T
	err := json.Unmarshal([]byte(value), &decoded)
	return decoded, err == nil && !reflect.ValueOf(decoded).IsZero()
}

// decodeEntries returns a T whose first field lists the entries, or false if one of them does not belong there.
func decodeEntries[T any](entries []string) (T, bool) {
	key := reflect.TypeFor[T]().Field(0).Tag.Get("json")
	decoded, isAnswer := decodeAs[T](fmt.Sprintf("{%q:[%s]}", key, strings.Join(entries, ",")))
	if !isAnswer {
		return decoded, false
	}
	for _, entry := range reflect.ValueOf(decoded).Field(0).Seq2() {
		if entry.IsZero() {
			return decoded, false
		}
	}
	return decoded, true
}

// isBlank reports whether a struct of lists and strings has nothing in them.
func isBlank(answer any) bool {
	for _, field := range reflect.ValueOf(answer).Fields() {
		if field.Len() > 0 {
			return false
		}
	}
	return true
}

// jsonValuesIn returns the outermost objects and lists in a text, with slips of syntax repaired. It returns false
// if one is left open or is beyond repair: closing it would pass off a part of an answer as the whole.
func jsonValuesIn(text string) (values []string, isWhole bool) {
	for {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			return values, true
		}
		length := bracketedLength(text[start:])
		if length == 0 {
			return nil, false
		}
		value := text[start : start+length]
		text = text[start+length:]
		if !strings.Contains(value, ":") {
			continue // brackets in a remark
		}
		if !json.Valid([]byte(value)) {
			if len(value) > maxRepairedBytes {
				return nil, false
			}
			var err error
			value, err = jsonrepair.Repair(value)
			if err != nil {
				return nil, false
			}
		}
		values = append(values, value)
	}
}

// bracketedLength returns how far the bracket that begins a text reaches, or 0 if it is not closed.
func bracketedLength(text string) int {
	depth := 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
