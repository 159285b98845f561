package format1

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// Position is a moment in the life of the archive: the length of each day's file of lines.
type Position map[string]int64

// OldDigest is one day's digest. It took the queued items whose lines end after From and by To.
type OldDigest struct {
	Day       string    `json:"day"`
	From      Position  `json:"from"`
	To        Position  `json:"to"`
	NotBefore time.Time `json:"not_before"`
	Shown     []string  `json:"shown"`
	Told      []string  `json:"told"`
	File      string    `json:"file"`
	Due       bool      `json:"due"`
	Delivered []string  `json:"delivered"`
	Done      bool      `json:"done"`
}

// ErrCorruptDigests is the cause for a digests.json that cannot be understood.
var ErrCorruptDigests = errors.New(DigestsFile + " is corrupt")

// ReadDigests returns the digests that the digests.json in dir lists, oldest first.
func ReadDigests(dir string) ([]OldDigest, error) {
	data, err := files.ReadIfExists(filepath.Join(dir, DigestsFile))
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, nil
	}
	var log struct {
		Days []OldDigest `json:"days"`
	}
	if json.Unmarshal(data, &log) != nil {
		return nil, ErrCorruptDigests
	}
	for _, digest := range log.Days {
		if digest.Day == "" {
			return nil, ErrCorruptDigests
		}
	}
	return log.Days, nil
}
