package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

const longestAnswer = 1 << 20

type exchange struct {
	Method string `json:"method"`
	Writes bool   `json:"writes"`
	Path   string `json:"path"`
	Status int    `json:"status"`
}

// requestLog notes every request of one order, and the answers to its last one and to its last write.
type requestLog struct {
	next          http.RoundTripper
	exchanges     []exchange
	last, written []byte
}

func newRequestLog(next http.RoundTripper) requestLog {
	return requestLog{next: next, exchanges: []exchange{}}
}

func (l *requestLog) RoundTrip(request *http.Request) (*http.Response, error) {
	writes := request.Method != http.MethodGet && !transport.IsReading(request.Context())
	l.exchanges = append(l.exchanges, exchange{Method: request.Method, Path: request.URL.EscapedPath(), Writes: writes})
	response, err := l.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	l.exchanges[len(l.exchanges)-1].Status = response.StatusCode
	// If this read fails, so does the caller's of the rest.
	l.last, _ = io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	if writes {
		l.written = l.last
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(l.last), response.Body), response.Body}
	return response, nil
}

func parsed(body []byte) any {
	document, _ := value.Parse(string(body))
	return document
}

// numberMark starts a string that stands for a number which JavaScript would round. A rounded id is someone else's.
const numberMark = "\x00number "

func guarded(v any) any {
	return mapLeaves(v, func(leaf any) any {
		if n, ok := leaf.(json.Number); ok && len(n) > len(strconv.Itoa(1<<49)) {
			return numberMark + string(n)
		}
		return leaf
	})
}

func exact(values value.Object) value.Object {
	return value.Fields(mapLeaves(values, func(leaf any) any {
		if text, ok := leaf.(string); ok && strings.HasPrefix(text, numberMark) {
			return json.Number(strings.TrimPrefix(text, numberMark))
		}
		return leaf
	}))
}

func mapLeaves(v any, change func(any) any) any {
	switch v := v.(type) {
	case value.Object:
		fields := value.Object{}
		for name, field := range v {
			fields[name] = mapLeaves(field, change)
		}
		return fields
	case []value.Object:
		return mapEach(v, change)
	case []any:
		return mapEach(v, change)
	}
	return change(v)
}

func mapEach[T any](elements []T, change func(any) any) []any {
	changed := make([]any, len(elements))
	for i, element := range elements {
		changed[i] = mapLeaves(element, change)
	}
	return changed
}
