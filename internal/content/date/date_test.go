package date

import (
	"strings"
	"testing"
	"time"
)

func TestDatesInOtherLanguages(t *testing.T) {
	for written, want := range map[string]string{
		"Mardi, 24 Février, 2026 - 15:42":     "2026-02-24 15:42",
		"mar, 24 fevr. 2026 15:42:00 +0100":   "2026-02-24 14:42",
		"mardi 1er décembre 2026 à 9h05":      "2026-12-01 09:05",
		"Di, 03 Mär 2026 15:42:00 MEZ":        "2026-03-03 14:42",
		"Dienstag, 24. Februar 2026 um 15:42": "2026-02-24 15:42",
		"mar, 24 de febrero de 2026 3:42 pm":  "2026-02-24 15:42",
		"Ter, 24 Fev 2026 15:42:00 -0300":     "2026-02-24 18:42",
		"Вт, 24 февраля 2026 г., 15:42":       "2026-02-24 15:42",
		"24 de mar. de 2026":                  "2026-03-24 00:00",
		"mar, 24 nonsense 2026":               "0001-01-01 00:00",
		"24 lutego 2026":                      "2026-02-24 00:00",
		"24 Şubat 2026 Salı 15:42":            "2026-02-24 15:42",
		"3 Mart 2026 Salı":                    "2026-03-03 00:00",
		"7 Şubat 2026 Cumartesi":              "2026-02-07 00:00",
		"2026. február 24. 15:42":             "2026-02-24 15:42",
		"2026年2月24日 15:42":                    "2026-02-24 15:42",
		"2026년 2월 24일":                        "2026-02-24 00:00",
		"24 tháng 2, 2026":                    "2026-02-24 00:00",
		"24.2.2026 um 15:42":                  "2026-02-24 15:42",
		"3.4.2026":                            "2026-04-03 00:00",
		"3. 4. 2026 9:05":                     "2026-04-03 09:05",
		"03.04.2026":                          "2026-04-03 00:00",
		"Fr, 03.04.2026 15:42:07 +0200":       "2026-04-03 13:42",
		"03.04.2026 15:42 MESZ":               "2026-04-03 13:42",
		"03.04.2026 - 15:42":                  "2026-04-03 15:42",
		"12.29.2026":                          "2026-12-29 00:00",
		"Di, 03 Mär 26 15:42:07 +0100":        "2026-03-03 14:42",
		"1.2.3":                               "0001-01-01 00:00",
		"24 nonsense 2026":                    "0001-01-01 00:00",
	} {
		if got := Parse(written).Format("2006-01-02 15:04"); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"Posted on Sept. 3rd, 2026 by Ada": "2026-09-03",
		"Thu 15 October 2020":              "2020-10-15",
		"2026年3月4日":                        "2026-03-04",
		"2026. 3. 4.":                      "2026-03-04",
		"4.3.2026":                         "2026-03-04",
		"13/03/2026":                       "2026-03-13",
		"03/04/2026":                       "", // March or April
		"03/03/2026":                       "2026-03-03",
		"03/13/2026":                       "2026-03-13",
		"2026 Mar 4":                       "2026-03-04",
		"Mar 30":                           "",
		"2026-02-30":                       "",
		"Top 10 games 2026":                "",
	} {
		got := ""
		if date := Find(text); !date.IsZero() {
			got = date.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestTheOrderThatFitsAllDates(t *testing.T) {
	for dates, want := range map[string]Order{
		"":                           {},
		"12.28.26 12.21.26 12.09.26": monthFirst,
		"28.12.26 21.12.26 09.12.26": dayFirst,
		"26-12-28 26-12-21 26-12-09": yearFirst,
		"13/04/2026 03/04/2026":      dayFirst,
		"05.04.26 03.04.26 02.03.26": dayFirst,
		"05/04/26 03/04/26 02/03/26": {},
		"99/99/99":                   {},
	} {
		if got := OrderOf(strings.Fields(dates)); got != want {
			t.Errorf("%s: got %+v, want %+v", dates, got, want)
		}
	}
}
