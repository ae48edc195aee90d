package transport

import (
	"context"
	"errors"
)

// Interceptor runs in the place of Client.Do, which is next.
type Interceptor func(ctx context.Context, request Request, next func(Request) (*Response, error)) (*Response, error)

type interceptorKey struct{}

// Intercept returns a context whose requests go through the interceptor. Those that the interceptor itself makes do not.
func Intercept(ctx context.Context, interceptor Interceptor) context.Context {
	return context.WithValue(ctx, interceptorKey{}, interceptor)
}

// Unhooked returns a context for a request that is not about the resource at hand, and so is not for its hooks.
func Unhooked(ctx context.Context) context.Context { return Intercept(ctx, nil) }

// Do sends a request and reads the whole answer. A status outside 2xx is a *StatusError, but a
// write that is answered by 301, 302 or 303 gives a *Redirected. When a 2xx
// arrives but its body does not, Do returns the Response, with no Body, beside the error.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	interceptor, _ := ctx.Value(interceptorKey{}).(Interceptor)
	if interceptor == nil {
		return c.do(ctx, request)
	}
	var inner error
	response, err := interceptor(Unhooked(ctx), request, func(request Request) (response *Response, _ error) {
		response, inner = c.do(ctx, request)
		return response, inner
	})
	// The interceptor's own error may quote the request or the answer.
	if err != nil && (inner == nil || !errors.Is(err, inner)) {
		err = c.RedactError(err)
	}
	return response, err
}

type readingKey struct{}

// Reading marks the requests under a context as ones that change nothing, whatever their method.
func Reading(ctx context.Context) context.Context {
	return context.WithValue(ctx, readingKey{}, true)
}

// IsReading reports whether a context was made by Reading.
func IsReading(ctx context.Context) bool {
	return ctx.Value(readingKey{}) != nil
}
