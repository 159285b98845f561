package feed

import (
	"errors"
	"slices"
	"testing"
)

func TestOPMLInALegacyCharacterSet(t *testing.T) {
	body := "<opml><body>\r<outline text='Caf\xe9' xmlUrl='https://a.example/'/></body></opml>"
	outlines, err := ParseOPML([]byte(`<?xml version="1.0" encoding="ISO-8859-1"?>` + body))
	if err != nil {
		t.Fatal(err)
	}
	if outlines[0].Name != "Café" {
		t.Errorf("%v", outlines)
	}
	if _, err := ParseOPML([]byte(body)); err == nil || err.Error() != "line 1: not UTF-8 text; save the file as UTF-8" {
		t.Errorf("with no label: %v", err)
	}
}

func FuzzOPML(f *testing.F) {
	f.Add(`<opml><outline text="A &amp; B"><outline title="x|y" xmlUrl="https://a.example/?a&b" isComment="true"/></outline><outline xmlUrl="u">`)
	f.Add(`<outline text="a" description="<a href="x">b</a>" xmlUrl="https://a.example/"/>`)
	f.Add(`<outline type="page" xmlUrl="https://a.example/news" selector='main > a[href^="/p"]'/>`)
	f.Fuzz(func(t *testing.T, text string) {
		outlines, err := ParseOPML([]byte(text))
		if err != nil && !errors.Is(err, ErrCutOPML) {
			return
		}
		outlines = slices.DeleteFunc(outlines, func(outline Outline) bool { return outline.URL == "" })
		again, err := ParseOPML([]byte(FormatOPML(outlines)))
		equal := func(a, b Outline) bool {
			return a.Name == b.Name && a.URL == b.URL && a.Disabled == b.Disabled && slices.Equal(a.Folder, b.Folder) &&
				a.Page == b.Page && a.Selector == b.Selector
		}
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(outlines, again, equal) {
			t.Errorf("%+v came back as %+v", outlines, again)
		}
	})
}
