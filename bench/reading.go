//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	burstItems = 700
	// everything makes all that a captured feed lists count as new, however old the capture is.
	everything = "--first-sight=36500d"
)

// readingRows measures what an agent reads to get through a burst of real items, with `--keep` and with `triage`.
func (b *bench) readingRows(ctx context.Context) ([]row, error) {
	if b.Captured == "" {
		return nil, errors.New("the reading rows need --captured")
	}
	server := httptest.NewServer(http.FileServer(http.Dir(b.Captured)))
	defer server.Close()
	urls, items, err := b.chooseBurst(ctx, server.URL)
	if err != nil {
		return nil, err
	}
	keepBytes, keepCommands, err := b.readThrough(ctx, urls, "--keep")
	if err != nil {
		return nil, err
	}
	triageBytes, triageCommands, err := b.readThrough(ctx, urls, "triage")
	if err != nil {
		return nil, err
	}
	saving := float64(keepBytes) / float64(triageBytes)
	return []row{{
		run:      fmt.Sprintf("bytes read for each of %d items from %d real feeds", items, len(urls)),
		ours:     fmt.Sprint(triageBytes / items),
		others:   fmt.Sprintf("`--keep` %d", keepBytes/items),
		target:   "a seventh; at most a fifth",
		measured: fmt.Sprintf("1/%.1f", saving),
		met:      saving >= 7,
	}, {
		run:      "commands to get through them",
		others:   fmt.Sprintf("`--keep` %d", keepCommands),
		target:   "6; at most 8",
		measured: fmt.Sprint(triageCommands),
		met:      triageCommands <= 6,
	}}, nil
}

func (b *bench) newWorkspace(urls ...string) (workspace, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return workspace{}, err
	}
	return workspace{dir, b.Script}, subscribe(dir, urls)
}

// chooseBurst draws captured feeds of an ordinary length until they have enough items.
func (b *bench) chooseBurst(ctx context.Context, address string) (urls []string, items int, err error) {
	const longestFeed = 50
	files, err := os.ReadDir(b.Captured)
	if err != nil {
		return nil, 0, err
	}
	for _, i := range rand.New(rand.NewPCG(b.Seed, 0)).Perm(len(files)) {
		url := address + "/" + files[i].Name()
		w, err := b.newWorkspace(url)
		if err != nil {
			return nil, 0, err
		}
		// A file that is no feed fails, and so has no items.
		_, output, _ := w.run(ctx, "", "--json", everything)
		var fetched struct{ Items []struct{} }
		_ = json.Unmarshal([]byte(output), &fetched)
		if len(fetched.Items) > 0 && len(fetched.Items) <= longestFeed {
			urls = append(urls, url)
			items += len(fetched.Items)
		}
		if items >= burstItems {
			return urls, items, nil
		}
	}
	return nil, 0, fmt.Errorf("the feeds in %s have fewer than %d items", b.Captured, burstItems)
}

// readThrough runs a command, and then the one that each output ends with, for an owner with three interests.
func (b *bench) readThrough(ctx context.Context, urls []string, first string) (bytes, commands int, err error) {
	w, err := b.newWorkspace(urls...)
	if err != nil {
		return 0, 0, err
	}
	err = writeLines(filepath.Join(w.dir, stateDir, "interests.txt"),
		"databases | words: PostgreSQL, MySQL, SQLite, SQL", "security | words: vulnerability, exploit", "not: sport")
	for args := []string{first, everything}; len(args) > 0 && err == nil; commands++ {
		var output string
		_, output, err = w.run(ctx, "", args...)
		bytes += len(output)
		lastLine := output[strings.LastIndex(strings.TrimSpace(output), "\n")+1:]
		_, next, _ := strings.Cut(lastLine, b.Script)
		args = strings.Fields(next)
	}
	return bytes, commands, err
}

// triageRows times `triage` without its poll, beside a large archive and a large vault.
func (b *bench) triageRows(ctx context.Context) ([]row, error) {
	const archived, pages = 300_000, 10_000
	stand := newNewsstand(b.Seed, 300, 3000)
	defer stand.Close()
	w, _, err := b.stock(ctx, stand, archived)
	if err != nil {
		return nil, err
	}
	if err := w.writeOwner(b.Seed, pages); err != nil {
		return nil, err
	}
	var rows []row
	for _, burst := range []struct {
		items   int
		allowed time.Duration
	}{{100, 300 * time.Millisecond}, {5000, 2 * time.Second}} {
		var samples []sample
		for range b.Runs {
			stand.publish(burst.items)
			s, err := w.timeTriage(ctx)
			if err != nil {
				return nil, err
			}
			samples = append(samples, s)
		}
		s := summarize(samples)
		rows = append(rows, row{
			run: fmt.Sprintf("`triage` of %d new items, with %d pages and %d archived",
				burst.items, pages, archived),
			ours:     fmt.Sprintf("%s; %s of CPU", s, showTime(s.cpu)),
			target:   "under " + showTime(burst.allowed),
			measured: showTime(s.elapsed),
			met:      s.elapsed < burst.allowed,
		})
	}
	return rows, nil
}

// timeTriage polls, times a triage of what came, and empties the queue.
func (w workspace) timeTriage(ctx context.Context) (sample, error) {
	if _, _, err := w.run(ctx, " ack ", "--keep"); err != nil {
		return sample{}, err
	}
	s, _, err := w.run(ctx, "## For you", "triage", "--no-fetch")
	if err != nil {
		return s, err
	}
	_, _, err = w.run(ctx, "", "--no-fetch", "--brief", "--max-bytes", "0")
	return s, err
}

// writeOwner writes ten interests and a vault, in the words that the generated items use.
func (w workspace) writeOwner(seed uint64, pages int) error {
	author := writer{rand.New(rand.NewPCG(seed, 1))}
	var interests []string
	for range 10 {
		interests = append(interests,
			fmt.Sprintf("%s | words: %s, %s", author.phrase(3), author.phrase(2), author.phrase(2)))
	}
	err := writeLines(filepath.Join(w.dir, stateDir, "interests.txt"), interests...)
	for n := 0; n < pages && err == nil; {
		name := filepath.Join(w.dir, "vault", "agent", "pages", author.phrase(2+author.IntN(4))+".md")
		if _, err := os.Stat(name); err == nil {
			continue
		}
		n++
		err = writeLines(name, "---", "summary: "+author.sentence(), "---", author.sentence(), "", "## Sources", "",
			fmt.Sprintf("- [%s](https://old.example/posts/%d)", author.phrase(5), n))
	}
	return err
}
