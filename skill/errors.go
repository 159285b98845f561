package skill

import (
	"errors"
	"fmt"
)

// An operation's error says what is wrong, and never how to type something: package
// render adds that for these causes, in the words of the command line or of MCP.
var (
	ErrNoFeeds     = errors.New("no feeds configured")
	ErrAllDisabled = errors.New("every feed is disabled")
	ErrNoSuchFeed  = errors.New("not found")
	ErrNoSuchItem  = errors.New("no item with the id")
	ErrUnreachable = errors.New("no feed could be reached")
)

// UsageError is a mistake in how an operation was called.
type UsageError struct {
	Option string // the option that is at fault, as the command line names it but without dashes; or ""
	Err    error  // with an Option, its message continues a sentence that begins with that name
}

func (e UsageError) Error() string {
	if e.Option == "" {
		return e.Err.Error()
	}
	return e.Option + " " + e.Err.Error()
}

func (e UsageError) Unwrap() error { return e.Err }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{Err: fmt.Errorf(format, args...)} }

// BadOptionf returns a UsageError whose message begins with the name of an option.
func BadOptionf(option, format string, args ...any) error {
	return UsageError{Option: option, Err: fmt.Errorf(format, args...)}
}
