package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// lineError is a problem at one line of a page.
type lineError struct {
	line    int
	problem string
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.problem) }

func findingOf(file string, err error) Finding {
	if at, ok := errors.AsType[lineError](err); ok {
		return Finding{Path: file, Line: at.line, Problem: at.problem}
	}
	return Finding{Path: file, Problem: cause(err).Error()}
}

// cause drops the operation and the absolute or temporary path from a file error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
