package config

import (
	"testing"
	"time"
)

// In these tables, 0 stands for a refusal.

func TestDurationsAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "7D": 7 * Day, "2 w": 14 * Day, "1h30m": 90 * time.Minute,
		"7": 0, "3M": 0, "-1h": 0, "soon": 0,
	} {
		var got Duration
		if err := got.UnmarshalText([]byte(written)); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v", written, time.Duration(got), err)
		}
	}
}

func TestSizesAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]Size{
		"100": 100, "512KiB": 512 << 10, "64 MB": 64 << 20, "1g": 1 << 30,
		"1.5MB": 0, "-1": 0, "MB": 0, "2TB": 0,
	} {
		var got Size
		if err := got.UnmarshalText([]byte(written)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", written, got, err)
		}
	}
}
