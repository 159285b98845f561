package recall

import (
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/state"
)

func TestHowCloseAnItemIsToASubject(t *testing.T) {
	ferries := &subject{queries: []text.Query{text.ParseQuery("ferry strike")}, followed: []int64{7}}
	for name, test := range map[string]struct {
		number         int64
		title, opening string
		want           int
	}{
		"the headline names it":        {1, "Ferry strike ends", "", inHeadline},
		"with the opening it does":     {1, "Ferry stops", "A strike began.", inOpening},
		"it comes up later":            {1, "Tides", strings.Repeat("Sea. ", 50) + "A ferry strike.", inPassing},
		"the page cites its story":     {7, "Boats lie idle", "", inOpening},
		"and its headline names it so": {7, "Ferry strike ends", "", inHeadline},
	} {
		item := &state.Item{}
		item.Number = test.number
		item.Title = test.title
		if got := ferries.closenessOf(item, test.opening); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
