package recording

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// Request is what counts of a request: it has no host, no credentials, and nothing that is new each time.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Content
}

// Response is what the provider can use of an answer.
type Response struct {
	Status int `json:"status"`
	Content
}

// Content has a Body if it is JSON or a form, and else a Text.
type Content struct {
	Headers value.Object `json:"headers,omitempty"`
	Body    any          `json:"body,omitempty"`
	Text    string       `json:"text,omitempty"`
}

func (r Request) String() string { return r.Method + " " + r.URL }

var (
	// Any other header of an answer could be a session's, so only those that say where and how much are kept.
	answerHeader = regexp.MustCompile(`(?i)^(content-(type|range)|etag|link|azure-asyncoperation|.*location|.*total.*)$`)
	// The provider makes up a key near the greatest 32-bit integer, to see how the API answers for no object.
	unusedKey = regexp.MustCompile(`\b214(6[4-9]|7[0-4])\d{5}\b`)
)

func writes(request *http.Request) bool {
	return request.Method != http.MethodGet && request.Method != http.MethodHead && !transport.IsReading(request.Context())
}

// drain reads a body, and leaves another in its place.
func drain(body *io.ReadCloser) ([]byte, error) {
	if *body == nil || *body == http.NoBody {
		return nil, nil
	}
	data, err := io.ReadAll(*body)
	err = errors.Join(err, (*body).Close())
	*body = io.NopCloser(bytes.NewReader(data))
	return data, err
}

func (d *declared) requestOf(request *http.Request, body []byte) Request {
	pairs := slices.DeleteFunc(strings.Split(request.URL.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		return pair == "" || d.passing[name]
	})
	address := request.URL.EscapedPath()
	if len(pairs) > 0 {
		address += "?" + strings.Join(pairs, "&")
	}
	content := contentOf(request.Header, body, func(name string) bool { return d.headers[name] })
	mediaType, parameters, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	switch {
	case parameters["boundary"] != "":
		content.Headers["Content-Type"], content.Body, content.Text = mediaType, partsOf(body, parameters["boundary"]), ""
	case mediaType == "application/x-www-form-urlencoded":
		content.Body, content.Text = formOf(string(body)), ""
	case content.Body == nil:
		content.Text = textOf(body)
	}
	for name := range d.passing {
		delete(value.Fields(content.Body), name)
	}
	if !writes(request) {
		address = unusedKey.ReplaceAllString(address, "2147483647")
	}
	return Request{request.Method, address, content}
}

func responseOf(response *http.Response, body []byte) Response {
	return Response{response.StatusCode, contentOf(response.Header, body, answerHeader.MatchString)}
}

func contentOf(header http.Header, body []byte, keeps func(name string) bool) Content {
	content := Content{Headers: value.Object{}}
	for name, values := range header {
		if name = http.CanonicalHeaderKey(name); keeps(name) {
			content.Headers[name] = strings.Join(values, ", ")
		}
	}
	if document, err := value.Parse(string(body)); err == nil && document != nil {
		content.Body = document
	} else {
		content.Text = strings.ToValidUTF8(string(body), "\uFFFD")
	}
	return content
}

// textOf gives the hash of what is not text.
func textOf(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

func formOf(text string) value.Object {
	// A field that cannot be decoded is left out, in a replay too.
	values, _ := url.ParseQuery(text)
	form := value.Object{}
	for name, texts := range values {
		for _, text := range texts {
			form[name] = append(value.Elements(form[name]), text)
		}
	}
	return form
}

func partsOf(body []byte, boundary string) value.Object {
	form := value.Object{}
	for parts := multipart.NewReader(bytes.NewReader(body), boundary); ; {
		part, err := parts.NextPart()
		if err != nil {
			return form
		}
		data, _ := io.ReadAll(part)
		var field any = textOf(data)
		if part.FileName() != "" {
			field = value.Object{"filename": part.FileName(), "type": part.Header.Get("Content-Type"), "content": field}
		}
		form[part.FormName()] = append(value.Elements(form[part.FormName()]), field)
	}
}

func (r Response) answer(request *http.Request) *http.Response {
	header, text := http.Header{}, r.Text
	for name, v := range r.Headers {
		header.Set(name, value.Text(v))
	}
	if r.Body != nil {
		text = value.JSON(r.Body)
	}
	return &http.Response{StatusCode: r.Status, Header: header, Body: io.NopCloser(strings.NewReader(text)), Request: request}
}

// rewriting changes each string and number of a document, and each key. A leaf comes with the names above it.
type rewriting struct {
	leaf func(under place, v any) any
	key  func(string) string
}

func (w rewriting) document(under place, v any) any {
	switch v := v.(type) {
	case nil, bool:
		return v
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = w.document(under, element)
		}
		return elements
	case value.Object:
		fields := value.Object{}
		for _, name := range value.Names(v) {
			field := w.document(under.below(v, name), v[name])
			if w.key != nil {
				name = w.key(name)
			}
			fields[name] = field
		}
		return fields
	}
	return w.leaf(under, v)
}

func (w rewriting) text(text string) string { return value.Text(w.leaf(place{}, text)) }

func (w rewriting) content(c Content) Content {
	return Content{value.Fields(w.document(place{}, c.Headers)), w.document(place{}, c.Body), w.text(c.Text)}
}

func (w rewriting) request(r Request) Request {
	return Request{r.Method, w.text(r.URL), w.content(r.Content)}
}

func (w rewriting) response(r Response) Response { return Response{r.Status, w.content(r.Content)} }

// visiting is a rewriting that only looks.
func visiting(visit func(under place, v any)) rewriting {
	return rewriting{leaf: func(under place, v any) any {
		visit(under, v)
		return v
	}}
}
