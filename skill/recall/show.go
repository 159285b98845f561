package recall

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// briefLength is in characters.
const briefLength = 700

// ShowRequest asks for whole items.
type ShowRequest struct {
	IDs  []string
	Full bool // the linked article instead of what the feed gave
	// Brief asks for only how each text opens and ends, and nothing of the item's story or fate.
	Brief bool
	// From is where a long output goes on. An article that failed
	// is then not tried again, as its text would move the pages.
	From int
}

// WholeItem is an item with its text.
type WholeItem struct {
	skill.ShownItem
	Fate
	Author  string        `json:"author,omitempty"`
	Story   []OtherReport `json:"story,omitempty"` // the other reports of its event
	Source  string        `json:"source"`          // feed, article or transcript
	Content string        `json:"content"`         // Markdown, from a third party
}

// OtherReport is another item of an item's story.
type OtherReport struct {
	ID        string     `json:"id"`
	Feed      string     `json:"feed"`
	Title     string     `json:"title"`
	Published *time.Time `json:"published"`
}

// Show returns items whole. It stores the articles that it fetches.
func Show(ctx context.Context, s *skill.Skill, request ShowRequest) ([]WholeItem, error) {
	if len(request.IDs) == 0 {
		return nil, skill.Usagef("give the id of an item")
	}
	return skill.Operate(ctx, s, request, show)
}

func show(ctx context.Context, w *skill.Workspace, request ShowRequest) ([]WholeItem, error) {
	items, err := w.FindItems(request.IDs)
	if err != nil {
		return nil, err
	}
	items = state.Distinct(items)
	var articles map[string]string
	if request.Full {
		articles, err = w.Articles.Of(ctx, items, request.From > 0)
		if err != nil {
			return nil, err
		}
	}

	// The items can still be shown if the vault or the interests cannot be read.
	l, err := newLibrarian(w)
	if err != nil {
		w.Warn(err.Error())
	}

	shown := make([]WholeItem, len(items))
	for i, item := range items {
		shown[i] = WholeItem{ShownItem: w.Feeds.NewItem(item), Author: item.Author}
		shown[i].Enclosure = cmp.Or(item.SignedEnclosure, item.Enclosure)
		shown[i].RecordedIn = l.pages.Citing(shown[i].CitedAs)
		html := articles[item.ID]
		shown[i].Source = originOf(item, html != "")
		if html == "" {
			html, err = w.DB.Texts.HTML(item)
			if err != nil {
				return nil, err
			}
		}
		if request.Brief {
			shown[i].Content = abridged(html)
			continue
		}
		shown[i].Content, err = article.Markdown(html, item.Link)
		if err != nil {
			return nil, err
		}
		others, err := l.grouper.SameStory(item)
		if err != nil {
			return nil, err
		}
		for _, other := range others {
			shown[i].Story = append(shown[i].Story, OtherReport{
				ID: other.ID, Feed: w.Feeds.NameOf(other), Title: other.Title,
				Published: skill.OptionalTime(other.Published),
			})
		}
		shown[i].Fate, err = l.fateOf(item, others, w.Poller.FilterAgainst)
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// originOf names where an item's text is from. isFetched says that it is not the one that came with the item.
func originOf(item *state.Item, isFetched bool) string {
	switch {
	case isFetched && item.Transcript != "":
		return "transcript"
	case isFetched || poll.IsSaved(item):
		return "article"
	}
	return "feed"
}

// abridged returns the opening and the ending of a text as one line of Markdown.
func abridged(html string) string {
	opening, ending, omitted := summary.Abridge(prose.Text(html), briefLength)
	if omitted == 0 {
		return prose.Escape(opening)
	}
	gap := fmt.Sprintf(" (…%d characters…) ", omitted)
	return strings.TrimSpace(prose.Escape(opening) + gap + prose.Escape(ending))
}
