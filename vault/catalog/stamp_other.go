//go:build !unix

package catalog

import (
	"os"
	"time"
)

// stampOf makes do with the modification time.
func stampOf(file string, now time.Time) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return noStamp
	}
	return newStamp(info.Size(), info.ModTime(), info.ModTime(), now)
}
