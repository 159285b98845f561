package mcp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"sync"
	"time"
)

// receiptPatience bounds how long a fetch holds the queue for a client that has stopped reading.
const receiptPatience = 10 * time.Second

// receipts is the server's output. The SDK writes a reply after its handler has
// returned and tells no one, so we watch for a token that the reply carries.
type receipts struct {
	io.WriteCloser
	gone chan struct{} // closed when the client has hung up

	mutex   sync.Mutex
	waiting map[string]*receipt // by token
}

// receipt tells when one reply has been written.
type receipt struct {
	from    *receipts
	token   string
	written chan struct{}
}

func newReceipts(out io.WriteCloser) *receipts {
	return &receipts{WriteCloser: out, gone: make(chan struct{}), waiting: map[string]*receipt{}}
}

func (r *receipts) open() *receipt {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	opened := &receipt{from: r, token: rand.Text(), written: make(chan struct{})}
	r.waiting[opened.token] = opened
	return opened
}

func (r *receipts) Write(message []byte) (int, error) {
	n, err := r.WriteCloser.Write(message)
	if err != nil {
		return n, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for token, waiting := range r.waiting {
		if bytes.Contains(message, []byte(token)) {
			delete(r.waiting, token)
			close(waiting.written)
		}
	}
	return n, nil
}

func (r *receipts) hangUp() { close(r.gone) }

func (r *receipt) wait() error {
	select {
	case <-r.written:
	case <-r.from.gone:
	case <-time.After(receiptPatience):
	}
	// A client may hang up just after it has the reply, and then the select above may have taken either case.
	select {
	case <-r.written:
		return nil
	default:
		return errors.New("the client did not take the reply, so its items stay queued")
	}
}

// close stops watching. It does nothing on a nil receipt.
func (r *receipt) close() {
	if r == nil {
		return
	}
	r.from.mutex.Lock()
	defer r.from.mutex.Unlock()
	delete(r.from.waiting, r.token)
}
