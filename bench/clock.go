//go:build linux

package main

import (
	"log"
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
func (b *bench) buildWithClock() (binary string) {
	root := filepath.Dir(b.Script)
	original := filepath.Join(root, clockSource)
	source := string(must(os.ReadFile(original)))
	if strings.Count(source, clockLine) != 1 {
		log.Panicf("%s no longer sets the clock with %q", clockSource, clockLine)
	}
	w := b.newWorkspace()
	w.write("clock.go", strings.Replace(source, clockLine, "shiftedClock,", 1), shiftedClock)
	w.writeJSON("overlay.json", map[string]any{"Replace": map[string]string{original: w.dir + "/clock.go"}})

	binary = w.dir + "/rss-ingest"
	build := exec.Command("go", "build", "-overlay", w.dir+"/overlay.json", "-o", binary, "./cmd/fetch")
	build.Dir = root
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	check(build.Run())
	return binary
}

// A terminal runs that build in one workspace, at a time of our choosing.
type terminal struct {
	workspace
	now   time.Time
	spent cost
}

// cost is what some commands took.
type cost struct {
	commands  int
	bytes     int // printed, warnings included
	elapsed   time.Duration
	cpuByName map[string]time.Duration // by the command's first word
}

// try returns all that a command printed, even if it failed.
func (t *terminal) try(args ...string) (string, error) {
	command := exec.Command(t.script, args...)
	command.Dir = t.dir
	command.Env = []string{
		"HOME=" + t.dir, "TZ=UTC", "RSS_INGEST_COMMAND=fetch.sh", "CLOCK_SHIFT=" + time.Until(t.now).String(),
	}
	start := time.Now()
	output, err := command.CombinedOutput()
	t.spent.commands++
	t.spent.bytes += len(output)
	t.spent.elapsed += time.Since(start)
	if t.spent.cpuByName == nil {
		t.spent.cpuByName = map[string]time.Duration{}
	}
	t.spent.cpuByName[args[0]] += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return string(output), err
}

func (t *terminal) run(args ...string) string {
	output, err := t.try(args...)
	if err != nil {
		log.Panicf("%q on %s: %v\n%s", args, t.now.Format(time.DateOnly), err, output)
	}
	return output
}
