//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A sample is the cost of one whole process.
type sample struct {
	elapsed time.Duration
	cpu     time.Duration // user and system
	peakMB  float64       // of the largest process, where a command starts several
}

func (s sample) String() string {
	return fmt.Sprintf("%d ms, %d ms of CPU, %.0f MB", s.elapsed.Milliseconds(), s.cpu.Milliseconds(), s.peakMB)
}

// summarize gives the median times and the highest peak.
func summarize(samples []sample) sample {
	var elapsed, cpu []time.Duration
	peakMB := 0.0
	for _, s := range samples {
		elapsed = append(elapsed, s.elapsed)
		cpu = append(cpu, s.cpu)
		peakMB = max(peakMB, s.peakMB)
	}
	return sample{elapsed: median(elapsed), cpu: median(cpu), peakMB: peakMB}
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

const stateDir = "skill-state/rss-ingest"

// A workspace is the home folder of the programs that run in it.
type workspace struct{ dir, script string }

func (b *bench) newWorkspace(urls ...string) workspace {
	w := workspace{dir: must(os.MkdirTemp(b.scratch, "")), script: b.Script}
	w.subscribe(urls)
	return w
}

func (w workspace) subscribe(urls []string) { w.write(stateDir+"/feeds.txt", urls...) }

func (w workspace) write(name string, lines ...string) {
	path := filepath.Join(w.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func (w workspace) writeJSON(name string, value any) {
	w.write(name, string(must(json.Marshal(value))))
}

// readAll returns the text of each file below a folder, by its path.
func (w workspace) readAll(folder string) map[string]string {
	texts := map[string]string{}
	check(filepath.WalkDir(filepath.Join(w.dir, folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts[path] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return texts
}

func (w workspace) sizeOf(folder string) (bytes float64) {
	for _, text := range w.readAll(folder) {
		bytes += float64(len(text))
	}
	return bytes
}

func decode[Value any](text string) (value Value) {
	check(json.Unmarshal([]byte(text), &value))
	return value
}

// run times one command of ours, and checks that its output holds want.
func (w workspace) run(want string, args ...string) (sample, string) {
	cost, output, err := w.timed(append([]string{w.script}, args...)...)
	check(err)
	if !strings.Contains(output, want) {
		log.Panicf("%s did not print %q:\n%.500s", args[0], want, output)
	}
	return cost, output
}

// timed runs any program, and returns its standard output.
// The environment is built from nothing, so no proxy, model key or setting leaks in.
func (w workspace) timed(command ...string) (cost sample, output string, err error) {
	var messages bytes.Buffer
	process := exec.Command(must(os.Executable()), append([]string{stopwatchArg}, command...)...)
	process.Dir = w.dir
	process.Stderr = &messages
	trusted := filepath.Join(w.dir, trustFile)
	process.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "HOME=" + w.dir, "RSS_INGEST_WORKSPACE=" + w.dir,
		"SSL_CERT_FILE=" + trusted, "CURL_CA_BUNDLE=" + trusted,
	}
	report, err := process.Output()
	if err != nil {
		return cost, "", fmt.Errorf("%s: %w\n%.2000s", command[0], err, &messages)
	}
	must(fmt.Sscan(string(report), &cost.elapsed, &cost.cpu, &cost.peakMB))
	return cost, string(must(os.ReadFile(filepath.Join(w.dir, outputFile)))), nil
}

const (
	stopwatchArg = "--stopwatch"
	outputFile   = "bench-output"
)

// stopwatch runs in a small process of its own. Linux counts a parent's memory in
// its child's peak, and the main process holds all the feeds.
func stopwatch(command []string) {
	process := exec.Command(command[0], command[1:]...)
	process.Stdout = must(os.Create(outputFile))
	process.Stderr = os.Stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		log.Fatal(err)
	}
	elapsed := time.Since(start)
	peakKiB := process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	cpu := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	fmt.Println(elapsed.Nanoseconds(), cpu.Nanoseconds(), float64(peakKiB)*1024/1e6)
}
