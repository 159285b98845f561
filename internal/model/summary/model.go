package summary

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rss-ingest/rss-ingest/internal/content/sentence"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// The methods of a Summary that no model wrote. One that a model wrote has "llm:<model>".
const (
	Extractive = "extractive"
	Fallback   = "extractive (llm-fallback)"
)

const (
	concurrentCalls = 4
	minReplyTokens  = 1024
	maxReplyTokens  = 4096
)

var errNoProse = errors.New("it was empty once its links and markup were removed")

// Article is an item to summarise.
type Article struct {
	Title     string // plain text
	HTML      string
	Published time.Time // zero if its feed does not say
	Private   bool      // its feed has a credential
}

// Summary is one line of plain, untrusted text, and how it was made.
type Summary struct{ Text, Method string }

// ByModel reports whether a model wrote the text.
func (s Summary) ByModel() bool { return s.Method != Extractive && s.Method != Fallback }

// Model summarises with a chat model for the length of one run, and falls back
// to extraction on any failure. A nil *Model only extracts.
type Model struct {
	client *llm.Client
	warn   func(string)

	mutex  sync.Mutex
	warned map[string]bool
}

// New returns nil when client is. warn gets each distinct reason for a fallback once, never concurrently.
func New(client *llm.Client, warn func(string)) *Model {
	if client == nil {
		return nil
	}
	return &Model{client: client, warn: warn, warned: map[string]bool{}}
}

// Each returns one summary for each article, in order. The model writes in lang
// ("en" or "zh"), or in the article's own language when lang is empty. Once ctx
// is done, articles that are not cached fall back.
func (m *Model) Each(ctx context.Context, articles []Article, sentences int, lang string) []Summary {
	summarise := func(article Article) Summary { return m.one(ctx, article, max(1, sentences), lang) }
	if m == nil {
		return parallel.Map(articles, summarise)
	}
	summaries := make([]Summary, len(articles))
	var group errgroup.Group
	group.SetLimit(concurrentCalls)
	for i, article := range articles {
		group.Go(func() error {
			summaries[i] = summarise(article)
			return nil
		})
	}
	_ = group.Wait() // no task fails
	return summaries
}

func (m *Model) one(ctx context.Context, article Article, sentences int, lang string) Summary {
	summary := Summary{Method: Extractive}
	// Given only a title, a model invents the rest.
	if m.maySend(article) && LeadingText(article.HTML, maxSentenceChars) != "" {
		summary = m.ask(ctx, maxItemChars, func(textChars int) prompt {
			return itemPrompt(article, sentences, lang, textChars)
		})
	}
	if summary.Text == "" {
		summary.Text = Extract(article.Title, article.HTML, sentences)
	}
	return summary
}

// Overview summarises all articles, most important first, in one call and in at
// most maxChars characters. It has no text when there is no model, or the model fails.
func (m *Model) Overview(ctx context.Context, articles []Article, maxChars int, lang string) Summary {
	sendable := slices.DeleteFunc(slices.Clone(articles), func(article Article) bool { return !m.maySend(article) })
	if len(sendable) == 0 {
		return Summary{Method: Extractive}
	}
	return m.ask(ctx, maxOverviewChars, func(textChars int) prompt {
		return overviewPrompt(sendable, maxChars, lang, textChars)
	})
}

func (m *Model) maySend(article Article) bool {
	if m == nil {
		return false
	}
	err := m.client.Endpoint().Permit(llm.Use{Private: article.Private})
	if err != nil {
		m.warnOnce(err)
	}
	return err == nil
}

// ask returns no text when the model gave no usable reply. write makes the prompt, with up to so much text.
func (m *Model) ask(ctx context.Context, textChars int, write func(textChars int) prompt) Summary {
	text, err := m.askWhatFits(ctx, textChars, write)
	if _, isTooLong := errors.AsType[*llm.TooLongError](err); isTooLong {
		text, err = m.askWhatFits(ctx, textChars, write) // the client now knows how much the model holds
	}
	if err != nil {
		m.warnOnce(err)
		return Summary{Method: Fallback}
	}
	return Summary{Text: text, Method: "llm:" + m.client.Endpoint().Model}
}

func (m *Model) askWhatFits(ctx context.Context, textChars int, write func(textChars int) prompt) (string, error) {
	p := write(textChars)
	limit := m.client.MaxRequestBytes()
	for limit > 0 && len(p.instructions)+len(p.data) > limit && textChars > minShareChars {
		textChars = textChars * 3 / 4
		p = write(textChars)
	}
	reply, err := m.client.Ask(ctx, llm.Request{
		Instructions: p.instructions,
		Data:         p.data,
		MaxTokens:    min(max(p.maxChars, minReplyTokens), maxReplyTokens),
		Check:        checkProse,
	})
	return sentence.Cut(PlainReply(reply), p.maxChars), err
}

func checkProse(reply string) error {
	if PlainReply(reply) == "" {
		return errNoProse
	}
	return nil
}

func (m *Model) warnOnce(reason error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.warned[reason.Error()] {
		m.warned[reason.Error()] = true
		m.warn(reason.Error() + "; using extractive summaries")
	}
}
