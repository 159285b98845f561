package mcp

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type recallInput struct {
	Subject string `json:"subject,omitempty" jsonschema:"page, interest or query"`
	Since   string `json:"since,omitempty" jsonschema:"such as 7d"`
	paged
}

func (s *server) addRecallTool() {
	addTool(s, tool{
		name:        "rss_recall",
		description: "What happened with a subject, or since a time, cited. With neither, how each page stands.",
		writes:      s.core.Settings.Digest.Vault, // the index page
		repeatable:  true,
	}, recallTool)
}

func recallTool(ctx context.Context, core *skill.Skill, in recallInput, out render.Printer) error {
	answer, err := recall.Run(ctx, core, recall.Request{Subject: in.Subject, Since: in.Since, From: in.From})
	if err != nil {
		return err
	}
	return out.Recalled(answer)
}

func (voice) Recall(request recall.Request) string {
	return toolCall("rss_recall", recallInput{
		Subject: request.Subject, Since: request.Since, paged: paged{From: request.From},
	})
}
