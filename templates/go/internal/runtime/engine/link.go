package engine

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Taken is a link that is gone because its parent, which has one at most, is linked to something else.
type Taken struct {
	// Keys are those of the link that the parent has.
	Keys value.Object
	gone error
}

func (t *Taken) Error() string { return t.gone.Error() }
func (t *Taken) Unwrap() error { return t.gone }

// remarks are what an answer says about itself. Names are simplified.
var remarks = []string{"message", "msg", "detail", "error", "errors", "errorcode", "code", "status", "success", "ok", "requestid"}

// readLink finds a link in the fields of its parent.
func (e *Engine) readLink(ctx context.Context, r *api.Resource, request transport.Request, at value.Object) (*Reading, error) {
	response, err := e.Client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	body, err := response.JSON()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", request.Method, r.Read.Path, err)
	}
	// A parent that is not linked may leave the field out, so only an answer that is a parent's can say so.
	parent, _ := value.At(body, r.Read.Unwrap)
	if !slices.ContainsFunc(value.Names(value.Fields(parent)), func(name string) bool { return !slices.Contains(remarks, simplify(name)) }) {
		return nil, fmt.Errorf("%s %s: the answer (status %d) %w", request.Method, r.Read.Path, response.Status, ErrNoFields)
	}

	keys := matchedKeys(r)
	found := wire.Decode(keys, parent, nil)
	for _, key := range keys {
		if found[key.Name] == nil && holdsOtherForm(parent, key.ReadPlace()) {
			return nil, fmt.Errorf("%s %s: the response's %s does not have the type that the spec gives it", request.Method, r.Read.Path, key.ReadPlace())
		}
	}
	gone := fmt.Errorf("%w (the response to %s %s does not show the association)", ErrGone, request.Method, r.Read.Path)
	switch {
	case matches(keys, found, at, value.Equal):
		return &Reading{Document: parent}, nil
	case slices.ContainsFunc(keys, func(key api.Attribute) bool { return value.IsZero(found[key.Name]) }):
		return nil, gone
	case matches(keys, found, at, value.SameSpelling):
		gone = &NearMiss{Keys: found, gone: gone}
	}
	return nil, &Taken{Keys: found, gone: gone}
}

// holdsOtherForm reports whether there is something on the way to a place that could not be read as a key.
func holdsOtherForm(document any, place string) bool {
	for _, segment := range value.Segments(place) {
		fields, isObject := document.(value.Object)
		if !isObject {
			break
		}
		document = fields[segment]
	}
	return !value.IsZero(document)
}
