package vault

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// addition is an Entry that has been checked and made safe to write.
type addition struct {
	alias         string // the name asked for, when a new page's file cannot have it
	remark        string // about the choice of page
	note, summary string
	tags          []string
	sources       []source
}

func newAddition(entry Entry) (addition, []error) {
	var problems []error
	note, err := tidyNote(entry.Note)
	if err != nil {
		problems = append(problems, err)
	}
	a := addition{note: note, summary: prose.Clean(entry.Summary)}
	for _, tag := range entry.Tags {
		if tag = prose.Clean(tag); tagKey(tag) != "" {
			a.tags = append(a.tags, tag)
		}
	}
	for _, given := range entry.Sources {
		s, err := newSource(given)
		if err != nil {
			problems = append(problems, err)
		}
		a.sources = append(a.sources, s)
	}
	if problems == nil && a.note == "" && a.summary == "" && a.tags == nil && a.sources == nil {
		problems = append(problems, errors.New("nothing to record; give an item, a note, tags or a summary"))
	}
	return a, problems
}

// outcome is the text of a page after its additions.
type outcome struct {
	text    string
	added   int
	remarks []string
}

// edit returns text with the additions. It touches no file.
func edit(text string, additions []addition) (outcome, error) {
	d, err := parse(text)
	if err != nil {
		return outcome{}, err
	}
	var out outcome
	var sources []source
	for _, a := range additions {
		if a.remark != "" {
			out.remarks = append(out.remarks, a.remark)
		}
		// A page can do without these, so they do not hold up its note and sources.
		for _, skipped := range []error{d.addAlias(a.alias), d.addTags(a.tags), d.addSummary(a.summary)} {
			if skipped != nil && !slices.Contains(out.remarks, skipped.Error()) {
				out.remarks = append(out.remarks, skipped.Error())
			}
		}
		if err := d.addNote(a.note); err != nil {
			return outcome{}, err
		}
		sources = append(sources, a.sources...)
	}
	if out.added, err = d.addSources(sources); err != nil {
		return outcome{}, err
	}
	if out.added < len(sources) {
		out.remarks = append(out.remarks, d.retitled(sources)...)
	}
	if out.text = d.text; len(out.text) > MaxPageSize {
		return outcome{}, fmt.Errorf("would become %w", errTooLarge)
	}
	return out, nil
}

func (d *document) addAlias(alias string) error {
	if alias == "" {
		return nil
	}
	return d.appendItems("aliases", yaml.FlowStyle, []*yaml.Node{textNode(alias)})
}

func (d *document) addTags(tags []string) error {
	has := map[string]bool{}
	old := valueOf(d.root, "tags")
	for _, tag := range texts(old) {
		has[tagKey(tag)] = true
	}
	var items []*yaml.Node
	for _, tag := range tags {
		if !has[tagKey(tag)] {
			has[tagKey(tag)] = true
			items = append(items, textNode(tag))
		}
	}
	if err := d.appendItems("tags", yaml.FlowStyle, items); err != nil {
		return fmt.Errorf("tags not added: %w", err)
	}
	return nil
}

func tagKey(tag string) string { return prose.Fold(strings.TrimPrefix(tag, "#")) }

// addSummary never replaces a summary: a person may have written it.
func (d *document) addSummary(summary string) error {
	old := valueOf(d.root, "summary")
	switch {
	case summary == "" || summary == textOf(old):
		return nil
	case old == nil || isEmpty(old):
		return d.fill("summary", textNode(summary))
	}
	return errors.New("kept the summary that the page has; edit the page to change it")
}
