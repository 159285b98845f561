package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// inputSchema describes a tool's input, with one type for each value. The SDK would give
// a list the types "null" and "array", and hosts backed by Gemini then refuse every request.
func inputSchema[Input any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Input](nil)
	if err != nil {
		panic(err) // the input types are fixed, so any test of the server finds this
	}
	forbidNull(schema)
	return schema
}

func forbidNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	types := slices.DeleteFunc(schema.Types, func(name string) bool { return name == "null" })
	if len(types) > 0 {
		schema.Type = types[0]
		schema.Types = nil
	}
	forbidNull(schema.Items)
	for _, property := range schema.Properties {
		forbidNull(property)
	}
}

// dropNullArguments treats an argument that is null as one that was left out, which is what models mean by it.
func dropNullArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, isCall := request.(*sdk.CallToolRequest)
		if isCall && call.Params != nil {
			call.Params.Arguments = withoutNulls(call.Params.Arguments)
		}
		return next(ctx, method, request)
	}
}

func withoutNulls(object json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(object, &members) // anything but an object leaves it nil
	if members == nil {
		return object // the SDK says what is wrong with it
	}
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	cleaned, _ := json.Marshal(members) // what was just decoded always encodes
	return cleaned
}
