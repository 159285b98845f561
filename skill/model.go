package skill

import (
	"cmp"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
)

// Models is what decides the model, besides the settings.
type Models struct {
	Environment llm.Environment
	Flag        string       // --model
	Job         llm.Endpoint // from a job file; with a URL or a key, it replaces the model of config.yaml
	Unattended  bool         // set under watch and the MCP server
	Announce    func(string) // is told of a call to a model that the owner did not name; may be nil
}

// modelEndpoint returns false when no model is set up or wanted.
func (s *Skill) modelEndpoint() (llm.Endpoint, bool) {
	configured := s.Settings.Model
	file := s.Models.Job
	if file.BaseURL == "" && file.Key == "" {
		file.BaseURL = configured.BaseURL
		file.Key = configured.APIKey
		file.Model = cmp.Or(file.Model, configured.Name)
	}
	endpoint, found := llm.Choose(s.Models.Environment, file, s.Models.Flag)
	return endpoint, found && configured.Enabled
}

// ModelClient returns the client for one run, or nil when there is no model.
// An error says why the model that there is may not be put to this use.
func (s *Skill) ModelClient(use llm.Use, timeout time.Duration) (*llm.Client, error) {
	endpoint, found := s.modelEndpoint()
	if !found {
		return nil, nil
	}
	use.Unattended = s.Models.Unattended
	err := endpoint.Permit(use)
	if err != nil {
		return nil, err
	}
	return llm.New(llm.Options{
		Endpoint:    endpoint,
		HTTP:        s.OwnEndpoints(),
		CacheDir:    s.CacheDir,
		Timeout:     timeout,
		TokenBudget: s.Settings.Model.TokenBudget,
		Announce:    s.Models.Announce,
	}), nil
}

// Summarizer returns nil, which only extracts, when there is no model that may be used.
func (s *Skill) Summarizer(timeout time.Duration) *summary.Model {
	client, err := s.ModelClient(llm.Use{}, timeout)
	if err != nil {
		s.Warn.Printf("%v; using extractive summaries", err)
	}
	return summary.New(client, s.Warn)
}

// ModelStatus is the model in use.
type ModelStatus struct {
	Name  string `json:"name"`
	Host  string `json:"host"`
	Named bool   `json:"named"` // false when only the environment sets it up, which limits its use
}

// ModelStatus returns nil when there is no model.
func (s *Skill) ModelStatus() *ModelStatus {
	endpoint, found := s.modelEndpoint()
	if !found {
		return nil
	}
	return &ModelStatus{Name: endpoint.Model, Host: endpoint.Host(), Named: endpoint.Named}
}
