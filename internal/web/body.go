package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Bodies are read in chunks. Hundreds of requests run at once, and as many
// oversized replies must not each take the whole size limit: past its first few
// chunks, a body draws on an allowance that all share. When that runs out, one
// body at a time may go on, so that they cannot all wait for each other.
const (
	chunkSize    = 16 << 10
	freeChunks   = 8
	sharedChunks = 32 << 20 / chunkSize
)

type allowance struct{ shared, overdraft chan struct{} }

func newAllowance() allowance {
	return allowance{shared: make(chan struct{}, sharedChunks), overdraft: make(chan struct{}, 1)}
}

// draw takes room for one more chunk of a response.
func (a allowance) draw(ctx context.Context, r *Response) error {
	if len(r.drawn) > 0 && r.drawn[len(r.drawn)-1] == a.overdraft {
		return nil
	}
	from := a.shared
	select {
	case a.shared <- struct{}{}:
	default:
		select {
		case a.shared <- struct{}{}:
		case a.overdraft <- struct{}{}:
			from = a.overdraft
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	r.drawn = append(r.drawn, from)
	return nil
}

// Close lets other large bodies be read.
func (r *Response) Close() {
	for _, from := range r.drawn {
		<-from
	}
	r.drawn, r.wire = nil, nil
}

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// readBody sets the response's checksum and, unless that is the known one, keeps the body as it came.
func (c *Client) readBody(ctx context.Context, reply *http.Response, response *Response, known uint64) (err error) {
	if response.limit = c.options.MaxSize; reply.ContentLength > response.limit {
		return response.tooLarge()
	}
	var chunks [][]byte
	defer func() {
		for _, chunk := range chunks {
			chunkPool.Put((*[chunkSize]byte)(chunk[:chunkSize]))
		}
	}()
	sum, size := xxhash.New(), int64(0)
	for err == nil {
		if len(chunks) >= freeChunks {
			if err := c.memory.draw(ctx, response); err != nil {
				return err
			}
		}
		var chunk []byte
		chunk, err = fill(chunkPool.Get().(*[chunkSize]byte)[:0], reply.Body)
		if size == 0 && isGzip(chunk) {
			_, _ = sum.Write(chunk[gzipHeader:]) // the header may hold the time of day
		} else {
			_, _ = sum.Write(chunk)
		}
		if chunks, size = append(chunks, chunk), size+int64(len(chunk)); size > response.limit {
			return response.tooLarge()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	response.Cut = errors.Is(err, io.ErrUnexpectedEOF) && size > 0
	response.Validators.Sum, response.Unchanged = sum.Sum64(), sum.Sum64() == known
	if (err == nil || response.Cut) && !response.Unchanged {
		response.wire = bytes.Join(chunks, nil)
	}
	return err
}

// fill is io.ReadFull, except that it tells the end of a body from a dropped connection.
func fill(chunk []byte, source io.Reader) (_ []byte, err error) {
	for n := 0; err == nil && len(chunk) < cap(chunk); chunk = chunk[:len(chunk)+n] {
		n, err = source.Read(chunk[len(chunk):cap(chunk)])
	}
	return chunk, err
}

func (r *Response) tooLarge() error {
	return refusal(fmt.Sprintf("larger than the size limit of %d bytes (max_size)", r.limit))
}
