//go:build linux

package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
)

// everything makes all that a captured feed lists count as new, however old the capture is.
const everything = "--first-sight=36500d"

// readingRows measures what an agent reads to get through a burst of real items, with `triage` and with `--keep`.
func (b *bench) readingRows() {
	server := httptest.NewServer(http.FileServer(http.Dir(b.Captured)))
	defer server.Close()
	urls, items := b.chooseBurst(server.URL)
	for _, command := range []string{"triage", "--keep"} {
		bytes, commands := b.readThrough(urls, command)
		row(fmt.Sprintf("`%s` of %d items from %d real feeds", command, items, len(urls)),
			"%d bytes for each item, in %d commands", bytes/items, commands)
	}
}

// chooseBurst draws captured feeds of an ordinary length until they have enough items.
func (b *bench) chooseBurst(address string) (urls []string, items int) {
	const burstItems, longestFeed = 700, 50
	files := must(os.ReadDir(b.Captured))
	for _, i := range rand.New(rand.NewPCG(b.Seed, 0)).Perm(len(files)) {
		url := address + "/" + files[i].Name()
		_, output, err := b.newWorkspace(url).timed(b.Script, "--json", everything)
		if err != nil {
			continue // the file is no feed
		}
		count := len(decode[struct{ Items []struct{} }](output).Items)
		if count > 0 && count <= longestFeed {
			urls = append(urls, url)
			items += count
		}
		if items >= burstItems {
			return urls, items
		}
	}
	log.Panicf("the feeds in %s have fewer than %d items", b.Captured, burstItems)
	return nil, 0
}

// readThrough runs a command, and then the one that each output ends with, for an owner with three interests.
func (b *bench) readThrough(urls []string, first string) (bytes, commands int) {
	w := b.newWorkspace(urls...)
	w.write(stateDir+"/interests.txt",
		"databases | words: PostgreSQL, MySQL, SQLite, SQL", "security | words: vulnerability, exploit", "not: sport")
	for args := []string{first, everything}; len(args) > 0; commands++ {
		_, output := w.run("", args...)
		bytes += len(output)
		lastLine := output[strings.LastIndex(strings.TrimSpace(output), "\n")+1:]
		_, next, _ := strings.Cut(lastLine, b.Script)
		args = strings.Fields(next)
	}
	return bytes, commands
}
