package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// digestPiece is a whole filed digest. The log keeps only its checksum.
const digestPiece = "digest"

// WriteDigest files a page under agent/digests/ and returns its path in the vault. It replaces only a
// digest that is still as it wrote it, and otherwise numbers the name. It is no change that Undo takes back.
func (v Vault) WriteDigest(ctx context.Context, name, markdown string) (string, error) {
	safe, err := fileStem(trimExtension(name))
	if err != nil {
		return "", err
	}
	report, err := v.update(ctx, Run{}, false, func(p *plan) error {
		folder, err := p.ix.follow(v.digestFolder())
		if err != nil {
			return err
		}
		if !strings.EqualFold(folder, v.digestFolder()) {
			return fmt.Errorf("%s is behind a symlink; make it a folder", v.digestFolder())
		}
		page, err := p.placeDigest(folder+"/"+safe, markdown)
		if err != nil {
			return err
		}
		d, err := p.open(page)
		if err != nil {
			return err
		}
		d.parts = parts{text: markdown}
		d.logPut(history.Piece{Key: digestPiece, Text: checksum(markdown)}, origin{}, true)
		return nil
	})
	if err != nil {
		return "", err
	}
	return report.Pages[0].Path, nil
}

func (p *plan) placeDigest(name, markdown string) (string, error) {
	page := name + ".md"
	for n := 2; ; n++ {
		found, err := p.ix.snapshot(page)
		if err != nil {
			return "", fmt.Errorf("%s: %w", page, cause(err))
		}
		written, err := p.log.StepsOn(page, []string{digestPiece}, nil)
		isOurs := slices.ContainsFunc(written, func(step history.Step) bool { return step.Text == found.checksum() })
		if err != nil || found.info == nil || found.text == markdown || isOurs {
			return page, err
		}
		page = fmt.Sprintf("%s (%d).md", name, n)
	}
}

// WriteIndex keeps a generated overview as agent/digests/Index.md, by the rules of WriteDigest.
func (v Vault) WriteIndex(ctx context.Context, markdown string) (string, error) {
	return v.WriteDigest(ctx, "Index", markdown)
}
