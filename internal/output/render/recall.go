package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill/recall"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Recalled prints the answer to a question.
func (p Printer) Recalled(answer recall.Answer) error {
	again := recallCall(answer.Request.Subject, answer.Request.Since)
	if answer.IsOverview {
		return list[recall.PageState]{
			key:   "pages",
			rows:  answer.Pages,
			text:  recall.PageState.Line,
			empty: "(no pages yet; for the news itself: " + p.Voice.Say(recallCall("", "7d")) + ")",
			again: again,
			from:  answer.Request.From,
			limit: recall.PagesAtOnce,
		}.print(p)
	}

	topics := list[recall.Topic]{
		key:   "topics",
		rows:  answer.Topics,
		text:  func(topic recall.Topic) string { return p.topicMarkdown(topic, answer.Request) },
		empty: nothingRecalled(answer),
		again: again,
		from:  answer.Request.From,
		limit: recall.TopicsAtOnce,
	}
	for i := range topics.rows {
		// The oldest notes are left out of a topic that would not fit even alone.
		topic := &topics.rows[i]
		topic.KeepNotes(p.fit(len(topic.Notes), func(shown int) string {
			shorter := *topic
			shorter.KeepNotes(shown)
			return topics.drawAlone(p, shorter)
		}))
	}
	return topics.print(p)
}

func nothingRecalled(answer recall.Answer) string {
	line := "(no notes and no stories"
	if answer.Request.Subject != "" {
		line += " on " + prose.Escape(answer.Request.Subject)
	}
	if answer.Since != "" {
		line += " since " + answer.Since
	}
	return line + ")"
}

func (p Printer) topicMarkdown(topic recall.Topic, request recall.Request) string {
	var out strings.Builder
	switch {
	case topic.Page != "":
		out.WriteString("## [[" + topic.Page + "]]\n")
	case topic.InPassing:
		out.WriteString("## " + prose.Escape(topic.Name) + ": only mentioned in passing\n")
	case topic.Name != "":
		out.WriteString("## " + prose.Escape(topic.Name) + ": in no note\n")
	default:
		out.WriteString("## The biggest other stories, in no note\n")
	}
	if topic.Now != "" {
		label := "Now"
		if topic.NowDate != "" {
			label += " (" + topic.NowDate + ")"
		}
		if topic.NowInDoubt {
			label += ", in doubt"
		}
		out.WriteString(label + ": " + strings.Join(strings.Fields(topic.Now), " ") + "\n")
	}
	for _, note := range topic.Notes {
		out.WriteString("- " + noteLine(note) + "\n")
	}
	if topic.Page != "" && len(topic.Stories) > 0 {
		out.WriteString("\nIn no note:\n")
	}
	for _, story := range topic.Stories {
		out.WriteString(unrecordedLine(story))
	}
	return out.String() + p.leftOut(topic, request) + "\n"
}

// leftOut counts what a topic leaves out, and names the call that has more of it.
func (p Printer) leftOut(topic recall.Topic, request recall.Request) string {
	var counts []string
	if topic.MoreNotes > 0 {
		counts = append(counts, prose.Count(topic.MoreNotes, "earlier note"))
	}
	hasProse := slices.ContainsFunc(topic.Notes, func(note vault.Note) bool { return note.Status == vault.Headline })
	if hasProse {
		counts = append(counts, "the page in full")
	}
	if topic.MoreStories > 0 {
		counts = append(counts, fmt.Sprintf("%d more in no note", topic.MoreStories))
	}
	if len(counts) == 0 {
		return ""
	}
	more := recallCall(topic.Name, request.Since)
	switch {
	case request.Subject == "" && !hasProse:
	case topic.MoreNotes > 0 || hasProse:
		more = readCall(topic.Page)
	default:
		more = searchCall(search.Request{Words: topic.Name, Since: request.Since})
	}
	return "\n" + strings.Join(counts, ", ") + ": " + p.Voice.Say(more) + "\n"
}

// noteLine links a note's first source and counts the others, which show has.
func noteLine(note vault.Note) string {
	line := note.Text
	if note.Date != "" {
		line = note.Date + " — " + line
	}
	if note.Status != "" {
		line += " (" + note.Status + ")"
	}
	if len(note.Citations) > 0 {
		first := note.Citations[0]
		line += " (" + prose.Link(first.Label, first.URL) + andMore(len(note.Citations)-1) + ")"
	}
	if note.ID != "" {
		line += " ^" + note.ID
	}
	return line
}

func unrecordedLine(story recall.Unrecorded) string {
	source := prose.Link(prose.Truncate(story.Feed, shortNameLength), link.WithoutTracking(story.Link))
	line := "- " + story.Date + " — " + titleOf(story.ShownItem)
	line += " (" + source + andMore(story.Outlets-1) + ") " + story.ID
	if story.Skipped {
		line += ", skipped"
	}
	return line + "\n"
}

func andMore(count int) string {
	if count < 1 {
		return ""
	}
	return fmt.Sprintf(" +%d", count)
}
