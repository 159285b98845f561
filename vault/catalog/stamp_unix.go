//go:build unix

package catalog

import (
	"time"

	"golang.org/x/sys/unix"
)

// stampOf includes the time of the last change which, unlike the
// modification time, cannot be set back by a program that syncs or restores files.
func stampOf(file string, now time.Time) stamp {
	var stat unix.Stat_t
	if err := unix.Stat(file, &stat); err != nil {
		return noStamp
	}
	return newStamp(stat.Size, time.Unix(stat.Mtim.Unix()), time.Unix(stat.Ctim.Unix()), now)
}
