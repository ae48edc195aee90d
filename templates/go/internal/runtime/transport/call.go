package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const maxRedirects = 10

// call is one Request on its way through redirects and retries.
type call struct {
	*Client
	request Request
	screen  screen
	// path names the operation in errors.
	path string

	address *url.URL
	// away is set once the call has left the endpoint's origin. It then goes bare, even if it is sent back.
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

// follow sends the request, and again to wherever it is redirected.
func (c *call) follow(ctx context.Context) (*Response, error) {
	// Some servers answer 302 for "done, see there", and then refuse the write at that address.
	maybeDone := false
	for redirects := 0; ; redirects++ {
		answer, err := c.persist(ctx)
		if err != nil {
			return c.partial, err
		}
		status := answer.status
		// A sign-in page answers 200 to anything, and a delete must not pass for done because of it.
		if status/100 == 2 && redirects > 0 && c.writes() && mediaType(answer.header) == "text/html" && looksLikeMarkup(answer.body) {
			c.uncertain = c.uncertain || maybeDone
			return nil, c.fail(fmt.Errorf("redirected to a web page at %s; check the endpoint and the credentials", c.place()))
		}
		if status/100 == 2 || status == http.StatusSeeOther && c.writes() {
			return c.response(answer), nil
		}
		if !isRedirect(status) {
			if maybeDone && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed) {
				c.uncertain = true
			}
			if status < 500 && status != http.StatusTooManyRequests {
				return nil, c.refusal(answer, "")
			}
			return c.partial, c.refusal(answer, "")
		}
		maybeDone = maybeDone || status == http.StatusFound && c.writes()
		if err := c.redirect(answer.header.Get("Location"), redirects); err != nil {
			c.uncertain = c.uncertain || maybeDone
			return nil, c.refusal(answer, err.Error())
		}
	}
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func (c *call) redirect(location string, earlier int) error {
	if location == "" {
		return errors.New("the redirect names no address")
	}
	if earlier == maxRedirects {
		return fmt.Errorf("still redirected after %d redirects", maxRedirects)
	}
	target, err := Resolve(c.address, location)
	if err != nil {
		return fmt.Errorf("the redirect cannot be followed: %w", err)
	}
	if c.writes() && !SameOrigin(target, c.endpoint) {
		return fmt.Errorf("a write is not sent on to another origin; if the API is at %s, set the endpoint to it", origin(target))
	}
	c.moveTo(target)
	return nil
}

// moveTo takes out of the address the credentials that a server copied into it.
func (c *call) moveTo(address *url.URL) {
	c.away = c.away || !SameOrigin(address, c.endpoint)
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
	c.address = address
}

// place is the current address as errors show it.
func (c *call) place() string {
	path := cmp.Or(c.address.EscapedPath(), "/")
	if c.away {
		path = origin(c.address) + path
	}
	return c.screen.text(path)
}

func (c *call) response(answer *answer) *Response {
	return &Response{Status: answer.status, Header: answer.header, Body: answer.body, URL: c.address, Repeated: c.uncertain}
}
