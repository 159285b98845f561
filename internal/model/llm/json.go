package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/sashabaranov/go-openai/jsonschema"
)

var errNotJSON = errors.New("it is not JSON of the shape that was asked for")

// AskJSON asks for a reply in the shape of the struct T, and decodes it. A reply
// that does not decode, or that check rejects, is a *Rejection and is not cached.
// check may be nil, and replaces request.Check.
//
// The schema comes from T's json and description tags. Use no omitempty: an
// endpoint that enforces schemas wants every field to be required.
func AskJSON[T any](ctx context.Context, client *Client, request Request, check func(T) error) (T, error) {
	var none, value T
	definition, err := jsonschema.GenerateSchemaForType(none)
	if err != nil {
		return none, err
	}
	request.schema, err = json.Marshal(definition)
	if err != nil {
		return none, err
	}
	// Some servers accept a schema and then ignore it, so the model is shown it too.
	request.Instructions += "\nReply with one JSON object and nothing else. Its schema: " + string(request.schema)
	request.Check = func(reply string) error {
		value = none
		err := decodeObject(reply, &value)
		if err != nil || check == nil {
			return err
		}
		return check(value)
	}
	_, err = client.Ask(ctx, request)
	if err != nil {
		return none, err
	}
	return value, nil
}

// decodeObject reads the JSON object in a reply, past the code fence or the
// remarks that models put around it.
func decodeObject(reply string, value any) error {
	start := strings.IndexAny(reply, "{[")
	if start < 0 {
		return errNotJSON
	}
	err := json.NewDecoder(strings.NewReader(reply[start:])).Decode(value)
	if err != nil {
		return errNotJSON
	}
	return nil
}
