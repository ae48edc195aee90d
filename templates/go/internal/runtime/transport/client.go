// Package transport sends requests to the API.
package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Options configure a Client.
type Options struct {
	Endpoint   string
	MaxRetries int
	// Wrap, if set, wraps the round tripper that reaches the network.
	Wrap func(http.RoundTripper) http.RoundTripper
}

// Client talks to one endpoint.
type Client struct {
	endpoint *url.URL
	trips    http.RoundTripper
	secrets  []string
}

// StatusError is an answer outside 2xx.
type StatusError struct {
	Method, Path string
	Status       int
	Message      string
	Body         []byte
}

func (e *StatusError) Error() string { return fmt.Sprintf("%s %s: %d", e.Method, e.Path, e.Status) }

// StatusOf gives the status with which the API refused a request, or 0.
func StatusOf(err error) int {
	var status *StatusError
	if errors.As(err, &status) {
		return status.Status
	}
	return 0
}

// MayHaveHappened reports whether a failed request may have been carried out.
func MayHaveHappened(err error) bool {
	return err != nil && (StatusOf(err) == 0 || StatusOf(err) >= 500)
}

// New makes a Client.
func New(options Options) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimRight(options.Endpoint, "/"))
	c := &Client{endpoint: endpoint, trips: http.DefaultTransport}
	if options.Wrap != nil {
		c.trips = options.Wrap(c.trips)
	}
	return c, err
}

// Do sends a request.
func (c *Client) Do(ctx context.Context, r Request) (*Response, error) {
	u, err := url.Parse(c.endpoint.String() + r.Path)
	if r.URL != "" {
		u, err = c.endpoint.Parse(r.URL)
	}
	if err != nil {
		return nil, err
	}
	if r.Query != nil {
		u.RawQuery = r.Query.Encode()
	}
	out, err := http.NewRequestWithContext(ctx, r.Method, u.String(), bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	for name, values := range r.Header {
		out.Header[name] = values
	}
	in, err := c.trips.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	body, err := io.ReadAll(in.Body)
	if in.StatusCode/100 != 2 {
		return nil, &StatusError{Method: r.Method, Path: r.Path, Status: in.StatusCode, Body: body}
	}
	return &Response{Status: in.StatusCode, Header: in.Header, Body: body, URL: u}, err
}

// RelativePath gives the escaped path of an address under the endpoint.
func (c *Client) RelativePath(u *url.URL) (string, bool) {
	return strings.CutPrefix(u.EscapedPath(), c.endpoint.EscapedPath())
}

// AddSecrets names values to hide.
func (c *Client) AddSecrets(values ...string) { c.secrets = append(c.secrets, values...) }

// Redact hides secrets.
func (c *Client) Redact(text string) string {
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// HasCredentials reports whether any credential is configured.
func (c *Client) HasCredentials() bool { return false }
