//go:build linux || darwin

package vault

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives a new file the extended attributes of the one that it replaces, such as
// Finder's tags. A file system may have none, or refuse some, and the page is written either way.
func copyAttributes(f *os.File, from string) {
	names := readAttribute(func(buffer []byte) (int, error) { return unix.Listxattr(from, buffer) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value := readAttribute(func(buffer []byte) (int, error) { return unix.Getxattr(from, name, buffer) })
		_ = unix.Fsetxattr(int(f.Fd()), name, value, 0)
	}
}

// readAttribute asks for the size first, as these calls do when they are given no buffer.
func readAttribute(read func(buffer []byte) (int, error)) []byte {
	size, _ := read(nil)
	if size <= 0 {
		return nil
	}
	buffer := make([]byte, size)
	size, _ = read(buffer)
	return buffer[:max(size, 0)]
}
