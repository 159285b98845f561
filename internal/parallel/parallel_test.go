package parallel

import (
	"slices"
	"strconv"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	for _, count := range []int{0, 1, maxWorkers + 1, 1000} {
		var inputs []int
		var want []string
		for i := range count {
			inputs = append(inputs, i)
			want = append(want, strconv.Itoa(i))
		}
		if got := Map(inputs, strconv.Itoa); !slices.Equal(got, want) {
			t.Errorf("%d inputs: got %v", count, got)
		}
	}
}
