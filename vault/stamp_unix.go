//go:build unix

package vault

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// stampsIn returns the stamps of some files of one folder. They include the time of the last change
// which, unlike the modification time, cannot be set back by a program that syncs or restores files.
func stampsIn(folder string, names []string, now time.Time) []stamp {
	stamps := make([]stamp, len(names))
	dir, err := os.Open(folder)
	if err != nil {
		return stamps
	}
	defer func() { _ = dir.Close() }()
	descriptor := int(dir.Fd())
	for i, name := range names {
		var stat unix.Stat_t
		err := unix.Fstatat(descriptor, name, &stat, 0)
		if err == nil {
			stamps[i] = newStamp(stat.Size, time.Unix(stat.Mtim.Unix()), time.Unix(stat.Ctim.Unix()), now)
		}
	}
	return stamps
}
