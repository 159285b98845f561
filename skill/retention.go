package skill

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

const (
	// expiryBatch is how many items are deleted in one transaction, so that other runs never wait long.
	expiryBatch = 1000
	// expiryTime is the most that one run spends on retention. The next run goes on with it.
	expiryTime = 5 * time.Second
)

// expire applies retention, once for each value of today. An item that a page cites is kept,
// and one that waits to be printed is kept twice as long as the others.
func (p *Poller) expire(ctx context.Context, today time.Time) error {
	vaultIsAway, err := p.isVaultAway(ctx)
	if err != nil {
		return err
	}
	retention := time.Duration(p.core.Settings.Retention)
	cutoff := today.Add(-retention)
	finished, err := state.ExpiredMemo.Read(p.db)
	if err != nil {
		return err
	}
	if finished.Equal(cutoff) {
		return nil
	}
	stop := time.Now().Add(expiryTime)
	if end, limited := ctx.Deadline(); limited && end.Add(-closingTime/2).Before(stop) {
		stop = end.Add(-closingTime / 2)
	}
	err = p.db.Write(ctx, func(tx *state.Tx) error { return tx.ExpireQueue(cutoff.Add(-retention), p.core.Now()) })
	if err != nil {
		return err
	}

	var catalog *vault.Catalog
	for time.Now().Before(stop) {
		old, err := p.db.ItemsPastRetention(cutoff, expiryBatch)
		if err != nil {
			return err
		}
		if len(old) == 0 {
			return p.db.Write(ctx, func(tx *state.Tx) error { return tx.FinishExpiry(cutoff) })
		}
		if vaultIsAway {
			p.core.Warn.Printf("old items are kept until the vault, which may cite them, is back at %s; "+
				"if there is to be no vault, put any file in that folder", p.core.Settings.Vault)
			return nil
		}
		if catalog == nil {
			catalog, err = p.core.Vault().Catalog()
		}
		if err != nil {
			p.core.Warn.Printf("old items are kept, because the vault, which may cite them, cannot be read: %v", err)
			return nil
		}
		if err := p.deleteUncited(ctx, old, catalog); err != nil {
			return err
		}
	}
	return nil
}

// isVaultAway reports whether the vault's folder is missing or empty, as when its disk is not mounted, and
// yet there is a vault: an earlier poll saw one, or the owner has named a folder for it.
func (p *Poller) isVaultAway(ctx context.Context) (bool, error) {
	wasSeen, err := state.VaultSeenMemo.Read(p.db)
	if err != nil {
		return false, err
	}
	dir := p.core.Settings.Vault
	switch {
	case !hasVisibleFiles(dir):
		workspace := filepath.Dir(filepath.Dir(p.core.Dir))
		return wasSeen || dir != filepath.Join(workspace, "vault"), nil
	case wasSeen:
		return false, nil
	}
	return false, p.db.Write(ctx, func(tx *state.Tx) error { return state.VaultSeenMemo.Save(tx, true) })
}

func hasVisibleFiles(dir string) bool {
	const enough = 100 // names, of which some may be hidden
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(enough)
	return slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, ".") })
}

func (p *Poller) deleteUncited(ctx context.Context, items []*state.Item, catalog *vault.Catalog) error {
	var cited, uncited []*state.Item
	for _, item := range items {
		if len(catalog.Citing(CitedAs(item))) > 0 {
			cited = append(cited, item)
		} else {
			uncited = append(uncited, item)
		}
	}
	return p.db.Write(ctx, func(tx *state.Tx) error {
		if err := tx.KeepCited(cited); err != nil {
			return err
		}
		return tx.DeleteItems(uncited)
	})
}
