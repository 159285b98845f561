package record

import (
	"encoding/json"
	"testing"
)

func FuzzParseRecordings(f *testing.F) {
	f.Add("```json\n[{\"page\": \"P\", \"id\": \"a, b\", \"tags\": [1, \"x\"], \"now\": null}]\n```")
	f.Add(`{"notes": [{"page": "P", "note": "A"}]} {"page": "Q"}`)
	f.Fuzz(func(t *testing.T, text string) {
		recordings, err := ParseRecordings([]byte(text))
		if err != nil {
			return
		}
		if len(recordings) == 0 {
			return
		}
		clean, _ := json.Marshal(recordings)
		again, err := ParseRecordings(clean)
		if err != nil {
			t.Fatalf("%s does not read back: %v", clean, err)
		}
		if encoded, _ := json.Marshal(again); string(encoded) != string(clean) {
			t.Errorf("%s reads back as %s", clean, encoded)
		}
	})
}
