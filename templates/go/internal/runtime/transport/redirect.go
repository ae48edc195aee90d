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

// Redirected is the outcome of a write that was answered by 301, 302 or 303. Servers say so both
// after doing the work and instead of doing it, so the write is neither repeated nor taken for done.
type Redirected struct {
	Response *Response
	// Target is where the answer points, or nil if it names no address.
	Target *url.URL
	// Place is Target as a message may show it.
	Place string

	failure error
}

func (r *Redirected) Error() string { return r.failure.Error() }
func (r *Redirected) Unwrap() error { return r.failure }

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

// redirect moves the call to the address that an answer names, or says why it may not go there.
func (c *call) redirect(ctx context.Context, answer *answer, earlier int) error {
	target, err := c.targetOf(answer)
	if c.writes() && answer.status != http.StatusTemporaryRedirect && answer.status != http.StatusPermanentRedirect {
		response, place := c.response(answer), c.show(target)
		c.uncertain = true
		doubt := fmt.Errorf("answered %d with a redirect to %s, which does not say whether it was carried out", answer.status, place)
		return &Redirected{Response: response, Target: target, Place: place, failure: c.fail(doubt)}
	}
	switch {
	case err != nil:
	case earlier == maxRedirects:
		err = fmt.Errorf("still redirected after %d redirects", maxRedirects)
	case !c.writes():
		err = c.mayReach(target)
	case !SameOrigin(target, c.base):
		err = fmt.Errorf("a write does not follow a redirect to another origin; if the API is at %s, set the %s to it", origin(target), cmp.Or(c.route.Server, "endpoint"))
	case IsAbove(target, c.address) || c.request.MayMoveTo != nil && !c.request.MayMoveTo(ctx, target):
		err = fmt.Errorf("the write did not follow the redirect to %s, which may affect other objects than this one", c.show(target))
	}
	if err != nil {
		return c.refusal(answer, err.Error())
	}
	c.moveTo(target)
	return nil
}

func (c *call) targetOf(answer *answer) (*url.URL, error) {
	location := answer.header.Get("Location")
	if location == "" {
		return nil, errors.New("the redirect names no address")
	}
	target, err := Resolve(c.address, location)
	if err != nil {
		return nil, fmt.Errorf("the redirect cannot be followed: %w", err)
	}
	return target, nil
}

// show words an address without its query, which may hold a credential.
func (c *call) show(address *url.URL) string {
	switch {
	case address == nil:
		return "no address"
	case SameOrigin(address, c.base):
		return c.redactor.path(address.EscapedPath())
	}
	return c.redactor.path(origin(address) + address.EscapedPath())
}

// IsAbove reports whether an address is the collection of another, or one of its parents.
func IsAbove(upper, lower *url.URL) bool {
	return strings.HasPrefix(strings.TrimRight(lower.EscapedPath(), "/"), strings.TrimRight(upper.EscapedPath(), "/")+"/")
}
