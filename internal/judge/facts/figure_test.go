package facts

import (
	"fmt"
	"strings"
	"testing"
)

func TestFiguresAreReadHoweverTheyAreWritten(t *testing.T) {
	for plain, want := range map[string]string{
		"1,200 and 1 200 000 and 1'200":      "[1200] [1.2e+06] [1200]",
		".5% of $.25, then none.7 are left":  "[0.5]% [0.25]$ [7]",
		"1.200":                              "[1.2 1200]",
		"$5M, 5ms and 2,5 Milliarden Euro":   "[5e+06]$ [5]ms [2.5e+09]€",
		"twenty-five kg, or 40 per cent":     "[25]kg [40]%",
		"two hundred and ten thousand":       "[210000]",
		"two hundred and three hundred":      "[200] [300]",
		"half a million, one and a half":     "[500000] [1.5]",
		"a dozen in the third year":          "[12] [3]",
		"三千万、1億5000万、二〇二七、十五":                "[3e+07] [1.5e+08] [2027] [15]",
		"1.1.1k mends CVE-2027-1234 in 2018": "[] []cve-2027-1234 [2018]",
		"Part 2 - Year in review":            "[2]",
		"$5 million two years ago":           "[5e+06]$ [2]year",
		"millions of them":                   "",
	} {
		var got []string
		for _, figure := range Figures(plain) {
			got = append(got, fmt.Sprint(figure.Values)+figure.Unit+figure.Advisory)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s, want %s", plain, got, want)
		}
	}
}

func FuzzEachFigureBearsItselfOut(f *testing.F) {
	f.Add("1,2,3 on 18.06.2024 at 3 pm: ٣, half a million, 三万, v1.2.3 and GHSA-abcd-efgh-ijkl")
	f.Fuzz(func(t *testing.T, plain string) {
		for _, figure := range Figures(plain) {
			if !figure.IsBorneOutBy(figure) {
				t.Errorf("%q in %q", figure.Written, plain)
			}
		}
	})
}
