package render

import (
	"github.com/rss-ingest/rss-ingest/skill/save"
)

// Saved prints a saved page as a fetch would, and what becomes of it.
func (p Printer) Saved(saved save.Saved) error {
	draw := func() string {
		state := "; it waits in the queue until it is recorded or acknowledged"
		if len(saved.RecordedIn) > 0 {
			state = ""
		}
		return p.either(saved.Result+": "+saved.ID+state+"\n\n"+itemMarkdown(saved.ShownItem), saved)
	}
	for p.MaxBytes > 0 && len(draw()) > p.MaxBytes {
		if !shrink(&saved.ShownItem) {
			break
		}
	}
	return p.write(draw())
}
