package vault

import (
	"encoding/binary"
	"path"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/parallel"
)

// stamp changes whenever a file does. It is a hash of the file's size and times.
type stamp uint64

// noStamp matches no file.
const noStamp stamp = 0

// newStamp returns noStamp for a file that changed only just now. File systems keep
// time in ticks, and another change within the same tick would not show.
func newStamp(size int64, modified, changed, now time.Time) stamp {
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if now.Sub(changed).Abs() <= tick {
		return noStamp
	}
	facts := make([]byte, 0, 3*wordSize)
	for _, fact := range []int64{size, modified.UnixNano(), changed.UnixNano()} {
		facts = binary.LittleEndian.AppendUint64(facts, uint64(fact))
	}
	return stamp(xxhash.Sum64(facts))
}

// stamps returns the stamp of each page. It asks about neighbours together, so that their folder is looked up once.
func (ix *index) stamps() []stamp {
	const mostTogether = 500
	type neighbours struct {
		folder string
		names  []string
	}
	var groups []neighbours
	for _, page := range ix.pages {
		folder, name := path.Split(page)
		last := len(groups) - 1
		if last < 0 || groups[last].folder != folder || len(groups[last].names) == mostTogether {
			groups = append(groups, neighbours{folder: folder})
			last++
		}
		groups[last].names = append(groups[last].names, name)
	}
	now := time.Now()
	return slices.Concat(parallel.Map(groups, func(group neighbours) []stamp {
		return stampsIn(ix.abs(group.folder), group.names, now)
	})...)
}
