package summary

import (
	"cmp"
	"context"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

// The methods of a Summary that no model wrote. One that a model wrote has "llm:<model>".
const (
	Extractive = "extractive"
	Fallback   = "extractive (llm-fallback)"
)

// Article is an item to summarise. Title is plain text.
type Article struct{ Title, HTML string }

// Summary is one line of plain, untrusted text, and how it was made.
type Summary struct{ Text, Method string }

// Options configures a Model. Only Endpoint is required.
type Options struct {
	Endpoint    Endpoint
	HTTP        *http.Client  // its redirect policy is ignored: no redirect is followed
	CacheDir    string        // "" for no cache
	Timeout     time.Duration // per call; 30 s by default
	Concurrency int           // 4 by default
	TokenBudget int           // no call starts once this many are spent; 0 for no limit
	Warn        func(string)  // gets each distinct reason for a fallback once, never concurrently
}

// Model summarises with a chat model for the length of one run, and falls back
// to extraction on any failure. A nil *Model only extracts.
type Model struct {
	chat        *chat
	cache       *cache
	gate        *gate
	concurrency int
}

// NewModel returns a Model without touching the network or the disk.
func NewModel(o Options) *Model {
	return &Model{
		chat:        newChat(o.Endpoint, cmp.Or(o.HTTP, http.DefaultClient), cmp.Or(o.Timeout, 30*time.Second)),
		cache:       &cache{dir: o.CacheDir},
		gate:        &gate{budget: o.TokenBudget, warn: o.Warn, warned: map[string]bool{}},
		concurrency: max(1, cmp.Or(o.Concurrency, 4)),
	}
}

// Each returns one summary per article, in order. The model writes in lang
// ("en" or "zh"), or in the article's own language when lang is empty. Once ctx
// is done, articles that are not cached fall back.
func (m *Model) Each(ctx context.Context, articles []Article, sentences int, lang string) []Summary {
	summaries := make([]Summary, len(articles))
	workers, batch := runtime.GOMAXPROCS(0), 64 // one extraction is too little work for a goroutine
	if m != nil {
		workers, batch = m.concurrency, 1
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for from := 0; from < len(articles); from += batch {
		group.Go(func() error {
			for i := from; i < min(from+batch, len(articles)); i++ {
				summaries[i] = m.one(ctx, articles[i], max(1, sentences), lang)
			}
			return nil
		})
	}
	_ = group.Wait() // no task fails
	return summaries
}

func (m *Model) one(ctx context.Context, article Article, sentences int, lang string) Summary {
	extract := func() string { return Extract(article.Title, article.HTML, sentences) }
	if m != nil {
		// Given only a title, a model invents the rest.
		if text := leadingText(article.HTML, maxItemChars); text != "" {
			return m.ask(ctx, itemPrompt(article.Title, text, sentences, lang), extract)
		}
	}
	return Summary{extract(), Extractive}
}

// Overview summarises all articles, most important first, in one call and in at
// most maxChars characters. Without a model it names the leading headlines.
func (m *Model) Overview(ctx context.Context, articles []Article, maxChars int, lang string) Summary {
	extract := func() string { return headlines(articles, maxChars, lang) }
	if m == nil || len(articles) == 0 || maxChars <= 0 {
		return Summary{extract(), Extractive}
	}
	return m.ask(ctx, overviewPrompt(articles, maxChars, lang), extract)
}

func (m *Model) ask(ctx context.Context, p prompt, extract func() string) Summary {
	endpoint := m.chat.endpoint
	entry := entryName(endpoint.BaseURL, endpoint.Model, p.instructions, p.data)
	text := m.cache.read(entry)
	if text == "" {
		if text = m.call(ctx, p); text == "" {
			return Summary{extract(), Fallback}
		}
		m.cache.write(entry, text)
	}
	return Summary{text, "llm:" + endpoint.Model}
}

// call returns "" when the model gave no usable reply or was not to be called.
func (m *Model) call(ctx context.Context, p prompt) string {
	estimate := p.estimateTokens()
	if !m.gate.enter(ctx, estimate) {
		return ""
	}
	text, tokens, failed := m.chat.complete(ctx, p)
	m.gate.leave(tokens-estimate, failed)
	return CutAtSentence(text, p.maxChars)
}
