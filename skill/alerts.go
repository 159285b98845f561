package skill

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/alert"
)

// SendAlerts looks for alerts, and delivers those that wait. A slow webhook gets only half of the time that is left.
func (p *Poller) SendAlerts(ctx context.Context) {
	ctx, cancel := ShareOfTime(ctx, 0.5)
	defer cancel()
	p.tendAlerts(ctx, (*alert.Lookout).Send)
}

// tendAlerts takes a step if there is somewhere to send alerts.
// A failure is only a warning, since the alerts keep waiting and the poll must go on.
func (p *Poller) tendAlerts(ctx context.Context, step func(*alert.Lookout, context.Context) error) {
	if !p.core.Settings.Deliver.IsOn() {
		return
	}
	list, err := p.core.Store().Interests()
	if err == nil {
		lookout := &alert.Lookout{
			Rules: alert.RulesOf(list.Interests), DB: p.db, Feeds: p.feeds.List, Grouper: p.grouper,
			Courier: p.courier, Now: p.core.Now, Warn: p.core.Warn,
		}
		err = step(lookout, ctx)
	}
	if err != nil {
		p.core.Warn.Printf("the alerts wait for the next poll: %v", err)
	}
}
