package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/paging"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Query reads a data source: its attributes or, for a list, its elements under Items.
func (e *Engine) Query(ctx context.Context, source *api.DataSource, attributes []api.Attribute, arguments value.Object) (value.Object, error) {
	e.Hide(source.Arguments, arguments)
	request, err := Build(&api.Resource{Attributes: source.Arguments}, &source.Read, arguments, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	request.SecretFields = append(request.SecretFields, wire.SecretFields(attributes)...)
	if source.Items == "" {
		reading, err := e.get(ctx, &api.Resource{Kind: api.Singleton, Read: &source.Read, Attributes: attributes}, request)
		if err != nil {
			return nil, err
		}
		return wire.Decode(attributes, reading.Document, nil), nil
	}

	elements, err := e.list(ctx, &source.Read, request, allPages)
	if errors.Is(err, paging.ErrLimited) {
		err = nil
	}
	items := make([]any, len(elements))
	for i, element := range elements {
		items[i] = wire.Decode(attributes, element, nil)
	}
	return value.Object{source.Items: items}, err
}

// List reads one of a resource's lists. Each object has the address that it was listed under.
func (e *Engine) List(ctx context.Context, r *api.Resource, call *api.Call, at value.Object) ([]value.Object, error) {
	request, err := Build(r, call, at, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	elements, err := e.list(ctx, call, request, allPages)
	if err != nil {
		return nil, err
	}
	return e.objectsIn(r, elements, at), nil
}

func (e *Engine) objectsIn(r *api.Resource, elements []any, at value.Object) []value.Object {
	// A list is the only place where some keys show, as the name of a member does.
	attributes := slices.Clone(r.Attributes)
	for i, a := range attributes {
		if r.IsKey(a.Name) && !a.Has(api.Parent) {
			attributes[i].Is &^= api.NeverRead
		}
	}
	var objects []value.Object
	for _, element := range elements {
		if element = elementIn(element, r); !isSoftDeleted(r, element) {
			object := value.Merge(wire.Decode(attributes, element, nil), at)
			e.Hide(r.Attributes, object)
			objects = append(objects, object)
		}
	}
	return objects
}

// Bounds on the pages of a list. A few serve a check that must stay cheap under a parent with very many objects.
const (
	allPages = math.MaxInt
	fewPages = 10
)

// list reads a list to its end, or else stops with no error after so many pages.
func (e *Engine) list(ctx context.Context, call *api.Call, request transport.Request, pages int) ([]any, error) {
	elements, err := paging.All(transport.Reading(ctx), e.Client, request, call.Paging, func(body any) ([]any, error) {
		if pages--; pages < 0 {
			return nil, paging.ErrIncomplete
		}
		return listIn(body, call.Unwrap)
	})
	if pages < 0 {
		return elements, nil
	}
	if errors.Is(err, errNoList) {
		err = fmt.Errorf("%s %s: %w", request.Method, call.Path, errNoList)
	} else if errors.Is(err, paging.ErrIncomplete) {
		err = fmt.Errorf("%s %s: %w", request.Method, call.Path, err)
	}
	return elements, err
}

type sharingKey struct{}

// SharingLists lets the reads under this context share one call for each list, until the next write.
// It suits a refresh, and not a read that waits for something to change.
func SharingLists(ctx context.Context) context.Context {
	return context.WithValue(ctx, sharingKey{}, true)
}

type listCache struct {
	pending sync.Map
}

func (c *listCache) get(ctx context.Context, request transport.Request, place string, fetch func() ([]any, error)) ([]any, error) {
	if ctx.Value(sharingKey{}) == nil {
		return fetch()
	}
	key := fmt.Sprint(request.Method, request.Path, request.Query, request.Escaped, request.Header, string(request.Body), place)
	once, _ := c.pending.LoadOrStore(key, sync.OnceValues(fetch))
	elements, err := once.(func() ([]any, error))()
	// What an incomplete list does show is still of use to the other reads.
	if err != nil && !errors.Is(err, paging.ErrIncomplete) {
		c.pending.Delete(key)
	}
	return elements, err
}

func (c *listCache) forget() {
	c.pending.Clear()
}
