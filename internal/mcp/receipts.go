package mcp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"sync"
	"time"
)

// receiptPatience bounds how long a fetch holds the lock for a client that has stopped reading.
const receiptPatience = 10 * time.Second

// receipts is the server's output. The SDK writes a reply after its handler has
// returned and tells no one, so we watch for the token that the reply carries.
type receipts struct {
	io.WriteCloser
	waiting sync.Map // of *receipt, by token
	gone    chan struct{}
}

type receipt struct {
	from    *receipts
	token   string
	written chan struct{}
}

func newReceipts(out io.WriteCloser) *receipts {
	return &receipts{WriteCloser: out, gone: make(chan struct{})}
}

func (r *receipts) open() *receipt {
	opened := &receipt{from: r, token: rand.Text(), written: make(chan struct{})}
	r.waiting.Store(opened.token, opened)
	return opened
}

func (r *receipts) Write(message []byte) (int, error) {
	n, err := r.WriteCloser.Write(message)
	for token, waiting := range r.waiting.Range {
		if err == nil && bytes.Contains(message, []byte(token.(string))) && r.waiting.CompareAndDelete(token, waiting) {
			close(waiting.(*receipt).written)
		}
	}
	return n, err
}

func (r *receipts) hangUp() { close(r.gone) }

func (r *receipt) wait() error {
	select {
	case <-r.written:
	case <-r.from.gone:
	case <-time.After(receiptPatience):
	}
	select {
	case <-r.written:
		return nil
	default:
		return errors.New("the client did not take the reply, so its items stay queued")
	}
}

func (r *receipt) close() {
	if r != nil {
		r.from.waiting.Delete(r.token)
	}
}
