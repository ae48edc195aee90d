package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"
)

// Request is one call to the API.
type Request struct {
	Method string
	// Path is already escaped, and relative to the endpoint or to the server of its route.
	Path string
	// Template is the declared path that Path was made from. It picks the route, which is else found by the address.
	Template string
	// URL, instead of Path, is an address that the server gave, absolute or relative.
	URL string
	// Query is added to the address. It replaces parameters of the same name.
	Query url.Values
	// Escaped holds the spellings in the address that differ from the usual one, by name=value.
	Escaped map[string]string
	Header  http.Header
	Body    []byte

	// Repeatable marks a request that is safe to send twice.
	Repeatable bool
	// Patient makes an attempt that is under way wait for its answer, even once the context is cancelled.
	Patient bool
	// MayMoveTo, if set, has a say in whether a write is repeated at the address that a 307 or 308 names.
	MayMoveTo func(ctx context.Context, target *url.URL) bool
	// RetryStatuses are further statuses that mean "not done, try again".
	RetryStatuses []int
	// SecretFields names the properties whose values are hidden in logged and
	// quoted bodies, at any depth, and are remembered as secrets from then on.
	SecretFields []string
	// Private keeps the bodies of the request and of its answer out of the log, since either may hold a file.
	Private bool
	// Uploads marks a body that is a file or is multipart. What an error quotes of it is hidden.
	Uploads bool
}

// Response is the answer to a Request.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// URL is the address that answered, after redirects. It holds none of the client's credentials.
	URL *url.URL
	// Asked is the address that a redirect led away from, or nil if there was none.
	Asked *url.URL
	// Repeated is set when an earlier attempt may have gone through.
	Repeated bool
}

// RetryAfter is the wait that the answer asks for before the next poll, or 0.
func (r *Response) RetryAfter() time.Duration {
	header := http.Header{"Retry-After": r.Header["Retry-After"], "Date": r.Header["Date"]}
	return (&answer{status: r.Status, header: header}).askedWait()
}

// JSON decodes the body, keeping numbers as json.Number. An empty body gives nil.
// The error quotes nothing of the body, which may hold secrets.
func (r *Response) JSON() (any, error) {
	document, err := decodeJSON(r.Body)
	if err != nil {
		return nil, fmt.Errorf("the answer (status %d, %s, %d bytes) is not JSON: %w",
			r.Status, describeType(r.Header), len(r.Body), err)
	}
	return document, nil
}

func decodeJSON(body []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\xef\xbb\xbf"))))
	decoder.UseNumber()
	var document any
	var syntax *json.SyntaxError
	switch err := decoder.Decode(&document); {
	case err == io.EOF:
		return nil, nil
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("it is malformed at byte %d", syntax.Offset)
	case err != nil:
		return nil, errors.New("it ends too early")
	}
	end := decoder.InputOffset()
	if _, err := decoder.Token(); err != io.EOF {
		return nil, fmt.Errorf("other text follows the value at byte %d", end)
	}
	return document, nil
}

func describeType(header http.Header) string {
	if media := mediaType(header); media != "" {
		return media
	}
	return "no content type"
}

func mediaType(header http.Header) string {
	media, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return media
}
