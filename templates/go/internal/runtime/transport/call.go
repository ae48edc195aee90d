package transport

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-template/internal/runtime/api"
)

// call is one Request on its way through redirects and retries.
type call struct {
	*Client
	request  Request
	redactor redactor
	// path names the operation in errors.
	path string

	route api.Route
	// base is the URL of the route's server, and chosen the sources of its credentials.
	base   *url.URL
	chosen []source
	// challenge is the one that digest authentication answers.
	challenge *challenge

	address *url.URL
	// asked is the first address, once the call has left it.
	asked *url.URL
	// away is set once the call has left its server's origin. It then goes bare, even if it is sent back.
	away bool
	// sent are the credentials of the latest attempt.
	sent []credential

	attempts int
	// uncertain is set once an attempt that did not succeed may have been carried out.
	uncertain bool
	// partial is a success whose body was lost.
	partial *Response
}

func (c *call) writes() bool {
	return c.request.Method != http.MethodGet && c.request.Method != http.MethodHead
}

// follow sends the request, and again to wherever it may be redirected.
func (c *call) follow(ctx context.Context) (*Response, error) {
	for redirects := 0; ; redirects++ {
		answer, err := c.persist(ctx)
		if err != nil {
			return c.partial, err
		}
		switch status := answer.status; {
		// A sign-in page answers 200 to anything, and a delete must not pass for done because of it.
		case status/100 == 2 && redirects > 0 && c.writes() && mediaType(answer.header) == "text/html" && looksLikeMarkup(answer.body):
			return nil, c.fail(fmt.Errorf("redirected to a web page at %s; check the endpoint and the credentials", c.place()))
		case status/100 == 2:
			return c.response(answer), nil
		case isRedirect(status):
			if err := c.redirect(ctx, answer, redirects); err != nil {
				return nil, err
			}
		case status < 500 && status != http.StatusTooManyRequests:
			return nil, c.refusal(answer, "")
		default:
			return c.partial, c.refusal(answer, "")
		}
	}
}

// moveTo takes out of the address the credentials that a server copied into it.
func (c *call) moveTo(address *url.URL) {
	c.away = c.away || !SameOrigin(address, c.base)
	dropParameters(address, func(name, value string) bool {
		for _, source := range c.sources {
			held := source.held()
			if held.in == InQuery && held.name == name && (!c.away || value == held.value) {
				return true
			}
			if c.away && len(held.secret) >= distinctLength && strings.Contains(value+" "+unescape(value), held.secret) {
				return true
			}
		}
		return false
	})
	c.asked, c.address = cmp.Or(c.asked, c.address), address
}

// place is the current address as errors show it.
func (c *call) place() string {
	path := cmp.Or(c.address.EscapedPath(), "/")
	if c.away {
		path = origin(c.address) + path
	}
	return c.redactor.path(path)
}

func (c *call) response(answer *answer) *Response {
	return &Response{Status: answer.status, Header: answer.header, Body: answer.body, URL: c.address, Asked: c.asked, Repeated: c.uncertain}
}
