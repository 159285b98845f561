package llm

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

const (
	openAIHost    = "api.openai.com"
	openAIModel   = "gpt-6-luna"
	deepSeekHost  = "api.deepseek.com"
	deepSeekModel = "deepseek-flash"
)

// DefaultModel is the value of --model that consents to a model without picking
// one: it stands for the one in config.yaml, or else the provider's default.
const DefaultModel = "default"

// Endpoint is an OpenAI-compatible chat service.
type Endpoint struct {
	BaseURL string
	Key     string `json:"-"` // empty for a service that needs none
	Model   string

	// Named is set when the owner asked for a model, in a file or by --model.
	// Without it, all we have is a key that happens to be in the environment.
	Named bool
}

// Format names the model and its host, and under no verb the key.
func (e Endpoint) Format(out fmt.State, _ rune) {
	_, _ = fmt.Fprintf(out, "%s at %s", e.Model, e.Host())
}

// Host returns the part of the base URL that is safe to print.
func (e Endpoint) Host() string {
	const invalid = "an invalid URL"
	address, err := url.Parse(e.BaseURL)
	if err != nil {
		return invalid
	}
	return cmp.Or(strings.ToLower(address.Host), invalid)
}

// Use describes what a caller wants to send, and from where. The zero value is
// public feed text, sent by summarize or digest on the command line.
type Use struct {
	Unattended bool // by watch or the MCP server
	Private    bool // text from a feed that has a credential or a private address
	Vault      bool // text from the vault
}

// Permit says why the endpoint may not serve a use, or returns nil.
//
// Agent hosts put their own keys in the environment. Such a key does not mean
// that the owner wants to spend money on a schedule, or to hand over private text.
func (e Endpoint) Permit(use Use) error {
	var refused string
	switch {
	case e.Named:
		return nil
	case use.Unattended:
		refused = "watch and mcp do not use"
	case use.Vault:
		refused = "text from the vault is not sent with"
	case use.Private:
		refused = "private feeds and saved pages are not sent with"
	default:
		return nil
	}
	const message = "%s a key that is only in the environment (to allow %s, set model.name in config.yaml)"
	return fmt.Errorf(message, refused, e.Host())
}

// Environment holds OPENAI_API_KEY, OPENAI_BASE_URL and their DEEPSEEK_ twins.
type Environment struct {
	OpenAIKey       string
	OpenAIBaseURL   string
	DeepSeekKey     string
	DeepSeekBaseURL string
}

// Choose returns the endpoint to call, or false when none is set up. file is
// what config.yaml or a job file says. Ask Permit before sending anything.
//
// A key from the environment goes only to its provider or to a base URL from the
// environment, because anyone who can write a file could name their own server.
func Choose(env Environment, file Endpoint, modelFlag string) (Endpoint, bool) {
	model := file.Model
	if modelFlag != "" && modelFlag != DefaultModel {
		model = modelFlag
	}
	chosen := Endpoint{Model: openAIModel}
	openAIBaseURL := cmp.Or(env.OpenAIBaseURL, "https://"+openAIHost+"/v1")
	switch {
	case file.BaseURL != "" || file.Key != "":
		chosen.BaseURL = cmp.Or(file.BaseURL, openAIBaseURL)
		chosen.Key = file.Key
	case env.prefersDeepSeek(model):
		chosen.BaseURL = cmp.Or(env.DeepSeekBaseURL, "https://"+deepSeekHost)
		chosen.Key = env.DeepSeekKey
		chosen.Model = deepSeekModel
	case env.hasOpenAI():
		chosen.BaseURL = openAIBaseURL
		chosen.Key = env.OpenAIKey
	default:
		return Endpoint{}, false
	}
	chosen.BaseURL = strings.TrimSpace(chosen.BaseURL)
	chosen.Key = strings.TrimSpace(chosen.Key)
	if chosen.Host() == deepSeekHost {
		chosen.Model = deepSeekModel
	}
	chosen.Model = cmp.Or(model, chosen.Model)
	chosen.Named = cmp.Or(modelFlag, file.Model, file.BaseURL, file.Key) != ""
	return chosen, true
}

func (env Environment) hasOpenAI() bool { return env.OpenAIKey != "" || env.OpenAIBaseURL != "" }

func (env Environment) prefersDeepSeek(model string) bool {
	if env.DeepSeekKey == "" {
		return false
	}
	onlyKey := model == "" && env.OpenAIKey == ""
	return !env.hasOpenAI() || isDeepSeekModel(model) || onlyKey
}

func isDeepSeekModel(model string) bool { return strings.HasPrefix(strings.ToLower(model), "deepseek") }
