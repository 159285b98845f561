package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	gzipSignature  = "\x1f\x8b"
	gzipHeaderSize = 10
	zstdSignature  = "\x28\xb5\x2f\xfd"
	// zstdMaxWindow is the most that RFC 9659 lets a server use.
	zstdMaxWindow = 8 << 20
	// maxCodings is far more than any server stacks, and bounds the work on one reply.
	maxCodings = 4
)

// download sets the response's checksum and, unless that is the known one, keeps the body as it came.
func (r *Response) download(ctx context.Context, reply *http.Response, knownSum uint64) error {
	limit := r.client.options.MaxSize
	if reply.ContentLength > limit {
		return tooLarge(limit)
	}
	wire, err := r.loan.readAll(ctx, reply.Body, limit)
	r.Cut = errors.Is(err, io.ErrUnexpectedEOF) && len(wire) > 0
	r.Validators.Sum = checksum(wire)
	r.Unchanged = r.Validators.Sum == knownSum
	if !r.Unchanged {
		r.wire = wire
	}
	return err
}

// checksum leaves out gzip's header, which may hold the time of day.
func checksum(wire []byte) uint64 {
	if len(wire) > gzipHeaderSize && bytes.HasPrefix(wire, []byte(gzipSignature)) {
		wire = wire[gzipHeaderSize:]
	}
	return xxhash.Sum64(wire)
}

// Close lets other large bodies be read.
func (r *Response) Close() {
	r.loan.repay()
	r.wire = nil
}

// Body returns the document. It is unpacked only now, so that replies wait for a free core at their smallest.
func (r *Response) Body() ([]byte, error) {
	codings := strings.Split(strings.ToLower(strings.Join(r.Header.Values("Content-Encoding"), ",")), ",")
	if len(codings) > maxCodings {
		return nil, refusal("the reply is compressed too many times over")
	}
	// The document itself may be compressed too, as a feed.xml.gz is.
	codings = slices.Insert(codings, 0, "")
	body := r.wire
	for _, declared := range slices.Backward(codings) {
		unpacked, err := r.client.unpack(body, strings.TrimSpace(declared))
		if err != nil {
			return nil, err
		}
		body = unpacked
	}
	return body, nil
}

// unpack undoes one coding. We ask only for gzip, but some servers send what they like.
func (c *Client) unpack(packed []byte, declared string) ([]byte, error) {
	coding := trueCoding(packed, declared)
	if coding == "" {
		return packed, nil
	}
	damaged := fmt.Errorf("the reply's %s data is damaged", coding)
	reader, err := newUnpacker(coding, packed)
	if err != nil {
		return nil, damaged
	}
	defer func() { _ = reader.Close() }()
	room := c.unpacking.newLoan()
	defer room.repay()
	// Whoever holds the room is busy unpacking, so the wait needs no deadline.
	body, err := room.readAll(context.Background(), reader, c.options.MaxSize)
	switch {
	case err == nil, IsRefusal(err):
		return body, err
	case len(body) > 0 && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrHeader)):
		return body, nil // cut short, or followed by stray bytes
	}
	return nil, damaged
}

// trueCoding goes by the signature for the formats that have one, since servers
// both omit Content-Encoding and fill it with nonsense. It returns "" for plain data.
func trueCoding(data []byte, declared string) string {
	switch {
	case bytes.HasPrefix(data, []byte(gzipSignature)):
		return "gzip"
	case bytes.HasPrefix(data, []byte(zstdSignature)):
		return "zstd"
	case len(data) == 0:
		return ""
	case declared == "deflate":
		return "deflate"
	case declared == "br":
		return "brotli"
	}
	return ""
}

func newUnpacker(coding string, packed []byte) (io.ReadCloser, error) {
	source := bytes.NewReader(packed)
	switch coding {
	case "gzip":
		return gzip.NewReader(source)
	case "brotli":
		return io.NopCloser(brotli.NewReader(source)), nil
	case "zstd":
		decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdMaxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	// By the standard "deflate" has zlib's header, but some servers leave that out.
	reader, err := zlib.NewReader(source)
	if errors.Is(err, zlib.ErrHeader) {
		return flate.NewReader(bytes.NewReader(packed)), nil
	}
	return reader, err
}
