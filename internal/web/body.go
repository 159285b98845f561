package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const smallBody = 256 << 10

// A tier admits a few bodies past some size. Hundreds of requests run at once;
// without tiers, as many oversized replies would each take the whole size limit.
type tier struct {
	upTo  int64
	seats chan struct{}
}

func newTiers() []tier {
	return []tier{
		{upTo: 2 << 20, seats: make(chan struct{}, 24)},
		{upTo: 12 << 20, seats: make(chan struct{}, 3)},
		{upTo: math.MaxInt64, seats: make(chan struct{}, 1)},
	}
}

// Close lets other large bodies be read.
func (r *Response) Close() {
	for _, held := range r.held {
		<-held.seats
	}
	r.held, r.Body = nil, nil
}

// scratch is the reusable memory for reading one body.
type scratch struct {
	wire   *bufio.Reader
	unzip  gzip.Reader
	buffer bytes.Buffer
}

var scratches = sync.Pool{New: func() any { return &scratch{wire: bufio.NewReader(nil)} }}

// readBody fills response.Body, unless wanted says that the body need not be kept.
func (c *Client) readBody(ctx context.Context, reply *http.Response, response *Response, wanted func([]byte) bool) error {
	if reply.ContentLength > c.options.MaxSize {
		return c.tooLarge()
	}
	space := scratches.Get().(*scratch)
	defer scratches.Put(space)
	source, err := space.open(reply.Body)
	if err != nil {
		return err
	}
	space.buffer.Reset()
	buffer := &space.buffer
	done, err := c.fill(buffer, source, smallBody)
	for _, next := range c.memory {
		if done {
			break
		}
		select {
		case next.seats <- struct{}{}:
			response.held = append(response.held, next)
		case <-ctx.Done():
			return ctx.Err()
		}
		// One allocation a tier: doubling would leave as much again in garbage.
		room := min(next.upTo, c.options.MaxSize, 64<<20) + 2*bytes.MinRead
		buffer = bytes.NewBuffer(append(make([]byte, 0, room), buffer.Bytes()...))
		done, err = c.fill(buffer, source, next.upTo)
	}
	response.Cut = errors.Is(err, io.ErrUnexpectedEOF) && buffer.Len() > 0
	if (err == nil || response.Cut) && wanted(buffer.Bytes()) {
		response.Body = buffer.Bytes()
		if len(response.held) == 0 {
			response.Body = bytes.Clone(response.Body)
		}
	}
	return err
}

// open goes by the gzip signature and not the header, so that a feed.xml.gz is read too.
func (s *scratch) open(body io.Reader) (io.Reader, error) {
	s.wire.Reset(body)
	signature, err := s.wire.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(signature) != "\x1f\x8b" {
		return s.wire, nil
	}
	err = s.unzip.Reset(s.wire)
	return &s.unzip, err
}

// fill reads until buffer holds more than upTo bytes, and reports whether there is nothing more to do.
func (c *Client) fill(buffer *bytes.Buffer, source io.Reader, upTo int64) (done bool, err error) {
	upTo = min(upTo, c.options.MaxSize)
	_, err = buffer.ReadFrom(io.LimitReader(source, upTo+1-int64(buffer.Len())))
	if errors.Is(err, gzip.ErrHeader) {
		err = nil // stray bytes after a whole gzip stream
	}
	if int64(buffer.Len()) > c.options.MaxSize {
		return true, c.tooLarge()
	}
	return err != nil || int64(buffer.Len()) <= upTo, err
}

func (c *Client) tooLarge() error {
	return refusal(fmt.Sprintf("larger than the size limit of %d bytes (max_size)", c.options.MaxSize))
}
