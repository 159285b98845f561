package summary

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

const (
	openAIHost    = "api.openai.com"
	openAIModel   = "gpt-4o-mini"
	deepSeekHost  = "api.deepseek.com"
	deepSeekModel = "deepseek-flash"
)

// Endpoint is an OpenAI-compatible chat service. Key is empty for one that needs none.
type Endpoint struct {
	BaseURL string
	Key     string `json:"-"`
	Model   string
}

// Format names the model and its host, and under no verb the key.
func (e Endpoint) Format(out fmt.State, _ rune) {
	_, _ = fmt.Fprintf(out, "%s at %s", e.Model, e.host())
}

func (e Endpoint) host() string {
	if u, err := url.Parse(e.BaseURL); err == nil && u.Host != "" {
		return strings.ToLower(u.Host)
	}
	return "an invalid URL"
}

func isDeepSeekModel(model string) bool { return strings.HasPrefix(strings.ToLower(model), "deepseek") }

// Environment holds OPENAI_API_KEY, OPENAI_BASE_URL and their DEEPSEEK_ twins.
type Environment struct {
	OpenAIKey, OpenAIBaseURL, DeepSeekKey, DeepSeekBaseURL string
}

// Choose returns the endpoint to call, or false when none is set up. A key from
// the environment goes only to its provider or to a base URL from the
// environment, because anyone who can write a file could name their own server.
func Choose(env Environment, file Endpoint, modelFlag string) (Endpoint, bool) {
	model := cmp.Or(modelFlag, file.Model)
	openAI := Endpoint{cmp.Or(env.OpenAIBaseURL, "https://"+openAIHost+"/v1"), cmp.Or(file.Key, env.OpenAIKey), openAIModel}
	deepSeek := Endpoint{cmp.Or(env.DeepSeekBaseURL, "https://"+deepSeekHost), env.DeepSeekKey, deepSeekModel}
	hasOpenAI := openAI.Key != "" || env.OpenAIBaseURL != ""

	chosen := openAI
	switch {
	case file.BaseURL != "":
		chosen.BaseURL, chosen.Key = file.BaseURL, file.Key
	case file.Key != "":
	case deepSeek.Key != "" && (!hasOpenAI || isDeepSeekModel(model) || model == "" && openAI.Key == ""):
		chosen = deepSeek
	case !hasOpenAI:
		return Endpoint{}, false
	}
	chosen.BaseURL, chosen.Key = strings.TrimSpace(chosen.BaseURL), strings.TrimSpace(chosen.Key)
	if chosen.host() == deepSeekHost {
		chosen.Model = deepSeekModel
	}
	chosen.Model = cmp.Or(model, chosen.Model)
	return chosen, true
}
