package skill

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/alert"
	"github.com/rss-ingest/rss-ingest/state"
)

// Alerts connects a workspace's interests, news and courier, for package alert.
type Alerts struct {
	w *Workspace
}

// look notes the new items that match an alert. A poll calls it first, and ends with Send.
func (a *Alerts) look(ctx context.Context) {
	a.withLookout(ctx, func(lookout *alert.Lookout) error { return lookout.Look(ctx) })
}

// Send looks for alerts, and delivers those that wait. A slow webhook gets only half of the time that is left.
func (a *Alerts) Send(ctx context.Context) {
	ctx, cancel := ShareOfTime(ctx, 0.5)
	defer cancel()
	a.withLookout(ctx, func(lookout *alert.Lookout) error {
		if err := lookout.Look(ctx); err != nil {
			return err
		}
		return lookout.Send(ctx)
	})
}

// withLookout runs a step if there are alerts and somewhere to send them.
// A failure is only a warning, since the alerts keep waiting and the poll must go on.
func (a *Alerts) withLookout(ctx context.Context, step func(*alert.Lookout) error) {
	if !a.w.Settings.Deliver.IsOn() {
		return
	}
	if err := a.tryLookout(ctx, step); err != nil {
		a.w.Warn.Printf("the alerts wait for the next poll: %v", err)
	}
}

func (a *Alerts) tryLookout(ctx context.Context, step func(*alert.Lookout) error) error {
	list, err := a.w.Store.Interests()
	if err != nil {
		return err
	}
	rules := alert.RulesOf(list.Interests)
	if len(rules) == 0 {
		return a.stop(ctx)
	}
	return step(&alert.Lookout{
		Rules: rules, DB: a.w.DB, Feeds: a.w.Feeds, Courier: a.w.NewCourier(), Now: a.w.Now, Warn: a.w.Warn,
	})
}

// stop empties the log, so that an alert which is added later does not go through all that came before it.
func (a *Alerts) stop(ctx context.Context) error {
	log, err := state.AlertMemo.Read(a.w.DB)
	if err != nil {
		return err
	}
	if !log.Started {
		return nil
	}
	return a.w.DB.Write(ctx, func(tx *state.Tx) error { return state.AlertMemo.Save(tx, state.AlertLog{}) })
}
