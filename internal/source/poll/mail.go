package poll

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/mail"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// messagesAtOnce make one document. It bounds the memory that a mailbox takes, and the work that a kill undoes.
const messagesAtOnce = 50

// mailMarks is what a document of messages changes in the memory of its mailbox.
type mailMarks struct {
	read []novelty.Mark
	gone []uint64 // the keys of messages that have left the folder
}

// OpenMailbox opens a source that is a mailbox, if the owner has subscribed to it.
func OpenMailbox(ctx context.Context, source *FeedSource, options web.Options) (mail.Folder, error) {
	if err := options.Owner.Check(source.URL); err != nil {
		return nil, err
	}
	address, err := mail.ParseAddress(source.URL)
	if err != nil {
		return nil, err
	}
	return mail.Open(ctx, address, mail.Limits{Timeout: options.Timeout, MaxSize: options.MaxSize})
}

// visitMailbox reads the messages that no poll has read, the latest first. Each document has only
// some of them, and so is marked as Cut. An empty last one is not, if the folder has been read to its end.
func (d *downloader) visitMailbox(ctx context.Context, outcome *Outcome) error {
	folder, err := OpenMailbox(ctx, outcome.FeedSource, d.Web)
	if err != nil {
		return err
	}
	defer folder.Close()
	outcome.Reply = Reply{Validators: web.Validators{Sum: feed.Sum(folder.Version())}, Private: true}
	if known, _ := d.validators(outcome.FeedSource); known.Sum != 0 && known == outcome.Reply.Validators {
		return nil
	}
	unread, gone, err := d.compare(outcome.FeedSource, folder)
	if err != nil {
		return err
	}

	reading := newMailReading(outcome.FeedSource)
	left := len(unread)
	halfTime := halfwayTo(ctx)
	for names := range slices.Chunk(unread, messagesAtOnce) {
		var messages []mail.Message
		messages, err = folder.Read(names)
		if len(messages) > 0 {
			d.handOn(reading.documentOf(messages))
		}
		left -= len(messages)
		if err != nil {
			break
		}
		// The rest of the time is for storing, ranking and printing what has been read.
		if ctx.Err() != nil || halfTime() {
			break
		}
	}
	madeProgress := left < len(unread) && errors.Is(err, ErrDeadline)
	if err != nil && !madeProgress {
		return err
	}

	last := reading.documentOf(nil)
	if left == 0 {
		last.Feed.Cut = false
		last.mail.gone = gone
	} else {
		outcome.Reply.Validators = web.Validators{}
	}
	d.handOn(last)
	outcome.Read = &feed.Feed{Title: last.Feed.Title, Warnings: reading.warnings(left)}
	return nil
}

// halfwayTo returns a function that reports whether half of the time which ctx now has left has passed.
func halfwayTo(ctx context.Context) func() bool {
	end, limited := ctx.Deadline()
	half := time.Until(end) / 2
	return func() bool { return limited && time.Until(end) < half }
}

// compare returns the names of the messages that were not read yet, and the keys of those that have gone.
func (d *downloader) compare(source *FeedSource, folder mail.Folder) (unread []string, gone []uint64, err error) {
	names, err := folder.List()
	if err != nil {
		return nil, nil, err
	}
	d.databaseLock.Lock()
	read, err := d.ListedMarks(source.ID)
	d.databaseLock.Unlock()
	for _, name := range names {
		key := markKey(source, name)
		if !read[key] {
			unread = append(unread, name)
		}
		delete(read, key)
	}
	return unread, slices.Collect(maps.Keys(read)), err
}

// markKey includes the source, which may have inherited the marks of a folder that used the same names.
func markKey(source *FeedSource, name string) uint64 { return feed.Sum(source.ID + name) }

// mailReading turns the messages of one poll into documents.
type mailReading struct {
	source       *FeedSource
	title, login string
	damaged, cut int
}

func newMailReading(source *FeedSource) *mailReading {
	address, _ := mail.ParseAddress(source.URL) // it has been opened
	login := address.User.Username() + " " + address.User.Username() + "@" + address.Hostname()
	return &mailReading{source: source, title: mail.Title(address), login: login}
}

func (r *mailReading) documentOf(messages []mail.Message) Document {
	type conversion struct {
		item feed.Item
		cut  bool
		err  error
	}
	conversions := parallel.Map(messages, func(message mail.Message) (c conversion) {
		if message.Data != nil {
			c.item, c.cut, c.err = message.Item(r.login)
		}
		return c
	})

	read := &feed.Feed{Title: r.title, Cut: true}
	marks := &mailMarks{}
	size := 0
	for i, c := range conversions {
		mark := novelty.Mark{Key: markKey(r.source, messages[i].Name)}
		mark.GUID = feed.Sum(c.item.GUID)
		marks.read = append(marks.read, mark)
		if c.err != nil {
			r.damaged++
		}
		if c.cut {
			r.cut++
		}
		if c.item.GUID != "" {
			read.Items = append(read.Items, c.item)
			size += len(messages[i].Data)
		}
	}
	slices.SortStableFunc(read.Items, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
	document := newDocument(r.source, read, size)
	document.mail = marks
	return document
}

func (r *mailReading) warnings(left int) []string {
	var warnings []string
	warn := func(format string, count int) {
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf(format, prose.Count(count, "message")))
		}
	}
	warn("%s could not be read yet; the next poll goes on", left)
	warn("passed over %s with a damaged header", r.damaged)
	warn("the text of %s is cut at the size limit", r.cut)
	return warnings
}

// decideMail goes by dates until the database has seen the whole folder, which may take several polls.
func decideMail(
	tx *state.Tx, past novelty.Past, record state.FeedRecord, sighting novelty.Sighting,
) (novelty.Decision, error) {
	sighting.Remembered = !record.Changed.IsZero()
	seen, err := tx.Seen.GUIDs(&sighting)
	return novelty.DecideMail(past, seen, sighting), err
}
