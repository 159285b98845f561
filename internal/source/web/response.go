package web

import (
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// maxValidator keeps an outsized header from being stored and sent for ever.
const maxValidator = 512

// Response is a document, or the news that it is the one already known.
type Response struct {
	Unchanged  bool
	Cut        bool   // the connection ended before the body did
	Private    bool   // it came from a private address
	URL        string // after redirects
	MovedTo    string // where the leading permanent redirects ended, if there were any
	MediaType  string
	Charset    string
	MaxAge     time.Duration
	Validators Validators
	Header     http.Header

	client *Client
	wire   []byte // the body as it came
	loan   *loan  // the room that wire takes
}

func (c *Client) receive(ctx context.Context, reply *http.Response, known Validators, final bool) (*Response, error) {
	response := &Response{
		URL:     reply.Request.URL.String(),
		MovedTo: movedTo(reply),
		MaxAge:  maxAge(reply.Header),
		Header:  reply.Header,
		client:  c,
		loan:    c.downloading.newLoan(),
	}
	switch {
	case isChallenge(reply):
		return nil, newStatusError(reply, time.Now())
	case reply.StatusCode == http.StatusNotModified && known != Validators{}:
		response.Unchanged = true
		response.Validators = known
	case reply.StatusCode/100 == 2:
		err := response.download(ctx, reply, known.Sum)
		// A part of the document is better than nothing, once no retry is left.
		if err != nil && (!response.Cut || !final) {
			response.Close()
			return nil, err
		}
		mediaType, parameters, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
		response.MediaType = mediaType
		response.Charset = parameters["charset"]
	default:
		return nil, newStatusError(reply, time.Now())
	}
	response.Validators.update(reply.Header)
	return response, nil
}

func (v *Validators) update(header http.Header) {
	if tag := header.Get("Etag"); tag != "" && len(tag) <= maxValidator {
		v.ETag = tag
	}
	if date := header.Get("Last-Modified"); date != "" && len(date) <= maxValidator {
		v.LastModified = date
	}
}

// movedTo follows the redirects from the first for as long as they are permanent.
// A reply leads only to the one before it, so the loop starts at the last.
func movedTo(reply *http.Response) string {
	target := ""
	for request := reply.Request; request.Response != nil; request = request.Response.Request {
		code := request.Response.StatusCode
		if code != http.StatusMovedPermanently && code != http.StatusPermanentRedirect {
			target = ""
		} else if target == "" {
			// It is stored, and hops adds the subscription's password again.
			target = link.WithoutUser(request.URL.String())
		}
	}
	return target
}

func maxAge(header http.Header) time.Duration {
	for directive := range strings.SplitSeq(header.Get("Cache-Control"), ",") {
		if seconds, found := strings.CutPrefix(strings.TrimSpace(directive), "max-age="); found {
			age, _ := time.ParseDuration(seconds + "s")
			return age
		}
	}
	return 0
}
