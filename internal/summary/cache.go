package summary

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	entrySuffix   = ".summary"
	cacheLifetime = 30 * 24 * time.Hour // since an entry was last used
)

// cache keeps one reply per file, so that several processes need no lock. Its
// errors are ignored: the worst that follows is another call.
type cache struct {
	dir     string
	prepare sync.Once
}

func entryName(parts ...string) string {
	return fmt.Sprintf("%x%s", sha256.Sum256(fmt.Appendf(nil, "%q", parts)), entrySuffix)
}

// read returns "" for a miss.
func (c *cache) read(name string) string {
	if c.dir == "" {
		return ""
	}
	path := filepath.Join(c.dir, name)
	text, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return prose.Clean(string(text))
}

func (c *cache) write(name, text string) {
	if c.dir == "" {
		return
	}
	c.prepare.Do(func() {
		_ = os.MkdirAll(c.dir, 0o700)
		c.prune()
	})
	_ = atomic.WriteFile(filepath.Join(c.dir, name), strings.NewReader(text))
}

func (c *cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasSuffix(entry.Name(), entrySuffix) && time.Since(info.ModTime()) > cacheLifetime {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
