package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxJudged is how many stories one run puts to the model, the best first. It leaves tokens for writing the notes.
const maxJudged = 8 * notetaker.LinesPerCall

// editor ingests with a model, which first picks stories by their headlines and then writes page by page.
type editor struct {
	model     notetaker.Notetaker
	recorder  *recorder
	reader    reader
	interests []lists.Interest
	progress  func(step string, done, total int)
	warn      skill.Warner
}

func (e *editor) edit(ctx context.Context, triaged *triage.Result) error {
	defer e.progress("", 0, 0)
	candidates, recorded, err := candidatesIn(triaged, e.recorder)
	if err != nil {
		return err
	}
	if err := e.recorder.acknowledge(ctx, []filing{{items: recorded}}, nil); err != nil {
		return err
	}
	picked, err := e.pick(ctx, candidates[:min(len(candidates), maxJudged)])
	if err != nil {
		return err
	}
	picked, err = e.admit(ctx, picked)
	if err != nil {
		return err
	}
	return e.write(ctx, picked)
}

// pick returns the candidates that are to be written, each with its page. It acknowledges those that the model passes.
func (e *editor) pick(ctx context.Context, candidates []*candidate) ([]*candidate, error) {
	lines := make([]notetaker.Line, len(candidates))
	for i, c := range candidates {
		lines[i] = c.line
	}
	var picked []*candidate
	for done := 0; done < len(lines); {
		e.progress("judging stories", done, len(lines))
		limit := e.model.Client.MaxRequestBytes()
		picks, err := e.model.Pick(ctx, lines[done:])
		if e.mayFitNow(err, limit) {
			continue
		}
		if err != nil {
			e.recorder.result.addSetback("picking stories", err)
		}

		var passed []*state.Item
		for _, c := range candidates[done : done+picks.Shown] {
			c.page = cmp.Or(picks.Pages[c.line.ID], c.page)
			if c.page != "" {
				picked = append(picked, c)
			} else if picks.Passed[c.line.ID] {
				passed = append(passed, c.items...)
			}
		}
		if err := e.recorder.acknowledge(ctx, nil, passed); err != nil {
			return nil, err
		}
		done += picks.Shown
	}
	return picked, nil
}

// mayFitNow reports whether a failed call has shown the model's context to be smaller than the limit it was made for.
func (e *editor) mayFitNow(err error, limit int) bool {
	if err == nil || e.model.Client.MaxRequestBytes() == limit {
		return false
	}
	if limit == 0 {
		e.warn.Printf("%v; going on with shorter requests", err)
	}
	return true
}

// describeOwner names no page but the model's own, and those that the owner gave to interests.
func describeOwner(interests []lists.Interest, pages []vault.PageInfo, settings config.Settings) notetaker.Owner {
	owner := notetaker.Owner{Language: settings.Model.Language}
	if owner.Language == "" && settings.Digest.Lang == "zh" {
		owner.Language = "Chinese"
	}
	for _, interest := range interests {
		switch {
		case interest.Not:
			owner.NotWanted = append(owner.NotWanted, interest.Text)
		case hasPage(interest):
			owner.Interests = append(owner.Interests, interest.Text+" (page: "+interest.Page+")")
		default:
			owner.Interests = append(owner.Interests, interest.Text)
		}
	}

	own := slices.DeleteFunc(slices.Clone(pages), func(page vault.PageInfo) bool { return !page.Writable })
	slices.SortStableFunc(own, func(a, b vault.PageInfo) int { return strings.Compare(b.LastNoted, a.LastNoted) })
	for _, page := range own {
		owner.Pages = append(owner.Pages, page.Name)
	}
	return owner
}
