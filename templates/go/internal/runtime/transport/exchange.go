package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"
)

var (
	errTooLarge  = errors.New("the response is too large")
	errMalformed = errors.New("the request is malformed")
)

// answer is the outcome of one attempt. It has both a status and an error when the body was lost.
type answer struct {
	status int
	header http.Header
	body   []byte
	err    error

	// written is set unless it is certain that the request never left.
	written bool
	// replayed is set when net/http sent the request more than once.
	replayed bool
	// interrupted is set when the context ended first.
	interrupted bool
	// garbled is set when the body starts as JSON and goes on as something else, as when a server fails while it streams.
	garbled bool
}

// exchange makes one attempt.
func (c *call) exchange(ctx context.Context) *answer {
	if c.request.Patient && ctx.Err() == nil {
		var cancel context.CancelFunc
		ctx, cancel = untilDeadline(ctx)
		defer cancel()
	}
	var dialled, connected, started atomic.Bool
	var writes atomic.Int32
	request, err := c.build(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:          func(string) { dialled.Store(true) },
		GotConn:          func(httptrace.GotConnInfo) { connected.Store(true) },
		WroteHeaderField: func(string, []string) { started.Store(true) },
		WroteHeaders:     func() { writes.Add(1) },
	}))
	if err != nil {
		return &answer{err: fmt.Errorf("%w: %w", errMalformed, err)}
	}
	logRequest(ctx, c, request)
	start := time.Now()
	response, err := c.network.send(request, c.isAnonymous())

	a := &answer{written: true, replayed: writes.Load() > 1}
	if err == nil {
		a.status, a.header = response.StatusCode, response.Header
		a.body, a.garbled, a.err = c.read(response)
		c.redactor.learnResponse(a)
		if a.status == http.StatusInternalServerError {
			c.network.hangUp()
		}
	} else {
		// A wrapper may send by other means, and an HTTP/2 write may outlive its context.
		untraced := !dialled.Load() && c.network.wrapped != nil && !c.isAnonymous()
		a.written = started.Load() || untraced || connected.Load() && ctx.Err() != nil
		a.err = err
		if a.written {
			a.err = fmt.Errorf("no response arrived: %w", err)
		}
	}
	a.interrupted = a.err != nil && ctx.Err() != nil
	if a.interrupted && !errors.Is(a.err, ctx.Err()) {
		a.err = fmt.Errorf("%w (%w)", a.err, ctx.Err())
	}
	logAnswer(ctx, c, a, time.Since(start))
	return a
}

// untilDeadline returns a context that ends at the deadline of another, and not when that one is cancelled.
func untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithTimeout(context.WithoutCancel(ctx), maxWait)
	}
	patient, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	return patient, func() {
		// The two timers race, and the caller must see that its own time is up.
		if patient.Err() != nil {
			<-ctx.Done()
		}
		cancel()
	}
}

func (c *call) read(response *http.Response) (body []byte, garbled bool, err error) {
	if response.Body == nil {
		return nil, false, nil
	}
	defer func() { _ = response.Body.Close() }()
	limit := c.options.MaxResponseBytes
	body, err = io.ReadAll(io.LimitReader(response.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, false, fmt.Errorf("%w: over %d bytes", errTooLarge, limit)
	}
	if err == nil {
		err = faultInJSON(response.Header, body)
	}
	if garbled = errors.As(err, new(*json.SyntaxError)); err != nil && !garbled {
		return nil, false, fmt.Errorf("the response (status %d) was cut off: %w", response.StatusCode, err)
	}
	return body, garbled, nil
}

// faultInJSON finds a break that HTTP did not show, as when a body runs until the connection closes.
func faultInJSON(header http.Header, body []byte) error {
	if !strings.HasSuffix(mediaType(header), "json") || !looksLikeJSON(body) || json.Valid(body) {
		return nil
	}
	return json.NewDecoder(bytes.NewReader(body)).Decode(new(json.RawMessage))
}

func looksLikeJSON(body []byte) bool {
	body = bytes.TrimSpace(body)
	return len(body) > 0 && (body[0] == '{' || body[0] == '[')
}

// build makes the request of one attempt.
func (c *call) build(ctx context.Context) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, c.request.Method, c.address.String(), bytes.NewReader(c.request.Body))
	if err != nil {
		return nil, err
	}
	header := request.Header
	header.Set("Accept", "application/json")
	header.Set("User-Agent", c.options.UserAgent)
	if c.away {
		request.Body, request.GetBody, request.ContentLength = nil, nil, 0
		return request, nil
	}

	if len(c.request.Body) > 0 {
		header.Set("Content-Type", "application/json")
	}
	for name, value := range c.options.Headers {
		header.Set(name, value)
	}
	for name, values := range c.request.Header {
		header[http.CanonicalHeaderKey(name)] = append([]string(nil), values...)
	}
	for name, value := range c.options.SecretHeaders {
		switch {
		case c.isAnonymous():
		case strings.EqualFold(name, "Cookie"):
			addCookie(header, value)
		default:
			header.Set(name, strings.TrimSpace(value))
		}
	}
	for _, credential := range c.sent {
		credential.attach(request)
	}
	if err := c.sign(request); err != nil {
		return nil, err
	}
	for name, values := range header {
		if err := checkHeader(name, strings.Join(values, ",")); err != nil {
			return nil, err
		}
	}
	if host := header.Get("Host"); host != "" && SameOrigin(c.base, c.endpoint) {
		request.Host = host
	}
	if !c.request.Repeatable {
		preventReplay(request)
	}
	return request, nil
}

// preventReplay stops net/http from sending a request again when a reused connection
// breaks. It does that for reads, and for whatever has one of two headers.
func preventReplay(request *http.Request) {
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := request.Header[name]; ok {
			delete(request.Header, name)
			request.Header[strings.ToLower(name)] = values
		}
	}
	switch request.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		request.Body, request.GetBody = io.NopCloser(request.Body), nil
	}
}

func checkHeader(name, value string) error {
	foreign := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	if at := strings.IndexFunc(name, foreign); at >= 0 || name == "" {
		// The rest could be a value that was put in the name by mistake.
		return fmt.Errorf("the header name that starts with %q is not valid", name[:max(at, 0)])
	}
	if strings.ContainsFunc(strings.TrimSpace(value), func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
		return fmt.Errorf("the value for %s holds a line break or another control character", name)
	}
	return nil
}
