package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// NearMiss is an object that is not in its list, where one other has the same keys in another spelling.
// That may be the server's way to write them, or someone else's object: only the caller can know.
type NearMiss struct {
	// Keys are the other object's.
	Keys value.Object
	gone error
}

func (n *NearMiss) Error() string { return n.gone.Error() }
func (n *NearMiss) Unwrap() error { return n.gone }

// search picks the object out of a list, by its exact keys. It is gone only if the list was read to its end.
func (e *Engine) search(ctx context.Context, r *api.Resource, request transport.Request, at value.Object) (*Reading, error) {
	elements, err := e.lists.get(ctx, request, r.Read.Unwrap, func() ([]any, error) { return e.list(ctx, r.Read, request, allPages) })
	keys := matchedKeys(r)

	var respelled []value.Object
	readable := len(elements) == 0
	for _, element := range elements {
		found := wire.Decode(keys, element, nil)
		readable = readable || len(found) > 0
		switch {
		case matches(keys, found, at, value.Equal):
			return &Reading{Document: element}, nil
		case matches(keys, found, at, value.SameSpelling):
			respelled = append(respelled, found)
		}
	}
	gone := fmt.Errorf("%w (it is not in the response to %s %s)", ErrGone, request.Method, r.Read.Path)
	switch {
	case err != nil:
		return nil, err
	case !readable:
		return nil, fmt.Errorf("%s %s: the list's elements have no %s", request.Method, r.Read.Path, strings.Join(r.Read.Match, " or "))
	case len(respelled) == 1:
		return nil, &NearMiss{Keys: respelled[0], gone: gone}
	}
	return nil, gone
}

func matchedKeys(r *api.Resource) []api.Attribute {
	keys := make([]api.Attribute, len(r.Read.Match))
	for i, name := range r.Read.Match {
		keys[i] = *api.Find(r.Attributes, name)
		keys[i].Is &^= api.NeverRead
	}
	return keys
}

func matches(keys []api.Attribute, found, wanted value.Object, same func(a, b any) bool) bool {
	isNamed := slices.ContainsFunc(keys, func(key api.Attribute) bool { return wanted[key.Name] != nil && !value.IsUnknown(wanted[key.Name]) })
	return isNamed && !slices.ContainsFunc(keys, func(key api.Attribute) bool {
		got, want := found[key.Name], wanted[key.Name]
		if want == nil || value.IsUnknown(want) {
			return key.Has(api.Required | api.Output)
		}
		// A list may give a full name, such as projects/a/topics/b, where the path takes its end.
		text, _ := got.(string)
		isFullName := key.Has(api.URLOnly) && strings.Count(text, "/") > 2 && strings.HasSuffix(text, "/"+value.Text(want))
		return !same(got, want) && !isFullName
	})
}
