package skill

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/alert"
)

// Alerts connects a workspace's interests, news and courier, for package alert.
type Alerts struct {
	w *Workspace
}

// look notes the new items that match an alert. A poll calls it first, and ends with Send.
func (a *Alerts) look(ctx context.Context) { a.run(ctx, (*alert.Lookout).Look) }

// Send looks for alerts, and delivers those that wait. A slow webhook gets only half of the time that is left.
func (a *Alerts) Send(ctx context.Context) {
	ctx, cancel := ShareOfTime(ctx, 0.5)
	defer cancel()
	a.run(ctx, (*alert.Lookout).Send)
}

// run takes a step if there is somewhere to send alerts.
// A failure is only a warning, since the alerts keep waiting and the poll must go on.
func (a *Alerts) run(ctx context.Context, step func(*alert.Lookout, context.Context) error) {
	w := a.w
	if !w.Settings.Deliver.IsOn() {
		return
	}
	list, err := w.Store.Interests()
	if err == nil {
		rules := alert.RulesOf(list.Interests)
		lookout := &alert.Lookout{
			Rules: rules, DB: w.DB, Feeds: w.Feeds, Courier: w.NewCourier(), Now: w.Now, Warn: w.Warn,
		}
		err = step(lookout, ctx)
	}
	if err != nil {
		w.Warn.Printf("the alerts wait for the next poll: %v", err)
	}
}
