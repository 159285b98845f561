package mcp

import (
	"bytes"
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
	gone    chan struct{} // closed when the client has hung up
	waiting sync.Map      // by token, the function to call when it has been written
}

func (r *receipts) Write(message []byte) (int, error) {
	n, err := r.WriteCloser.Write(message)
	if err != nil {
		return n, err
	}
	for token, onWritten := range r.waiting.Range {
		if bytes.Contains(message, []byte(token.(string))) {
			onWritten.(func())()
		}
	}
	return n, nil
}

// await calls send, and returns once a message that holds the token has been written.
func (r *receipts) await(token string, send func()) error {
	written := make(chan struct{})
	r.waiting.Store(token, sync.OnceFunc(func() { close(written) }))
	defer r.waiting.Delete(token)
	send()

	select {
	case <-written:
	case <-r.gone:
	case <-time.After(receiptPatience):
	}
	// A client may hang up just after it has the reply, and then the select above may have taken either case.
	select {
	case <-written:
		return nil
	default:
		return errors.New("the client did not take the reply, so its items stay queued")
	}
}
