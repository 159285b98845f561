package alert

import (
	"context"
	"errors"
	"net/http/httptrace"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/state"
)

// messagesInHour is the most that are sent in any hour. What comes meanwhile waits for the next one.
const messagesInHour = 4

// Send looks, and sends the alerts that wait, as far as the limit on messages allows.
// Those that fail go on waiting.
func (l *Lookout) Send(ctx context.Context) error {
	if err := l.Look(ctx); err != nil {
		return err
	}
	log, err := state.AlertMemo.Read(l.DB)
	if err != nil {
		return err
	}
	if log.Sending == "" && !l.isDue(&log) {
		return nil
	}
	return l.underLock(ctx, func(log *state.AlertLog) error {
		if log.Sending != "" {
			l.Warn("a run was stopped while it sent an alert, which is not sent twice: " + log.Sending)
			log.Sending = ""
			if err := l.save(ctx, log); err != nil {
				return err
			}
		}
		for l.isDue(log) {
			if err := l.sendOne(ctx, log); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *Lookout) isDue(log *state.AlertLog) bool {
	return len(log.Waiting) > 0 && len(l.inLastHour(log.Messages)) < messagesInHour
}

// inLastHour counts no message from the future, or a clock that was set back would silence the alerts.
func (l *Lookout) inLastHour(messages []time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(messages), func(sent time.Time) bool {
		age := l.Now().Sub(sent)
		return age < 0 || age >= time.Hour
	})
}

// sendOne sends one message of the untold stories, and takes them off the log's waiting alerts.
func (l *Lookout) sendOne(ctx context.Context, log *state.AlertLog) error {
	headlines, alerts, err := l.untoldStories(log)
	if err != nil {
		return err
	}
	if len(headlines) == 0 {
		return l.save(ctx, log)
	}

	after := *log
	now := l.Now().UTC()
	after.Messages = append(l.inLastHour(log.Messages), now)
	var titles []string
	for i := range l.Courier.Fitting(headlines) {
		after.MarkTold(alerts[i], now)
		titles = append(titles, headlines[i].Title)
	}
	during := after
	during.Sending = prose.Some(titles, 3)

	err = l.post(ctx, headlines, &during)
	if err == nil {
		*log = after
	}
	return errors.Join(err, l.save(ctx, log))
}

// post saves a log in which the message counts as sent, at the last moment before it leaves. A webhook cannot be
// asked what it has had, so that is as near as we can come to neither repeating nor losing it if we are killed.
func (l *Lookout) post(ctx context.Context, headlines []digest.Headline, during *state.AlertLog) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	onConnection := sync.OnceFunc(func() {
		if err := l.save(ctx, during); err != nil {
			cancel(err)
		}
	})
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { onConnection() }}
	return l.Courier.Alert(httptrace.WithClientTrace(ctx, trace), headlines)
}
