//go:build unix

package vault

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// descriptor is an open file without the poller and finalizer of os.File, which
// a scan would pay for on each of thousands of small pages.
type descriptor int

func openPage(file string) (descriptor, error) {
	for {
		fd, err := syscall.Open(file, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if !errors.Is(err, syscall.EINTR) {
			return descriptor(fd), err
		}
	}
}

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := syscall.Read(int(d), buffer)
	switch {
	case errors.Is(err, syscall.EINTR):
		return d.Read(buffer)
	case n == 0 && err == nil:
		return 0, io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

// copyOwner keeps a page editable by its owner when we run as root, as in a container.
// Other users may not give a file away, and keep it.
func copyOwner(f *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
}
