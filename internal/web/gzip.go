package web

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const gzipHeader = 10

// isGzip goes by the signature and not Content-Encoding, so that a feed.xml.gz is read too.
func isGzip(data []byte) bool { return len(data) > gzipHeader && data[0] == 0x1f && data[1] == 0x8b }

var unzippers = sync.Pool{New: func() any { return new(gzip.Reader) }}

// Body returns the document. It is unpacked only now, so that replies wait for a free core at their smallest.
func (r *Response) Body() ([]byte, error) {
	if !isGzip(r.wire) {
		return r.wire, nil
	}
	unzip := unzippers.Get().(*gzip.Reader)
	defer unzippers.Put(unzip)
	// The last four bytes claim the size. Where that is too much or proves false, count without keeping anything.
	size := int64(binary.LittleEndian.Uint32(r.wire[len(r.wire)-4:]))
	for unzip.Reset(bytes.NewReader(r.wire)) == nil {
		var body []byte
		var err error
		if size <= r.limit {
			body, err = fill(make([]byte, 0, size+1), unzip)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrHeader):
			return body, nil // whole, cut short, or followed by stray bytes
		case err != nil:
			return nil, errBadGzip
		}
		counted, _ := io.Copy(io.Discard, io.LimitReader(unzip, r.limit+1))
		if size = int64(len(body)) + counted; size > r.limit {
			return nil, r.tooLarge()
		}
	}
	return nil, errBadGzip
}

var errBadGzip = errors.New("the reply's gzip data is damaged")
