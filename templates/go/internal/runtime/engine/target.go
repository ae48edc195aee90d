package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// WithTarget adds to the body of a link what it needs of the object that it points to.
// A body that makes the link keeps the values that it has. One that undoes it gets today's, since the object may have been renamed.
func (e *Engine) WithTarget(ctx context.Context, r *api.Resource, at value.Object, document any, undoes bool) (any, error) {
	body := value.Fields(document)
	if r.Target == nil || body == nil {
		return document, nil
	}
	wanted := slices.DeleteFunc(slices.Clone(r.Target.Fields), func(name string) bool { return !undoes && body[name] != nil })
	if len(wanted) == 0 {
		return document, nil
	}
	target := &api.Resource{Name: r.Name + " target", Kind: api.Association, Read: &r.Target.Read, Keys: r.Keys, Attributes: r.Attributes}
	reading, err := e.Read(transport.Unhooked(ctx), target, at)
	switch {
	// The link's own call has the last word on an object that was not found.
	case errors.Is(err, ErrGone), err != nil && undoes:
		return document, nil
	case err != nil:
		// The cause is not wrapped: a read that was lost must not pass for a write that may have happened.
		return nil, fmt.Errorf("the association needs the %s of the object that it points to, which could not be read: %s", strings.Join(wanted, " and "), err.Error())
	}
	body = value.Merge(body)
	for _, name := range wanted {
		if v := value.Fields(reading.Document)[name]; v != nil {
			body[name] = v
		}
	}
	return body, nil
}
