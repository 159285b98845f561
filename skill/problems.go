package skill

import (
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// Problem is what went wrong with one feed.
type Problem struct {
	Feed   string `json:"feed"`
	FeedID string `json:"feed_id"`
	Error  string `json:"error"`
}

func (r *round) reachedAny() bool {
	return slices.ContainsFunc(r.targets, func(t *target) bool { return t.err == nil })
}

// report warns of the round's problems and returns them. Many are summed up by cause.
func (s *Skill) report(r *round) []Problem {
	problems := []Problem{}
	for _, t := range r.targets {
		switch {
		case t.err != nil:
			problems = append(problems, Problem{t.name(), t.ID, link.Scrub(t.err.Error())})
		case t.cut:
			problems = append(problems, Problem{t.name(), t.ID, "the feed is cut off (truncated); its whole items were read"})
		}
	}
	var causes, warnings []string
	feeds := map[string][]string{}
	for _, problem := range problems {
		if len(problems) <= maxWarnings {
			s.warnf("%s: %s", prose.Escape(problem.Feed), problem.Error)
		} else if feeds[problem.Error] = append(feeds[problem.Error], prose.Escape(problem.Feed)); len(feeds[problem.Error]) == 1 {
			causes = append(causes, problem.Error)
		}
	}
	slices.SortStableFunc(causes, func(a, b string) int { return len(feeds[b]) - len(feeds[a]) })
	for _, cause := range causes {
		warnings = append(warnings, fmt.Sprintf("%s: %s: %s", prose.Count(len(feeds[cause]), "feed"), cause, prose.Some(feeds[cause], 3)))
	}
	s.warnOfSome(warnings, "more cause")
	return problems
}
