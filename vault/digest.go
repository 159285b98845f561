package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// WriteDigest files a page under agent/digests/ and returns its path in the vault. It replaces only a
// digest that is still as it wrote it, and otherwise numbers the name. It is no change that Undo takes back.
func (v Vault) WriteDigest(ctx context.Context, name, markdown string) (string, error) {
	safe, err := catalog.FileStem(catalog.TrimExtension(name))
	if err != nil {
		return "", err
	}
	var filed string
	_, err = v.change(ctx, Run{}, false, func(op *operation) error {
		digests := op.ix.Folders.Digests()
		folder, err := op.ix.Follow(digests)
		if err != nil {
			return err
		}
		if !strings.EqualFold(folder, digests) {
			return fmt.Errorf("%s is behind a symlink; make it a folder", digests)
		}
		e := op.placeDigest(folder+"/"+safe, markdown)
		filed = e.path
		if e.Text() != markdown {
			e.Page = page.Read(markdown)
			e.log(page.Part{Key: history.DigestKey, Text: page.Checksum(markdown)}, origin{})
		}
		return nil
	})
	return filed, err
}

// WriteIndex keeps a generated overview as agent/digests/Index.md, by the rules of WriteDigest.
func (v Vault) WriteIndex(ctx context.Context, markdown string) (string, error) {
	return v.WriteDigest(ctx, "Index", markdown)
}

func (op *operation) placeDigest(name, markdown string) *editor {
	e := op.editor(name + ".md")
	for n := 2; ; n++ {
		isOurs := func(w *history.Write) bool { return w.Text == e.before.checksum() }
		if !e.before.exists || e.before.text == markdown || slices.ContainsFunc(e.writesOf(history.DigestKey), isOurs) {
			return e
		}
		e = op.editor(fmt.Sprintf("%s (%d).md", name, n))
	}
}
