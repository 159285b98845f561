package main

import (
	"slices"
	"strings"
	"testing"
)

func TestHelpPutsTheEverydayFlagsFirst(t *testing.T) {
	t.Parallel()
	help := newWorkspace(t).ok("fetch", "--help")
	var places []int
	for _, flag := range []string{"  --keep", "  --feed", "  --since", "  --timeout", "  --workspace"} {
		places = append(places, strings.Index(help, flag))
	}
	if places[0] < 0 || !slices.IsSorted(places) {
		t.Errorf("the flags stand at %v in:\n%s", places, help)
	}
}
