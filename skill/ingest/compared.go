package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

// With no model, the items that no interest wants stay queued for months. So that they cost
// nothing and crowd nothing out, each run ranks only those that no run has compared with these interests.

// chooseUncompared returns a choice of the oldest such items, and notes in in.compared how far it has come.
func (in *ingestion) chooseUncompared(request skill.FetchRequest) (triage.Chooser, error) {
	isNarrowed := len(request.Feeds) > 0 || cmp.Or(request.MaxPerFeed, in.Settings.MaxPerFeed) > 0
	if in.model != nil || isNarrowed {
		return triage.ChooseLatest, nil
	}
	compared, err := in.DB.Followed()
	in.compared = &compared
	return func(q skill.Queue, fresh []*state.Item) []*state.Item {
		position := func(item *state.Item) int64 { return q.News[item.ID][0].Position }
		chosen := slices.DeleteFunc(slices.Clone(fresh), func(item *state.Item) bool {
			return position(item) <= compared.Position
		})
		slices.SortFunc(chosen, func(a, b *state.Item) int { return cmp.Compare(position(a), position(b)) })
		chosen = chosen[:min(len(chosen), triage.MaxRanked)]
		if len(chosen) > 0 {
			compared.Position = position(chosen[len(chosen)-1])
		}
		return chosen
	}, err
}

// compareAgain has the next run begin no later than at a pick that could not be recorded.
func (in *ingestion) compareAgain(pick *state.Pick) {
	if in.compared == nil {
		return
	}
	for _, position := range pick.Positions {
		in.compared.Position = min(in.compared.Position, position-1)
	}
}

// saveCompared is called once the picks among the compared items are recorded.
func (in *ingestion) saveCompared(ctx context.Context) error {
	if in.compared == nil || in.DryRun || len(in.triaged.Stories) == 0 {
		return nil
	}
	return in.DB.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return tx.SetFollowed(*in.compared) })
}
