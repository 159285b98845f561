//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// clockSource is the file that gives the skill its clock, and clockLine is where it does so.
	clockSource = "cmd/fetch/globals.go"
	clockLine   = "time.Now,"

	shiftedClock = `
func shiftedClock() time.Time {
	shift, _ := time.ParseDuration(os.Getenv("CLOCK_SHIFT"))
	return time.Now().Add(shift)
}
`
)

// buildWithClock builds the program with one change: the variable CLOCK_SHIFT moves its Skill.Now.
// Months can so pass for real processes and real files, and the product needs no flag for it.
func (b *bench) buildWithClock(ctx context.Context) (string, error) {
	root := filepath.Dir(b.Script)
	original := filepath.Join(root, clockSource)
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	if strings.Count(string(source), clockLine) != 1 {
		return "", fmt.Errorf("%s no longer sets the clock with %q", clockSource, clockLine)
	}
	changed := filepath.Join(b.scratch, "clock.go")
	err = writeLines(changed, strings.Replace(string(source), clockLine, "shiftedClock,", 1), shiftedClock)
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(b.scratch, "overlay.json")
	err = writeJSON(overlay, map[string]any{"Replace": map[string]string{original: changed}})
	if err != nil {
		return "", err
	}

	binary := filepath.Join(b.scratch, "rss-ingest")
	build := exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-o", binary, "./cmd/fetch")
	build.Dir = root
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := build.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building: %w\n%s", err, output)
	}
	return binary, nil
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeLines(path, string(text))
}

// A terminal runs that build in one workspace, at a time of our choosing.
type terminal struct {
	binary, dir string
	now         time.Time
	spent       cost
}

// cost is what some commands took.
type cost struct {
	commands     int
	bytes        int // printed, warnings included
	elapsed, cpu time.Duration
	triageCPU    time.Duration // the part of cpu that went on polling and ranking
}

// run returns all that a command printed, even if it failed.
func (t *terminal) run(ctx context.Context, args ...string) (string, error) {
	var output bytes.Buffer
	command := exec.CommandContext(ctx, t.binary, args...)
	command.Dir = t.dir
	command.Stdout = &output
	command.Stderr = &output
	command.Env = []string{
		"HOME=" + t.dir, "TZ=UTC", "RSS_INGEST_COMMAND=fetch.sh", "CLOCK_SHIFT=" + time.Until(t.now).String(),
	}
	start := time.Now()
	err := command.Run()
	if command.ProcessState == nil {
		return "", err
	}
	t.spent.commands++
	t.spent.bytes += output.Len()
	t.spent.elapsed += time.Since(start)
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	t.spent.cpu += cpu
	if args[0] == "triage" {
		t.spent.triageCPU += cpu
	}
	if err != nil {
		err = fmt.Errorf("%q on %s: %w\n%s", args, t.now.Format(time.DateOnly), err, &output)
	}
	return output.String(), err
}
