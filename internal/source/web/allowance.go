package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
)

const (
	partSize    = 64 << 10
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

// spareParts are used again, so that neither a poll of many feeds nor a refused reply leaves much garbage.
var spareParts = sync.Pool{New: func() any { return new([partSize]byte) }}

// readAll is io.ReadAll within the allowance and a size limit. If source fails,
// it returns what came before that as well.
func (l *loan) readAll(ctx context.Context, source io.Reader, limit int64) ([]byte, error) {
	var parts [][]byte
	defer func() {
		for _, part := range parts {
			spareParts.Put((*[partSize]byte)(part[:partSize]))
		}
	}()
	var size int64
	for {
		part, err := fill(spareParts.Get().(*[partSize]byte)[:], source)
		parts = append(parts, part)
		size += int64(len(part))
		switch {
		case size > limit:
			return nil, tooLarge(limit)
		case err == io.EOF: //nolint:errorlint // a reader does not wrap it, but a failure may
			return bytes.Join(parts, nil), nil
		case err != nil:
			return bytes.Join(parts, nil), err
		}
		if err := l.extend(ctx); err != nil {
			return nil, err
		}
	}
}

// fill is not io.ReadFull, which gives the same error for a source that ends and for one that is cut short.
func fill(part []byte, source io.Reader) (filled []byte, err error) {
	length := 0
	for length < len(part) && err == nil {
		var read int
		read, err = source.Read(part[length:])
		length += read
	}
	return part[:length], err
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
