package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

const (
	partSize    = 128 << 10
	sharedParts = 32 << 20 / partSize
)

// allowance bounds the memory of bodies that are read at the same time.
//
// Over a hundred requests run at once, and as many oversized replies must not
// each take the whole size limit. So a body is read in parts, and each part but
// the first needs a place in the allowance. When none is left, one body at a
// time may go on without, so that they cannot all wait for each other.
type allowance struct {
	shared    chan struct{}
	overdraft chan struct{}
}

func newAllowance() *allowance {
	return &allowance{shared: make(chan struct{}, sharedParts), overdraft: make(chan struct{}, 1)}
}

// loan is what one body has taken from an allowance.
type loan struct {
	from      *allowance
	parts     int
	overdrawn bool
}

func (a *allowance) newLoan() *loan { return &loan{from: a} }

// readAll is io.ReadAll within the allowance and a size limit. If source fails,
// it returns what came before that as well.
func (l *loan) readAll(ctx context.Context, source io.Reader, limit int64) ([]byte, error) {
	var parts [][]byte
	var size int64
	// Most bodies are small, so the first part starts empty and grows.
	part := new(bytes.Buffer)
	for {
		length, err := part.ReadFrom(io.LimitReader(source, partSize))
		parts = append(parts, part.Bytes())
		size += length
		if size > limit {
			return nil, tooLarge(limit)
		}
		if err != nil {
			return bytes.Join(parts, nil), err
		}
		if length < partSize {
			return bytes.Join(parts, nil), nil
		}
		if err := l.extend(ctx); err != nil {
			return nil, err
		}
		part = bytes.NewBuffer(make([]byte, 0, partSize+bytes.MinRead))
	}
}

// extend waits for room for one more part.
func (l *loan) extend(ctx context.Context) error {
	if l.overdrawn {
		return nil
	}
	// A select picks at random, and the overdraft is the last resort.
	select {
	case l.from.shared <- struct{}{}:
		l.parts++
		return nil
	default:
	}
	select {
	case l.from.shared <- struct{}{}:
		l.parts++
	case l.from.overdraft <- struct{}{}:
		l.overdrawn = true
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

// repay gives everything back. It may be called more than once.
func (l *loan) repay() {
	for range l.parts {
		<-l.from.shared
	}
	if l.overdrawn {
		<-l.from.overdraft
	}
	l.parts = 0
	l.overdrawn = false
}

func tooLarge(limit int64) error {
	return refusal(fmt.Sprintf("larger than the size limit of %d bytes (max_size)", limit))
}
