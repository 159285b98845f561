package summary

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	const openAI, deepSeek, local, named = "https://api.openai.com/v1", "https://api.deepseek.com", "http://env.test", "http://file.test"
	both := Environment{OpenAIKey: "o", DeepSeekKey: "d"}
	for name, c := range map[string]struct {
		env        Environment
		file, want Endpoint
		flag       string
	}{
		"nothing":               {flag: "m", file: Endpoint{Model: "m"}, env: Environment{DeepSeekBaseURL: local}},
		"OpenAI first":          {env: both, want: Endpoint{openAI, "o", "gpt-4o-mini"}},
		"DeepSeek by key":       {env: Environment{DeepSeekKey: "d\n"}, want: Endpoint{deepSeek, "d", "deepseek-flash"}},
		"DeepSeek by model":     {env: both, flag: "deepseek-pro", want: Endpoint{deepSeek, "d", "deepseek-pro"}},
		"DeepSeek base":         {env: Environment{DeepSeekKey: "d", DeepSeekBaseURL: local}, want: Endpoint{local, "d", "deepseek-flash"}},
		"not the other's base":  {env: Environment{OpenAIKey: "o", DeepSeekBaseURL: local}, want: Endpoint{openAI, "o", "gpt-4o-mini"}},
		"keyless":               {env: Environment{OpenAIBaseURL: local, DeepSeekKey: "d"}, flag: "llama", want: Endpoint{local, "", "llama"}},
		"file gets no env key":  {env: both, file: Endpoint{BaseURL: named}, flag: "deepseek-pro", want: Endpoint{named, "", "deepseek-pro"}},
		"file with its own key": {env: both, file: Endpoint{named, "f", "m"}, flag: "flag", want: Endpoint{named, "f", "flag"}},
		"file key alone":        {env: Environment{OpenAIKey: "o", OpenAIBaseURL: local}, file: Endpoint{Key: "f"}, want: Endpoint{local, "f", "gpt-4o-mini"}},
		"file names DeepSeek":   {file: Endpoint{BaseURL: deepSeek, Key: "f"}, want: Endpoint{deepSeek, "f", "deepseek-flash"}},
	} {
		if got, ok := Choose(c.env, c.file, c.flag); got != c.want || ok != (c.want != Endpoint{}) {
			t.Errorf("%s: got %v with key %q, %v", name, got, got.Key, ok)
		}
	}
}

func TestEndpointNeverPrintsItsKey(t *testing.T) {
	endpoint := Endpoint{"https://me:" + testKey + "@a.test/v1", testKey, "m"}
	encoded, err := json.Marshal(Endpoint{Key: testKey})
	printed := fmt.Sprintf("%v %#v %q %+v %s", endpoint, endpoint, &endpoint, Options{Endpoint: endpoint}, encoded)
	if err != nil || strings.Contains(printed, testKey) || !strings.HasPrefix(printed, "m at a.test") {
		t.Error(printed, err)
	}
}
