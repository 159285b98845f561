package lists

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const interestsHeading = `# One interest on each line. Only the topic is needed:
#   databases | words: PostgreSQL, SQLite | page: Databases
#   Skye ferry | alert: "Skye ferry" cancelled OR aground
#   not: sport
`

// InterestList is interests.txt. An edit changes only the lines that it concerns.
type InterestList struct {
	Interests []Interest
	Problems  []string // one for each line that could not be read

	lines
}

// ParseInterests reads the text of interests.txt. Lines with the same topic make one interest.
func ParseInterests(text string) *InterestList {
	list := &InterestList{Interests: []Interest{}}
	for _, line := range splitLines(text) {
		list.appendLine(line)
	}
	return list
}

func (l *InterestList) appendLine(line string) {
	interest, err := parseInterest(withoutEnd(line))
	at := l.index(interest.Text)
	switch {
	case interest.Text == "": // also for a line that cannot be read
	case at >= 0:
		l.Interests[at] = l.Interests[at].updatedBy(interest)
	case len(l.Interests) >= MaxInterests:
		err = fmt.Errorf("the limit is %d interests", MaxInterests)
	default:
		l.Interests = append(l.Interests, interest)
	}
	l.lines = append(l.lines, line)
	if err != nil {
		l.Problems = append(l.Problems, fmt.Sprintf("interests.txt line %d is skipped: %v", len(l.lines), err))
	}
}

func (l *InterestList) index(text string) int {
	return slices.IndexFunc(l.Interests, func(interest Interest) bool { return strings.EqualFold(interest.Text, text) })
}

// Add appends an interest, or updates the one with the same topic. It returns the interest as it now stands.
func (l *InterestList) Add(interest Interest) (Interest, error) {
	at := l.index(interest.Text)
	if at >= 0 {
		old := l.Interests[at]
		updated, err := NewInterest(old.updatedBy(interest))
		if err == nil && updated.String() != old.String() {
			l.replace(old, updated.String())
		}
		return updated, err
	}
	if len(l.Interests) >= MaxInterests {
		return Interest{}, fmt.Errorf("the limit is %d interests; remove one first", MaxInterests)
	}
	if len(l.lines) == 0 {
		*l = *ParseInterests(interestsHeading)
	}
	l.appendLine(interest.String() + l.close())
	return interest, nil
}

// DropAlert takes the alert from the interest with this topic, if there is one.
func (l *InterestList) DropAlert(topic string) {
	at := l.index(topic)
	if at < 0 || l.Interests[at].Alert == "" {
		return
	}
	without := l.Interests[at]
	without.Alert = ""
	l.replace(without, without.String())
}

// Remove deletes the interest with this topic, in any case. It reports false when there is none.
func (l *InterestList) Remove(text string) (Interest, bool) {
	at := l.index(unquote(prose.Clean(text)))
	if at < 0 {
		// The topic may have been copied from the list, with its "not:" or its words.
		typed, _ := parseInterest(text)
		at = l.index(typed.Text)
	}
	if at < 0 {
		return Interest{}, false
	}
	removed := l.Interests[at]
	l.replace(removed, "")
	return removed, true
}

// replace puts newLine, if any, in the place of an interest's first line, and drops its other lines.
// The owner's comment at the end of the line stays.
func (l *InterestList) replace(old Interest, newLine string) {
	for i, whole := range l.lines {
		line := withoutEnd(whole)
		if found, _ := parseInterest(line); !strings.EqualFold(found.Text, old.Text) {
			continue
		}
		l.lines[i] = ""
		if newLine != "" {
			l.lines[i] = newLine + commentPattern().FindString(line) + whole[len(line):]
			newLine = ""
		}
	}
	*l = *ParseInterests(l.String())
}

// InterestsPath is where interests.txt is, or would be.
func (f Folder) InterestsPath() string { return f.Path(interestsFile.name) }

// Interests reads interests.txt. A missing file is an empty list.
func (f Folder) Interests() (*InterestList, error) { return interestsFile.read(f) }

// EditInterests applies edit to interests.txt under its lock.
func (f Folder) EditInterests(ctx context.Context, edit func(*InterestList) error) error {
	return interestsFile.edit(ctx, f, edit)
}

var interestsFile = listFile[*InterestList]{
	name:    "interests.txt",
	lock:    "interests.lock",
	maxSize: 2 << 20,
	parse:   func(text string) (*InterestList, error) { return ParseInterests(text), nil },
}
