package skill

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
	retention := time.Duration(p.core.Settings.Retention)
	cutoff := today.Add(-retention)
	finished, err := state.ExpiredMemo.Read(p.db)
	if err != nil {
		return err
	}
	if finished.Equal(cutoff) {
		return nil
	}
	err = p.db.Write(ctx, func(tx *state.Tx) error { return tx.ExpireQueue(cutoff.Add(-retention), p.core.Now()) })
	if err != nil {
		return err
	}

	share, cancel := ShareOfTime(ctx, 0.5)
	defer cancel()
	readCatalog := sync.OnceValues(p.catalogForRetention)
	for began := time.Now(); share.Err() == nil && time.Since(began) < expiryTime; {
		old, err := p.db.Items.PastRetention(cutoff, expiryBatch)
		if err != nil {
			return err
		}
		if len(old) == 0 {
			return p.db.Write(ctx, func(tx *state.Tx) error { return tx.FinishExpiry(cutoff) })
		}
		catalog, err := readCatalog()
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

// noteVault remembers that there is a vault, once its folder has a file.
func (p *Poller) noteVault(ctx context.Context) error {
	wasSeen, err := state.VaultSeenMemo.Read(p.db)
	if err != nil {
		return err
	}
	if wasSeen || !hasVisibleFiles(p.core.Settings.Vault) {
		return nil
	}
	return p.db.Write(ctx, func(tx *state.Tx) error { return state.VaultSeenMemo.Save(tx, true) })
}

// catalogForRetention fails if the vault's folder is missing or empty, as when its disk is not mounted,
// and yet there is a vault: an earlier poll saw one, or the owner has named a folder for it.
func (p *Poller) catalogForRetention() (*vault.Catalog, error) {
	wasSeen, err := state.VaultSeenMemo.Read(p.db)
	if err != nil {
		return nil, err
	}
	dir := p.core.Settings.Vault
	isNamed := dir != filepath.Join(p.core.Dir, "..", "..", "vault")
	if (wasSeen || isNamed) && !hasVisibleFiles(dir) {
		return nil, fmt.Errorf("%s is missing or empty; if there is to be no vault, put any file in that folder", dir)
	}
	return p.core.Vault().Catalog()
}

func hasVisibleFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") })
}

func (p *Poller) deleteUncited(ctx context.Context, items []*state.Item, catalog *vault.Catalog) error {
	var cited, uncited []*state.Item
	for _, item := range items {
		if catalog.Lists(CitedAs(item)) {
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
