package skill

import (
	"strings"
	"testing"
	"time"
)

func TestWhatAWindowStandsFor(t *testing.T) {
	now := time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)
	const open = "0001-01-01 00:00:00"
	for window, want := range map[TypedWindow]string{
		{}:                                       open + " to " + open,
		{Since: "ALL"}:                           open + " to " + open,
		{Since: "36h"}:                           "2027-03-09 00:00:00 to " + open,
		{Start: "2027-03-01", End: "2027-03-01"}: "2027-03-01 00:00:00 to 2027-03-01 23:59:59",
		{End: "2027-03-01T08:00:00+02:00"}:       open + " to 2027-03-01 06:00:00",
		{Since: "0d"}:                            "is not",
		{Since: "7d", Start: "2027-03-01"}:       "cannot both be given",
		{Start: "1 March"}:                       "is not a date",
		{Start: "2027-03-02", End: "2027-03-01"}: "ends before it starts",
	} {
		times, err := window.At(now)
		got := times.Start.UTC().Format(time.DateTime) + " to " + times.End.UTC().Format(time.DateTime)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", window, got, want)
		}
	}
}
