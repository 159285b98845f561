package summary

import (
	"net/http"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/llm"
)

// Endpoint is llm.Endpoint.
type Endpoint = llm.Endpoint

// Environment is llm.Environment.
type Environment = llm.Environment

// Choose is llm.Choose.
func Choose(env Environment, file Endpoint, modelFlag string) (Endpoint, bool) {
	return llm.Choose(env, file, modelFlag)
}

// Options configures NewModel.
type Options struct {
	Endpoint    Endpoint
	HTTP        *http.Client
	CacheDir    string
	Timeout     time.Duration
	TokenBudget int
	Warn        func(string)
}

// NewModel is New with a client of its own.
func NewModel(o Options) *Model {
	client := llm.New(llm.Options{
		Endpoint: o.Endpoint, HTTP: o.HTTP, CacheDir: o.CacheDir, Timeout: o.Timeout, TokenBudget: o.TokenBudget,
	})
	return New(client, o.Warn)
}
