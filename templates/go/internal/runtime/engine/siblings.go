package engine

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/paging"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrUnlisted means that the API has no list that would show the object.
var ErrUnlisted = errors.New("the API has no list of these objects")

// nearestList returns the narrowest of a resource's lists that an address can fill in, and the values that it takes.
func nearestList(r *api.Resource, at value.Object) (nearest *api.Call, parents value.Object) {
	for i := range r.Lists {
		call, taken := scoped(r, r.Lists[i]), value.Object{}
		if _, err := wire.Expand(call.Path, at); err != nil {
			continue
		}
		for _, name := range wire.Placeholders(call.Path) {
			taken[name] = at[name]
		}
		for _, param := range call.Params {
			if v := at[param.From]; v != nil && !value.IsUnknown(v) {
				taken[param.From] = v
			}
		}
		if nearest == nil || len(taken) > len(parents) {
			nearest, parents = call, taken
		}
	}
	return nearest, parents
}

// scoped returns a call with the parameters that the object's read requires besides its keys, such as a tenant or a region.
func scoped(r *api.Resource, call api.Call) *api.Call {
	if r.Read == nil {
		return &call
	}
	for _, param := range r.Read.Params {
		a := api.Find(r.Attributes, param.From)
		isScope := a != nil && param.In != api.Body && (a.Has(api.Required|api.Shared) || param.Default != "") && (a.Has(api.Parent) || !r.IsKey(a.Name))
		if isScope && !slices.ContainsFunc(call.Params, func(own api.Param) bool { return own.Name == param.Name }) {
			call.Params = append(slices.Clip(call.Params), param)
		}
	}
	return &call
}

// withoutArguments is what another object's call sends when none of its attributes is set.
// A parameter that the object's own read has too is left to scoped.
func withoutArguments(params []api.Param, object *api.Resource) []api.Param {
	var kept []api.Param
	for _, param := range params {
		isOwn := object.Read != nil && slices.ContainsFunc(object.Read.Params, func(own api.Param) bool {
			return own.Name == param.Name && own.From != "" && own.Default != ""
		})
		if param.From == "" || param.Default != "" && !isOwn {
			param.From = ""
			kept = append(kept, param)
		}
	}
	return kept
}

// Siblings returns every object under the parents of an address.
func (e *Engine) Siblings(ctx context.Context, r *api.Resource, at value.Object) ([]value.Object, error) {
	call, parents := nearestList(r, at)
	// A list under other parents may lack an object that exists.
	if call == nil || slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return a.Has(api.Parent) && at[a.Name] != nil && parents[a.Name] == nil
	}) {
		return nil, ErrUnlisted
	}
	return e.List(ctx, r, call, parents)
}

// someSiblings returns what the first pages of the nearest list show. It proves that an object exists, and never that it does not.
func (e *Engine) someSiblings(ctx context.Context, r *api.Resource, at value.Object) ([]value.Object, error) {
	call, parents := nearestList(r, at)
	if call == nil {
		return nil, ErrUnlisted
	}
	request, err := Build(r, call, parents, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	elements, err := e.lists.get(ctx, request, "start of "+call.Unwrap, func() ([]any, error) { return e.list(ctx, call, request, fewPages) })
	if errors.Is(err, paging.ErrIncomplete) {
		err = nil
	}
	return e.objectsIn(r, slices.DeleteFunc(slices.Clone(elements), func(element any) bool { return saysDeleted(r, element) }), parents), err
}

// Elements returns the nearest list as the server words it. It is an error if that has more than a few pages.
func (e *Engine) Elements(ctx context.Context, r *api.Resource, at value.Object) ([]any, error) {
	call, parents := nearestList(r, at)
	if call == nil {
		return nil, ErrUnlisted
	}
	request, err := Build(r, call, parents, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	pages := 0
	return paging.All(ctx, e.Client, request, call.Paging, func(body any) ([]any, error) {
		if pages++; pages > fewPages {
			return nil, paging.ErrIncomplete
		}
		return listIn(body, call.Unwrap)
	})
}

// IsListed reports whether the nearest list is seen to show the object.
func (e *Engine) IsListed(ctx context.Context, r *api.Resource, at value.Object) bool {
	siblings, _ := e.someSiblings(ctx, r, at)
	return shows(r, siblings, at)
}

func shows(r *api.Resource, objects []value.Object, at value.Object) bool {
	name := nameOf(r, at)
	return slices.ContainsFunc(objects, func(object value.Object) bool { return nameOf(r, object) == name })
}

// Exists reports whether a reading is of an object that lives.
func (e *Engine) Exists(ctx context.Context, r *api.Resource, at value.Object, reading *Reading) bool {
	return !saysDeleted(r, reading.Document) && !e.IsPlaceholder(ctx, r, at, reading)
}

// IsPlaceholder reports whether a reading is of no object. Some servers show a blank one under any name, or a link's default.
func (e *Engine) IsPlaceholder(ctx context.Context, r *api.Resource, at value.Object, reading *Reading) bool {
	if len(r.Keys) == 0 || len(r.Read.Match) > 0 || r.IAM != nil || r.Kind != api.Association && !isBlank(r, reading.Values) {
		return false
	}
	siblings, err := e.Siblings(ctx, r, at)
	if err == nil && !slices.ContainsFunc(siblings, func(object value.Object) bool { return len(MissingKeys(r, object)) > 0 }) {
		return !shows(r, siblings, at)
	}
	return e.ReadUnused(ctx, r, at) == nil
}

// ReadUnused reads beside an address, under a key that no object has, to show how the server answers for what does not exist.
func (e *Engine) ReadUnused(ctx context.Context, r *api.Resource, at value.Object) error {
	key := r.Keys[len(r.Keys)-1]
	unused, _ := wire.FromText(api.Find(r.Attributes, key), strconv.Itoa(math.MaxInt32-rand.N(1<<20)))
	_, err := e.Read(ctx, r, value.Merge(at, value.Object{key: unused}))
	return err
}

func isBlank(r *api.Resource, values value.Object) bool {
	return !slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return !r.IsKey(a.Name) && !a.Has(api.Parent) && !value.IsZero(values[a.Name]) && (a.IsInput() || a.IsTime() || a.Name == "id")
	})
}

// Earlier notes what exists under the parents of an object that is about to be created, with one list for the run.
// The function that it returns takes the new object's address, and reports whether that object was there before.
func (e *Engine) Earlier(ctx context.Context, r *api.Resource, at value.Object) func(created value.Object) bool {
	_, parents := nearestList(r, at)
	once, _ := e.earlier.LoadOrStore(r.Name+value.JSON(parents), sync.OnceValue(func() *sync.Map {
		names := &sync.Map{}
		// Credentials that may create need not be allowed to list.
		siblings, _ := e.someSiblings(ctx, r, at)
		for _, object := range siblings {
			names.Store(nameOf(r, object), true)
		}
		return names
	}))
	names := once.(func() *sync.Map)()
	return func(created value.Object) bool {
		_, listed := names.LoadOrStore(nameOf(r, created), true)
		// A server may give out the key of an object that this run has deleted or renamed.
		_, freed := e.touched.LoadAndDelete(nameOf(r, created))
		return listed && !freed
	}
}
