package catalog

import "time"

// stamp changes whenever a file does.
type stamp struct{ Size, Modified, Changed int64 }

// noStamp matches no file.
var noStamp stamp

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
	return stamp{size, modified.UnixNano(), changed.UnixNano()}
}
