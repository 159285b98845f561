package dictionary

import "testing"

func TestWordsAndNames(t *testing.T) {
	tests := []struct {
		word                      string
		isWord, isName, mayBeWord bool
	}{
		{"harbor", true, false, true},
		{"Munich", false, true, false},
		{"Price", true, true, true},
		{"Preprint", false, false, true},
		{"Bugfix", false, false, true},
		{"Zqxvk", false, false, false},
	}
	for _, test := range tests {
		if got := HasWord(test.word); got != test.isWord {
			t.Errorf("HasWord(%q) = %v", test.word, got)
		}
		if got := HasName(test.word); got != test.isName {
			t.Errorf("HasName(%q) = %v", test.word, got)
		}
		if got := MayBeWord(test.word); got != test.mayBeWord {
			t.Errorf("MayBeWord(%q) = %v", test.word, got)
		}
	}
}
