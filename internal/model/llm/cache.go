package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

const cacheLifetime = 30 * 24 * time.Hour // since an entry was last used

// cache keeps one reply in each file, so that several processes need no lock.
// Its errors are ignored: the worst that follows is another call.
type cache struct {
	dir     string
	prepare sync.Once
}

func entryName(parts ...string) string {
	return fmt.Sprintf("%x.reply", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// isEntry knows our files by the hash that they are named after.
func isEntry(name string) bool {
	hash, err := hex.DecodeString(strings.TrimSuffix(name, filepath.Ext(name)))
	return err == nil && len(hash) == sha256.Size
}

// read returns "" for a miss.
func (c *cache) read(name string) string {
	if c.dir == "" {
		return ""
	}
	path := filepath.Join(c.dir, name)
	reply, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return string(reply)
}

func (c *cache) write(name, reply string) {
	if c.dir == "" {
		return
	}
	c.prepare.Do(func() {
		_ = os.MkdirAll(c.dir, 0o700)
		c.prune()
	})
	_ = files.Replace(filepath.Join(c.dir, name), []byte(reply), files.Private)
}

func (c *cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && isEntry(entry.Name()) && time.Since(info.ModTime()) > cacheLifetime {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
