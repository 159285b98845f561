package watch

import (
	"strings"
	"testing"
)

func TestALastingWarningIsGivenOnceUntilItHasStopped(t *testing.T) {
	given := ""
	warnings := &newWarnings{warn: func(warning string) { given += warning }, current: map[string]bool{}}
	for _, cycle := range []string{"a a b", "a", "a b", "", "a"} {
		for warning := range strings.FieldsSeq(cycle) {
			warnings.add(warning)
		}
		warnings.endCycle()
	}
	if given != "abba" {
		t.Error(given)
	}
}
