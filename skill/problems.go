package skill

import (
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
)

// Problem is what went wrong with one feed.
type Problem struct {
	Feed   string `json:"feed"`
	FeedID string `json:"feed_id"`
	Error  string `json:"error"`
}

// ReachedNone reports whether feeds were to be polled, and none of them was read.
func ReachedNone(outcomes []*poll.Outcome) bool {
	reached := slices.ContainsFunc(outcomes, func(outcome *poll.Outcome) bool { return outcome.Err == nil })
	return len(outcomes) > 0 && !reached
}

// ReportProblems warns of the problems of a round, and returns them.
func ReportProblems(outcomes []*poll.Outcome, warn Warner) []Problem {
	problems := []Problem{}
	for _, outcome := range outcomes {
		source := *outcome.FeedSource
		var causes []string
		if outcome.Err != nil {
			causes = append(causes, outcome.Cause())
		}
		if read := outcome.Read; read != nil {
			source.Cursor.Title = read.Title
			causes = append(causes, read.Warnings...)
			if read.Cut {
				causes = append(causes, "the feed is cut off (truncated); its whole items were read")
			}
		}
		for _, cause := range causes {
			problems = append(problems, Problem{Feed: source.Heading(), FeedID: source.ID, Error: cause})
		}
	}

	if len(problems) > maxWarnings {
		warn.Some(sumUpByCause(problems), "more cause")
		return problems
	}
	for _, problem := range problems {
		warn.Printf("%s: %s", prose.Escape(problem.Feed), problem.Error)
	}
	return problems
}

// sumUpByCause returns a line for each cause, the commonest first.
func sumUpByCause(problems []Problem) []string {
	var causes []string
	feeds := map[string][]string{}
	for _, problem := range problems {
		if feeds[problem.Error] == nil {
			causes = append(causes, problem.Error)
		}
		feeds[problem.Error] = append(feeds[problem.Error], prose.Escape(problem.Feed))
	}
	slices.SortStableFunc(causes, func(a, b string) int { return len(feeds[b]) - len(feeds[a]) })

	lines := make([]string, len(causes))
	for i, cause := range causes {
		lines[i] = fmt.Sprintf("%s: %s: %s", prose.Count(len(feeds[cause]), "feed"), cause, prose.Some(feeds[cause], 3))
	}
	return lines
}
