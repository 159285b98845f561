//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// A sample is the cost of one whole process.
type sample struct {
	elapsed time.Duration
	cpu     time.Duration // user and system
	peakMB  float64       // of the largest process, where a command starts several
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

// timed runs a command with dir as its home and workspace, and returns its standard output.
// The environment is built from nothing, so no proxy, model key or setting leaks in.
func timed(ctx context.Context, dir string, command ...string) (sample, string, error) {
	self, err := os.Executable()
	if err != nil {
		return sample{}, "", err
	}
	var report, messages bytes.Buffer
	cmd := exec.CommandContext(ctx, self, append([]string{stopwatchArg}, command...)...)
	cmd.Dir = dir
	cmd.Stdout = &report
	cmd.Stderr = &messages
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "HOME=" + dir, "RSS_INGEST_WORKSPACE=" + dir}
	trusted := filepath.Join(dir, trustFile)
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+trusted, "CURL_CA_BUNDLE="+trusted)
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		return sample{}, "", fmt.Errorf("%s: %w\n%.2000s", command[0], err, &messages)
	}
	var s sample
	if _, err := fmt.Fscan(&report, &s.elapsed, &s.cpu, &s.peakMB); err != nil {
		return sample{}, "", err
	}
	output, err := os.ReadFile(filepath.Join(dir, outputFile))
	return s, string(output), err
}

const (
	stopwatchArg = "--stopwatch"
	outputFile   = "bench-output"
)

// stopwatch runs in a small process of its own. Linux counts a parent's memory in
// its child's peak, and the main process holds all the feeds.
func stopwatch(command []string) (exitCode int) {
	output, err := os.Create(outputFile)
	if err != nil {
		log.Print(err)
		return 1
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = output, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Print(err)
		return 1
	}
	elapsed := time.Since(start)
	peakKiB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	fmt.Println(elapsed.Nanoseconds(), cpu.Nanoseconds(), float64(peakKiB)*1024/1e6)
	return 0
}
