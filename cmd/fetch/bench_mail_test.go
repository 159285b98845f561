//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// newsletter is about 40 KB, most of which is layout and tracking links, as in a real one.
func (s scribe) newsletter(number int, age time.Duration) letter {
	style := strings.Repeat("padding:0 12px;font-family:Helvetica,Arial,sans-serif;", 8)
	var html strings.Builder
	for range 20 {
		fmt.Fprintf(&html, "<table role=\"presentation\" style=%[1]q><tr><td style=%[1]q>\r\n<p style=%[1]q>%s\r\n"+
			"<a href=\"https://t.example/c/%x?u=%x\">%s</a></p></td></tr></table>\r\n",
			style, s.words(60), s.random.Uint64(), s.random.Uint64(), s.words(4))
	}
	l := issue(s.words(7), age)
	l.from = fmt.Sprintf("Sender %[1]d <news@sender%[1]d.example>", number%40)
	l.html = html.String()
	return l
}

// BenchmarkMail reports the CPU time of a first poll, a quiet one, and one with 20 new messages.
func BenchmarkMail(b *testing.B) {
	kinds := map[string]func(*testing.B) mailbox{
		"maildir": func(b *testing.B) mailbox { return newMaildir(b, "News") },
		"imap":    func(b *testing.B) mailbox { return newIMAPBox(b, "News") },
	}
	for name, create := range kinds {
		for _, count := range []int{1000, 10000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				w, box, text := newWorkspace(b), create(b), newScribe(newSite(b))
				for i := range count {
					box.deliver(text.newsletter(i, time.Duration(count-i)*time.Hour))
				}
				w.ok("add", box.address())
				poll := func(kind string) {
					command := w.command("--deadline", "0", "--max-bytes", "0")
					w.ended(0, command)
					used := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
					b.ReportMetric(float64(used.Milliseconds()), kind+"-cpu-ms")
				}
				poll("first")
				poll("quiet")
				for i := range 20 {
					box.deliver(text.newsletter(i, time.Minute))
				}
				poll("busy")
			})
		}
	}
}
