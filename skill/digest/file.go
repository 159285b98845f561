package digest

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// calendar knows which day's digest a moment belongs to, and where its file is.
type calendar struct {
	now    func() time.Time
	zone   *time.Location
	folder string
}

func newCalendar(w *skill.Workspace) calendar {
	return calendar{now: w.Now, zone: w.Settings.Location(), folder: w.Store.Path("digests")}
}

func (c calendar) dayOf(moment time.Time) string { return moment.In(c.zone).Format(time.DateOnly) }

func (c calendar) today() string { return c.dayOf(c.now()) }

func (c calendar) pathOf(day *state.DigestDay) string { return filepath.Join(c.folder, day.Day+".md") }

// checkOut refuses a file that a digest may not become.
func (r Request) checkOut() error {
	if r.Out == "" {
		return nil
	}
	extension := ".md"
	if r.HTML {
		extension = ".html"
	}
	path, err := filepath.Abs(r.Out)
	if err == nil {
		err = document.CheckDestination(path, extension)
	}
	if err != nil {
		return skill.BadOptionf("out", "%q: %w", r.Out, err)
	}
	return nil
}

// handOut cuts a digest to as many stories as were asked for, and writes the file that the request names, if any.
func (e *editor) handOut(briefing *document.Digest, request Request) error {
	briefing.Stories = briefing.Stories[:min(len(briefing.Stories), e.settings.Digest.MaxItems)]
	if request.Out == "" {
		return nil
	}
	// A model can take minutes, and the file may have appeared since the first check.
	if err := request.checkOut(); err != nil {
		return err
	}
	if request.HTML {
		return writeDigest(briefing, request.Out, briefing.HTML(e.settings.Digest.Lang))
	}
	return writeDigest(briefing, request.Out, briefing.Markdown(e.settings.Digest.Lang))
}

func writeDigest(briefing *document.Digest, path, text string) error {
	// The path is cleaned as it was for the check, so that "link/../x" means the same file to both.
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		return err
	}
	briefing.File = path
	return files.Replace(path, []byte(text), files.Private)
}

// fileInVault keeps a copy under agent/digests/, if the owner wants one. A failure must not cost the digest itself.
func (e *editor) fileInVault(ctx context.Context, briefing *document.Digest) {
	e.keepIndex(ctx)
	isEmpty := briefing.Items == 0 && briefing.PageCount == 0
	if !e.settings.Digest.Vault || isEmpty {
		return
	}
	// A bare date would take the links that are meant for the owner's daily note.
	name := "Digest " + briefing.Day
	if briefing.Since != "" {
		name = "Review " + briefing.Since + " to " + briefing.Day
	}
	_, err := e.vault.WriteDigest(context.WithoutCancel(ctx), name, briefing.VaultPage(e.settings.Digest.Lang))
	if err != nil {
		e.warn.Printf("the digest is not filed in the vault: %v", err)
	}
}
