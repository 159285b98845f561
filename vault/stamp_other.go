//go:build !unix

package vault

import (
	"os"
	"path/filepath"
	"time"
)

// stampsIn returns the stamps of some files of one folder. It makes do with their modification times.
func stampsIn(folder string, names []string, now time.Time) []stamp {
	stamps := make([]stamp, len(names))
	for i, name := range names {
		info, err := os.Stat(filepath.Join(folder, name))
		if err == nil {
			stamps[i] = newStamp(info.Size(), info.ModTime(), info.ModTime(), now)
		}
	}
	return stamps
}
