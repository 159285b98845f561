package notetaker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// How much of a story's fullest report is shown, in bytes. All other parts of a page grow and shrink with it.
const (
	longestReport  = 8000
	shortestReport = 400
)

// maxPlainReports is how many reports of a story are shown, besides those that disagree or are required.
const maxPlainReports = 3

// Page is a page as it stands, and the stories that were picked for it. Its texts are plain.
type Page struct {
	Name    string
	IsNew   bool
	Summary string
	Now     string
	NowDate string
	Notes   []EarlierNote // those that still stand, in the order in which they deserve room
	Stories []PickedStory // the oldest first
}

// EarlierNote is a note that a page has. One that the owner wrote may have no ID.
type EarlierNote struct {
	ID, Date, Text string
}

// PickedStory is the reports of one event.
type PickedStory struct {
	Reports []Report // the first leads
	Was     string   // what the first said before it was changed, if that is the news
}

// Report is one item of a story.
type Report struct {
	ID        string
	Date      string
	Evidence  []verify.CitedText // all that a note is checked against, of which the model gets a part
	Outlet    string
	Title     string
	Body      string
	Disagrees bool // with the rest of the story
	Required  bool // the page must cite it, whatever the model thinks
}

// Headline returns an item's title, or else its opening words.
func Headline(title, body string) string {
	const longestOpening = 200
	return cmp.Or(title, prose.Truncate(prose.Clean(body), longestOpening))
}

// shown returns the reports that the model reads: the fullest, then those that need a place, and then
// the newest, which may have the outcome, and the first.
func (s PickedStory) shown() []Report {
	fullest, newest := s.Reports[0], s.Reports[0]
	var needed []Report
	for _, report := range s.Reports {
		if !report.Disagrees && len(report.Body) > len(fullest.Body) {
			fullest = report
		}
		if report.Date > newest.Date {
			newest = report
		}
		if report.Disagrees || report.Required {
			needed = append(needed, report)
		}
	}
	others := withoutRepeats(slices.Concat([]Report{fullest, newest}, s.Reports[:min(len(s.Reports), maxPlainReports)]))
	others = others[:min(len(others), maxPlainReports)]
	return withoutRepeats(slices.Concat(others[:1], needed, others[1:]))
}

func withoutRepeats(reports []Report) []Report {
	return sets.DistinctBy(reports, func(report Report) string { return report.ID })
}

// isNamedBy reports whether one of the story's reports has one of these ids.
func (s PickedStory) isNamedBy(ids []string) bool {
	return slices.ContainsFunc(s.Reports, func(report Report) bool { return slices.Contains(ids, report.ID) })
}

// isCalled reports whether a name that the model wrote is the page's.
func (p Page) isCalled(written string) bool {
	return text.Fold(pageName(written)) == text.Fold(pageName(p.Name))
}

// fitted returns the longest text that write makes within room, or else its shortest.
func fitted(room int, write func(reportBytes int) string) string {
	for size := longestReport; ; size = size * 7 / 8 {
		data := write(size)
		if len(data) <= room || size <= shortestReport {
			return data
		}
	}
}

// asData writes the page, with remarks of ours before its stories.
func (p Page) asData(remarks string, reportBytes int) string {
	data := "<page>\nName: " + asData(p.Name, maxPageNameBytes) + "\n" + p.brief(reportBytes/3) + remarks
	for _, story := range p.Stories {
		data += story.asData(reportBytes)
	}
	return data + "</page>\n"
}

// brief writes how the page stands, with about size bytes of notes.
func (p Page) brief(size int) string {
	if p.IsNew {
		return "This page is new.\n"
	}
	data := ""
	if p.Summary != "" && p.Summary != p.Now {
		data += "Summary: " + asData(p.Summary, size/4) + "\n"
	}
	if p.Now != "" {
		data += fmt.Sprintf("Now, as of %s: %s\n", cmp.Or(p.NowDate, "an unknown date"), asData(p.Now, size))
	}
	notes := ""
	for _, note := range p.Notes {
		if len(notes) >= size {
			break
		}
		notes += fmt.Sprintf("Note %s of %s: %s\n", note.ID, note.Date, asData(note.Text, max(size/3, 200)))
	}
	return data + notes
}

func (s PickedStory) asData(reportBytes int) string {
	data := "<story>\n"
	if s.Was != "" {
		data += "The report has been changed. It used to say: " + asData(s.Was, reportBytes/3) + "\n"
	}
	for i, report := range s.shown() {
		remark, size := "", reportBytes/10
		if report.Required {
			remark, size = "The owner wants a note on this report.\n", reportBytes/2
		}
		if report.Disagrees {
			remark, size = "This report seems to disagree with the others.\n", reportBytes/2
		}
		body := asData(report.Body, size)
		if i == 0 {
			body = abridged(report.Body, reportBytes)
		}
		data += fmt.Sprintf("%s<report id=%q>\n%s (%s, %s)\n%s\n</report>\n", remark, report.ID,
			asData(report.Title, 2*maxHeadlineBytes), asData(report.Outlet, maxLabelBytes), report.Date, body)
	}
	return data + "</story>\n"
}
