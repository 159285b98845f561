package llm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	const (
		openAI   = "https://api.openai.com/v1"
		deepSeek = "https://api.deepseek.com"
		local    = "http://env.test"
		inFile   = "http://file.test"
	)
	both := Environment{OpenAIKey: "o", DeepSeekKey: "d"}
	for _, test := range []struct {
		name string
		env  Environment
		file Endpoint
		flag string
		want Endpoint
	}{
		{"nothing", Environment{DeepSeekBaseURL: local}, Endpoint{Model: "m"}, "m", Endpoint{}},
		{"OpenAI first", both, Endpoint{}, "", Endpoint{openAI, "o", "gpt-6-luna", false}},
		{"DeepSeek by key", Environment{DeepSeekKey: "d\n"}, Endpoint{}, "",
			Endpoint{deepSeek, "d", "deepseek-flash", false}},
		{"DeepSeek by model", both, Endpoint{}, "deepseek-pro", Endpoint{deepSeek, "d", "deepseek-pro", true}},
		{"DeepSeek's base", Environment{DeepSeekKey: "d", DeepSeekBaseURL: local}, Endpoint{}, "",
			Endpoint{local, "d", "deepseek-flash", false}},
		{"not the other's base", Environment{OpenAIKey: "o", DeepSeekBaseURL: local}, Endpoint{}, "",
			Endpoint{openAI, "o", "gpt-6-luna", false}},
		{"keyless", Environment{OpenAIBaseURL: local, DeepSeekKey: "d"}, Endpoint{}, "llama",
			Endpoint{local, "", "llama", true}},
		{"a file gets no key from the environment", both, Endpoint{BaseURL: inFile}, "deepseek-pro",
			Endpoint{inFile, "", "deepseek-pro", true}},
		{"a file with its own key", both, Endpoint{BaseURL: inFile, Key: "f", Model: "m"}, "flag",
			Endpoint{inFile, "f", "flag", true}},
		{"a file's key alone", Environment{OpenAIKey: "o", OpenAIBaseURL: local}, Endpoint{Key: "f"}, "",
			Endpoint{local, "f", "gpt-6-luna", true}},
		{"a file names DeepSeek", Environment{}, Endpoint{BaseURL: deepSeek, Key: "f"}, "",
			Endpoint{deepSeek, "f", "deepseek-flash", true}},
		{"the provider's default", Environment{DeepSeekKey: "d"}, Endpoint{}, DefaultModel,
			Endpoint{deepSeek, "d", "deepseek-flash", true}},
		{"the file's model is the default", both, Endpoint{Model: "m"}, DefaultModel, Endpoint{openAI, "o", "m", true}},
	} {
		got, found := Choose(test.env, test.file, test.flag)
		if got != test.want || found != (test.want != Endpoint{}) {
			t.Errorf("%s: got %v with key %q, named %v, found %v", test.name, got, got.Key, got.Named, found)
		}
	}
}

func TestAKeyFromTheEnvironmentServesOnlyPublicFeedsOnTheCommandLine(t *testing.T) {
	ambient := Endpoint{BaseURL: "https://a.test/v1"}
	named := Endpoint{BaseURL: "https://a.test/v1", Named: true}
	if ambient.Permit(Use{}) != nil {
		t.Error("the command line is refused")
	}
	for _, use := range []Use{{Unattended: true}, {Private: true}, {Vault: true}} {
		if err := ambient.Permit(use); !strings.Contains(fmt.Sprint(err), "a.test, set model.name") {
			t.Errorf("%+v: %v when found", use, err)
		}
		if err := named.Permit(use); err != nil {
			t.Errorf("%+v: %v when named", use, err)
		}
	}
}

func TestEndpointNeverPrintsItsKey(t *testing.T) {
	endpoint := Endpoint{BaseURL: "https://me:" + testKey + "@a.test/v1", Key: testKey, Model: "m"}
	encoded, err := json.Marshal(Endpoint{Key: testKey})
	if err != nil {
		t.Fatal(err)
	}
	printed := fmt.Sprintf("%v %#v %q %+v %s", endpoint, endpoint, &endpoint, Options{Endpoint: endpoint}, encoded)
	if strings.Contains(printed, testKey) || !strings.HasPrefix(printed, "m at a.test") {
		t.Error(printed)
	}
}
