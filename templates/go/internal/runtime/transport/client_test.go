package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/value"
)

type received struct {
	*http.Request
	body string
}

// script is a server that gives its replies in turn, and the last one from then on.
type script struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []received
}

func serve(t *testing.T, replies ...http.HandlerFunc) *script {
	s := &script{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.mutex.Lock()
		next := replies[min(len(s.requests), len(replies)-1)]
		s.requests = append(s.requests, received{r.Clone(t.Context()), string(body)})
		s.mutex.Unlock()
		next(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *script) seen() []received {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var fine = reply(200, `{}`)

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func cutOff(status int, body string) http.HandlerFunc {
	return reply(status, body, "Content-Length", "9999", "Location", "/things/7")
}

func connect(t *testing.T, options Options) *Client {
	t.Helper()
	options.MaxRetries, options.RetryDelay = DefaultMaxRetries, 100*time.Microsecond
	client, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestRetries(t *testing.T) {
	type replies = []http.HandlerFunc
	for name, test := range map[string]struct {
		replies          replies
		repeatable       bool
		attempts, status int
		fails, doubt     bool
	}{
		"passing faults":      {replies{hangUp, cutOff(200, `{"a`), reply(408, ""), reply(502, ""), reply(504, ""), fine}, true, 6, 0, false, true},
		"plain 500":           {replies{reply(500, "")}, true, 4, 500, true, true},
		"500 among 429s":      {replies{reply(429, ""), reply(429, ""), reply(429, ""), reply(500, ""), fine}, true, 5, 0, false, true},
		"endless 503":         {replies{reply(503, "")}, true, 9, 503, true, true},
		"404 after a reset":   {replies{hangUp, reply(404, "")}, true, 2, 404, true, true},
		"cut-off 404":         {replies{cutOff(404, `{"a`)}, true, 1, 404, true, false},
		"JSON that stops":     {replies{reply(200, `{"a":`, "Content-Type", "application/json"), fine}, true, 2, 0, false, true},
		"plain 403":           {replies{reply(403, "")}, true, 1, 403, true, false},
		"create, throttled":   {replies{reply(429, ""), reply(403, "", "X-RateLimit-Remaining", "0"), reply(503, "", "Retry-After", "0"), fine}, false, 4, 0, false, false},
		"create, declared":    {replies{reply(409, ""), fine}, false, 2, 0, false, false},
		"create, reset":       {replies{hangUp}, false, 1, 0, true, true},
		"create, cut off":     {replies{cutOff(201, `{`)}, false, 1, 0, true, true},
		"create, bare 503":    {replies{reply(503, "")}, false, 1, 503, true, true},
		"create, 501":         {replies{reply(501, "")}, false, 1, 501, true, false},
		"create, a long wait": {replies{reply(503, "", "Retry-After", "86400")}, false, 1, 503, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, test.replies...)
			response, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(),
				Request{Method: "POST", Path: "/things", Body: []byte(`{}`), Repeatable: test.repeatable, RetryStatuses: []int{409}})
			doubt := MayHaveHappened(err) || err == nil && response.Repeated
			if len(server.seen()) != test.attempts || StatusOf(err) != test.status || (err != nil) != test.fails || doubt != test.doubt {
				t.Errorf("%d attempts, doubt %v, error %v", len(server.seen()), doubt, err)
			}
		})
	}
}

func TestGarbledJSONIsReadAgain(t *testing.T) {
	labelled := func(body string) http.HandlerFunc { return reply(200, body, "Content-Type", "application/json") }
	garbled := labelled(`[{"name": "a{"error": "failed"}`)
	for name, test := range map[string]struct {
		method   string
		replies  []http.HandlerFunc
		attempts int
	}{
		"once":          {"GET", []http.HandlerFunc{garbled, fine}, 2},
		"always":        {"GET", []http.HandlerFunc{garbled}, 4},
		"after a write": {"PUT", []http.HandlerFunc{garbled}, 1},
		"lines of JSON": {"GET", []http.HandlerFunc{labelled("{}\n{}")}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, test.replies...)
			_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), Request{Method: test.method, Path: "/things", Repeatable: true})
			if len(server.seen()) != test.attempts || err != nil {
				t.Errorf("%d attempts, error %v", len(server.seen()), err)
			}
		})
	}
}

func TestCutOffSuccessKeepsItsHeaders(t *testing.T) {
	response, err := connect(t, Options{Endpoint: serve(t, cutOff(201, `{`)).URL}).Do(t.Context(), Request{Method: "POST"})
	if err == nil || response == nil || response.Status != 201 || response.Header.Get("Location") != "/things/7" {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestNoReplayOnReusedConnection(t *testing.T) {
	for _, request := range []Request{{Method: "POST", Header: http.Header{"Idempotency-Key": {"k"}}}, {Method: "GET"}} {
		server := serve(t, fine, hangUp, fine)
		client := connect(t, Options{Endpoint: server.URL})
		_, _ = client.Do(t.Context(), Request{})
		if _, err := client.Do(t.Context(), request); !MayHaveHappened(err) || len(server.seen()) != 2 {
			t.Errorf("%s: %d requests, error %v", request.Method, len(server.seen()), err)
		}
	}
}

func TestRequestThatNeverLeft(t *testing.T) {
	closed := serve(t, fine)
	closed.Close()
	_, err := connect(t, Options{Endpoint: closed.URL}).Do(t.Context(), Request{Method: "POST"})
	if err == nil || MayHaveHappened(err) || !strings.Contains(err.Error(), "after 5 attempts") {
		t.Error(err)
	}
}

func TestContextEndsAfterWrite(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	_, err := connect(t, Options{Endpoint: server.URL}).Do(ctx, Request{Method: "POST"})
	if !MayHaveHappened(err) || !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestPatientRequestOutlivesAnInterruptAndIsNotRepeated(t *testing.T) {
	for status, fails := range map[int]bool{201: false, 429: true} {
		ctx, cancel := context.WithCancel(t.Context())
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			cancel()
			time.Sleep(50 * time.Millisecond)
			w.WriteHeader(status)
		})
		_, err := connect(t, Options{Endpoint: server.URL}).Do(ctx, Request{Method: "POST", Patient: true})
		if (err != nil) != fails || MayHaveHappened(err) || len(server.seen()) != 1 {
			t.Errorf("%d: %d requests, error %v", status, len(server.seen()), err)
		}
	}
}

func TestAskedWait(t *testing.T) {
	for header, want := range map[[2]string]time.Duration{
		{"Retry-After", "7"}: 7 * time.Second, {"Retry-After", "soon"}: 0, {"Retry-After", "NaN"}: 0,
		{"Retry-After", "Sun, 13 Sep 2020 12:27:40 GMT"}: time.Minute,
		{"X-Ratelimit-Reset", "1600000005"}:              5 * time.Second,
	} {
		a := &answer{status: 429, header: http.Header{"Date": {"Sun, 13 Sep 2020 12:26:40 GMT"}, header[0]: {header[1]}}}
		if got := a.askedWait(); got != want {
			t.Errorf("%v: %v", header, got)
		}
	}
}

func TestPacing(t *testing.T) {
	for name, test := range map[string]struct {
		first http.HandlerFunc
		rate  float64
	}{"Retry-After": {reply(429, "", "Retry-After", "0.1"), 0}, "rate limit": {reply(429, ""), 10}} {
		start := time.Now()
		_, err := connect(t, Options{Endpoint: serve(t, test.first, fine).URL, RequestsPerSecond: test.rate}).Do(t.Context(), Request{})
		if took := time.Since(start); err != nil || took < 95*time.Millisecond {
			t.Errorf("%s: took %v, error %v", name, took, err)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	var dialled atomic.Int32
	server := httptest.NewUnstartedServer(fine)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			dialled.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	client := connect(t, Options{Endpoint: server.URL})
	for range 20 {
		var group sync.WaitGroup
		for range 15 {
			group.Go(func() { _, _ = client.Do(t.Context(), Request{Method: "POST"}) })
		}
		group.Wait()
	}
	if n := dialled.Load(); n == 0 || n > 45 {
		t.Errorf("%d connections for 300 requests", n)
	}
}

func TestAddressesAndLimits(t *testing.T) {
	server := serve(t, fine, reply(200, "0123456789"))
	client := connect(t, Options{Endpoint: server.URL + "/v1/", MaxResponseBytes: 5})
	_, _ = client.Do(t.Context(), Request{Path: "/é/a%2Fb?x=1", Query: map[string][]string{"q": {"a b"}}})
	if _, err := client.Do(t.Context(), Request{URL: "jobs/1", Repeatable: true}); !errors.Is(err, errTooLarge) {
		t.Error(err)
	}
	if _, err := client.Do(t.Context(), Request{Method: "DELETE", Path: "/things/.."}); err == nil {
		t.Error("a dot segment was sent")
	}
	if seen := server.seen(); len(seen) != 2 || seen[0].RequestURI != "/v1/%C3%A9/a%2Fb?x=1&q=a%20b" || seen[1].RequestURI != "/v1/jobs/1" {
		t.Errorf("%d requests: %s, %s", len(seen), seen[0].RequestURI, seen[1].RequestURI)
	}
}

func TestJSON(t *testing.T) {
	for body, want := range map[string]string{"": "null", "12345678901234567890": "12345678901234567890", "{} x": "error", "{}]": "error", `{"a`: "error"} {
		document, err := (&Response{Body: []byte(body)}).JSON()
		if (err != nil) != (want == "error") || err == nil && value.JSON(document) != want {
			t.Errorf("%q: %v, %v", body, document, err)
		}
	}
}

func TestNoConnectionIsKeptAfterAServerFault(t *testing.T) {
	server := serve(t, fine, reply(500, ""), fine)
	client := connect(t, Options{Endpoint: server.URL})
	for range 3 {
		_, _ = client.Do(t.Context(), Request{Method: "POST", Path: "/things", Body: []byte(`{}`)})
	}
	seen := server.seen()
	if seen[0].RemoteAddr != seen[1].RemoteAddr || seen[1].RemoteAddr == seen[2].RemoteAddr {
		t.Errorf("the requests came from %s, %s and %s", seen[0].RemoteAddr, seen[1].RemoteAddr, seen[2].RemoteAddr)
	}
}
