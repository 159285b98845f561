package lists

import (
	"slices"
	"strings"
	"testing"
)

// FuzzFeedList checks that in any file, an edit changes that feed and no other.
func FuzzFeedList(f *testing.F) {
	f.Add("# c\r\nA | b|https://a.example/x|y\n#disabled feed://b.example\n# folder: x / y\njunk", "#1 | fan",
		"https://new.example/?a=|http://b")
	f.Add("", "https://name.example/?q", "https://new.example/")
	f.Fuzz(func(t *testing.T, text, name, address string) {
		list := ParseFeedList(text)
		if list.String() != text {
			t.Fatalf("read as %q", list.String())
		}
		before := slices.Clone(list.Feeds)
		entry, err := NewSubscription(name, address)
		if err != nil {
			return
		}
		if !list.Add(entry) {
			return
		}
		for _, disabled := range []bool{true, false} {
			added, _ := list.Find(entry.ID)
			list.SetDisabled(added, disabled)
			added, _ = ParseFeedList(list.String()).Find(entry.ID)
			if added.URL != entry.URL || added.Name != strings.ReplaceAll(entry.Name, "¦", "|") || added.Disabled != disabled ||
				len(added.Folder) > 0 {
				t.Fatalf("%+v came back as %+v from %q", entry, added, list.String())
			}
		}
		added, _ := list.Find(entry.ID)
		list.Remove(added)
		isSame := func(a, b Subscription) bool { return a.URL == b.URL && a.Name == b.Name }
		if !strings.HasPrefix(list.String(), text) || !slices.EqualFunc(list.Feeds, before, isSame) {
			t.Fatalf("left %q", list.String())
		}
	})
}
