//go:build unix

package vault

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps a page editable by its owner when we run as root, as in a container.
// Other users may not give a file away, and keep it.
func copyOwner(f *os.File, from fs.FileInfo) {
	stat, ok := from.Sys().(*syscall.Stat_t)
	if !ok {
		return
	}
	if err := f.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
}
