package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"github.com/rss-ingest/rss-ingest/skill"
)

// askPassword reads a line from standard input, which a terminal does not echo. It gives up at Ctrl-C.
func askPassword(ctx context.Context) (string, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	input := int(os.Stdin.Fd())
	read := func() string {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	}
	if before, err := term.GetState(input); err == nil {
		fmt.Fprint(os.Stderr, "Password: ")
		defer fmt.Fprintln(os.Stderr)
		defer func() { _ = term.Restore(input, before) }() // or Ctrl-C would leave the echo off
		read = func() string {
			line, _ := term.ReadPassword(input)
			return string(line)
		}
	}

	answer := make(chan string, 1)
	go func() { answer <- read() }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case password := <-answer:
		if password == "" {
			return "", skill.Usagef("the mailbox needs a password; type it when asked, or pipe it to standard input")
		}
		return password, nil
	}
}
