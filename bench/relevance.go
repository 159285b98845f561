//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// judgedDocument and judgedQuery are the lines of a judged collection, such as Cranfield's.
type judgedDocument struct{ ID, Title, Text string }

type judgedQuery struct {
	Query    string
	Relevant []string // ids of documents
}

// relevanceRows archives a judged collection as one feed, and scores `search` on its questions.
func (b *bench) relevanceRows(ctx context.Context) ([]row, error) {
	const target = 0.39
	if b.Judged == "" {
		return nil, errors.New("the relevance row needs --judged")
	}
	documents, err := readJSONLines[judgedDocument](filepath.Join(b.Judged, "search-documents.jsonl"))
	if err != nil {
		return nil, err
	}
	queries, err := readJSONLines[judgedQuery](filepath.Join(b.Judged, "search-queries.jsonl"))
	if err != nil {
		return nil, err
	}
	w, err := b.archiveDocuments(ctx, documents)
	if err != nil {
		return nil, err
	}

	total := 0.0
	for _, query := range queries {
		ids, err := w.firstTen(ctx, query.Query)
		if err != nil {
			return nil, err
		}
		total += gainOfTen(ids, query.Relevant) / gainOfTen(query.Relevant, query.Relevant)
	}
	score := total / float64(len(queries))
	return []row{{
		run:      fmt.Sprintf("`search`, %d questions on %d documents", len(queries), len(documents)),
		target:   fmt.Sprintf("nDCG@10 of %.2f", target),
		measured: fmt.Sprintf("%.3f", score),
		met:      score >= target,
	}}, nil
}

func readJSONLines[Line any](file string) ([]Line, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var lines []Line
	for text := range strings.Lines(string(content)) {
		var line Line
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// archiveDocuments gives each document a link that ends with its id.
func (b *bench) archiveDocuments(ctx context.Context, documents []judgedDocument) (workspace, error) {
	var items []map[string]string
	for _, document := range documents {
		items = append(items, map[string]string{
			"id": document.ID, "url": "https://judged.example/" + document.ID,
			"title": document.Title, "content_text": document.Text,
		})
	}
	feed, err := json.Marshal(map[string]any{"version": "https://jsonfeed.org/version/1.1", "items": items})
	if err != nil {
		return workspace{}, err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(feed)
	}))
	defer server.Close()

	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return workspace{}, err
	}
	w := workspace{dir, b.Script}
	if err := subscribe(dir, []string{server.URL}); err != nil {
		return w, err
	}
	_, _, err = w.run(ctx, "", "--brief")
	return w, err
}

// firstTen returns the ids of the documents that a search finds.
func (w workspace) firstTen(ctx context.Context, question string) ([]string, error) {
	_, output, err := w.run(ctx, "", "search", "--json", "--limit", "10", "--", question)
	if err != nil {
		return nil, err
	}
	var found struct{ Items []struct{ Link string } }
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		return nil, err
	}
	var ids []string
	for _, item := range found.Items {
		ids = append(ids, path.Base(item.Link))
	}
	return ids, nil
}

// gainOfTen is the discounted cumulative gain of the first ten ids.
func gainOfTen(ids, relevant []string) float64 {
	gain := 0.0
	for rank, id := range ids[:min(len(ids), 10)] {
		if slices.Contains(relevant, id) {
			gain += 1 / math.Log2(float64(rank+2))
		}
	}
	return gain
}
