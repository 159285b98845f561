package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// Day is the length of the unit "d".
const Day = 24 * time.Hour

// Duration is a length of time written as 90m, 36h, 7d or 2w.
type Duration time.Duration

// UnmarshalText refuses a bare number, whose unit would be a guess, and "M", which may mean months or minutes.
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.ReplaceAll(string(text), " ", "")
	value, err := str2duration.ParseDuration(strings.ToLower(written))
	isClear := err == nil && value >= 0 && !strings.HasSuffix(written, "M")
	if !isClear {
		return fmt.Errorf("%q is not a duration such as 30s, 90m, 36h, 7d or 2w", text)
	}
	*d = Duration(value)
	return nil
}

// Seconds is a Duration for network waits, where a bare number can only mean seconds.
type Seconds time.Duration

// UnmarshalText reads "15" as "15s".
func (s *Seconds) UnmarshalText(text []byte) error {
	if _, err := strconv.ParseFloat(string(text), 64); err == nil {
		text = []byte(string(text) + "s")
	}
	return (*Duration)(s).UnmarshalText(text)
}

// Size is a number of bytes, written bare or as 512KiB or 64MiB.
type Size int64

// UnmarshalText reads KB and MB as KiB and MiB.
func (s *Size) UnmarshalText(text []byte) error {
	lower := strings.ToLower(string(text))
	number := strings.TrimRight(lower, " kmgib")
	prefix := strings.TrimRight(strings.TrimSpace(lower[len(number):]), "ib")
	units := map[string]uint64{"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
	count, err := strconv.ParseUint(number, 10, 32)
	isSize := err == nil && units[prefix] > 0
	if !isSize {
		return fmt.Errorf("%q is not a size such as 64MiB", text)
	}
	*s = Size(count * units[prefix])
	return nil
}
