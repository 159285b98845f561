package mail

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAnAddressIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string][4]string{
		"imaps://kim@home.example:word@Mail.example/News":         {"kim@home.example", "word", "mail.example", "/News"},
		"imaps://kim%40home.example:a%2Fb@mail.example:993/inbox": {"kim@home.example", "a/b", "mail.example:993", "/INBOX"},
		"IMAPS://kim:abcd efgh ijkl@mail.example":                 {"kim", "abcd efgh ijkl", "mail.example", "/INBOX"},
		"imaps://kim:12/p@ss:#?100%ß@mail.example/[Mail]/C# news": {"kim", "12/p@ss:#?100%ß", "mail.example", "/[Mail]/C# news"},
		"imaps://kim@home.example@mail.example/a%40b.example/":    {"kim@home.example", "", "mail.example", "/a@b.example"},
		"imap://kim:word@[::1]:1143/News":                         {"kim", "word", "[::1]:1143", "/News"},
		"maildir:///home/kim/My mail/#1/":                         {"", "", "", "/home/kim/My mail/#1"},
	} {
		address, err := ParseAddress(typed)
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		password, _ := address.User.Password()
		if got := [4]string{address.User.Username(), password, address.Host, address.Path}; got != want {
			t.Errorf("%s: got %q", typed, got)
		}
	}
}

func TestAnUnclearOrUnsafeAddressIsRefused(t *testing.T) {
	for typed, want := range map[string]error{
		"imaps://mail.example/News":                           errNotIMAP,
		"imaps://kim:word@/News":                              errNotIMAP,
		"imaps://kim:word@mail.example/from/news@far.example": errTwoHosts,
		"imap://kim:word@mail.example/News":                   errCleartext,
		"imap://kim:word@127.0.0.1.example/News":              errCleartext,
		"maildir://~/Mail":                                    errNotMaildir,
	} {
		if _, err := ParseAddress(typed); !errors.Is(err, want) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("imaps://kim@home.example:a/b #?%@mail.example:993/x/y")
	f.Add("maildir:///a b/../c%41")
	f.Fuzz(func(t *testing.T, typed string) {
		address, err := ParseAddress(typed)
		if err != nil {
			return
		}
		again, err := ParseAddress(address.String())
		if err != nil {
			t.Fatalf("%q: %v", address, err)
		}
		if again.String() != address.String() {
			t.Fatalf("%q became %q", address, again)
		}
	})
}

func TestWhichMaildirIsAnInbox(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"kim/.News/cur", "work/Inbox", "work/Letters", ".maildir"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]bool{
		"kim": true, "work/Inbox": true, ".maildir": true, "kim/.News": false, "work/Letters": false,
	} {
		if isInboxAt(filepath.Join(root, dir)) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}
