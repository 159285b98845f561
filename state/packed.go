package state

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/rss-ingest/rss-ingest/internal/feed"
)

// A mark takes 39 bytes, which is a whole number of base64 groups.
const (
	markBytes  = 39
	packedMark = markBytes / 3 * 4
)

// PackMarks writes marks as a cursor holds them.
func PackMarks(marks []Mark) string {
	data, order := make([]byte, 0, len(marks)*markBytes+1), binary.LittleEndian
	for _, m := range marks {
		data = order.AppendUint64(order.AppendUint64(order.AppendUint64(data, m.Key), m.GUID), m.Link)
		data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, m.Title), m.Text), m.Date)
		data = append(data, byte(m.Unlisted), byte(m.Unlisted>>8), byte(m.Unlisted>>16))
	}
	return base64.StdEncoding.EncodeToString(data)
}

// UnpackMarks reverses PackMarks.
func UnpackMarks(packed string) []Mark {
	data, _ := base64.StdEncoding.DecodeString(packed) // what precedes any damage is still good
	marks, order := make([]Mark, len(data)/markBytes), binary.LittleEndian
	for i := range marks {
		b := data[i*markBytes:]
		marks[i] = Mark{
			Key: order.Uint64(b),
			Identity: feed.Identity{
				GUID: order.Uint64(b[8:]), Link: order.Uint64(b[16:]),
				Title: order.Uint32(b[24:]), Text: order.Uint32(b[28:]), Date: order.Uint32(b[32:]),
			},
			Unlisted: uint32(b[36]) | uint32(b[37])<<8 | uint32(b[38])<<16,
		}
	}
	return marks
}
