package page

import (
	"fmt"
	"strings"
)

// LineError is a problem at one line of a page.
type LineError struct {
	Line    int // counts from 1
	Problem string
}

func (e LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
