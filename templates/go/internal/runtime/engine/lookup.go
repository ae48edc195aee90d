package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// mostNamed bounds the objects that an error names.
const mostNamed = 10

// finder is one lookup under way. Its errors name attributes and not their given values, which the user may have marked sensitive.
type finder struct {
	*Engine
	// resource has the lookup's arguments among its root attributes.
	resource *api.Resource
	given    value.Object
	// arguments are all that the lookup takes, and wanted those that are given.
	naturalKeys, arguments, wanted []api.Attribute
}

// FindKey returns the key of the one object that has exactly the given natural keys.
func (e *Engine) FindKey(ctx context.Context, r *api.Resource, given value.Object) (any, error) {
	searched, arguments := *r, r.LookupArguments()
	for _, a := range arguments {
		if !slices.Contains(r.Lookup.By, a.Name) && !slices.Contains(r.Lookup.Within, a.Name) {
			others := slices.DeleteFunc(slices.Clone(searched.Attributes), func(other api.Attribute) bool { return other.Name == a.Name })
			searched.Attributes = append(others, a)
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(arguments), func(a api.Attribute) bool { return given[a.Name] == nil })
	f := finder{Engine: e, resource: &searched, given: given, naturalKeys: r.NaturalKeys(), arguments: arguments, wanted: wanted}
	search, unusable := f.chooseList()

	// A filter may want another form of the value than the object shows, so only the whole list proves that there is none.
	if search != nil {
		if filters := f.filtersOf(search); len(filters) > 0 {
			candidates, err := f.listed(ctx, &search.List, filters...)
			if err != nil && !isBadRequest(err) {
				return nil, err
			}
			if found := f.matching(candidates, value.Equal); len(found) > 0 {
				return f.onlyKey(found, &search.List)
			}
		}
	}
	for i := range r.Lookup.Reads {
		read := &r.Lookup.Reads[i]
		if len(f.missing(read)) > 0 {
			continue
		}
		candidates, err := f.readByName(ctx, read)
		if err != nil {
			return nil, err
		}
		if found := f.matching(candidates, value.Equal); len(found) > 0 {
			return f.onlyKey(found, read)
		}
		unusable = fmt.Errorf("%s %s finds no object with this %s", read.Method, read.Path, f.wantedNames())
	}
	if search == nil {
		return nil, unusable
	}

	candidates, err := f.listed(ctx, &search.List)
	if err != nil {
		return nil, err
	}
	if found := f.matching(candidates, value.Equal); len(found) > 0 {
		return f.onlyKey(found, &search.List)
	}
	none := fmt.Sprintf("%s %s lists no object with this %s, among %d", search.List.Method, search.List.Path, f.wantedNames(), len(candidates))
	if near := f.matching(candidates, value.SameSpelling); len(near) > 0 {
		none += ". Values are compared exactly, and these differ only in spelling, such as case:\n" + f.named(near)
	}
	return nil, errors.New(none)
}

// isBadRequest reports whether the server refuses a shortcut, which leaves the whole list.
func isBadRequest(err error) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusUnprocessableEntity}, transport.StatusOf(err))
}

// chooseList returns the list that takes the most of the given values, or else what the lists lack.
func (f finder) chooseList() (*api.Search, error) {
	var best *api.Search
	var lacking []string
	for i := range f.resource.Lookup.Lists {
		search := &f.resource.Lookup.Lists[i]
		if missing := f.missing(&search.List); len(missing) > 0 {
			lacking = append(lacking, strings.Join(missing, " and "))
		} else if best == nil || len(Parameters(&search.List)) > len(Parameters(&best.List)) {
			best = search
		}
	}
	if len(lacking) == 0 {
		return best, fmt.Errorf("the API has no operation that finds an object by its %s", f.wantedNames())
	}
	return best, fmt.Errorf("a lookup by %s needs %s too", f.wantedNames(), strings.Join(slices.Compact(lacking), ", or "))
}

// Parameters names the attributes that a call takes, in its path and beside it.
func Parameters(call *api.Call) []string {
	names := wire.Placeholders(call.Path)
	for _, param := range call.Params {
		if param.From != "" {
			names = append(names, param.From)
		}
	}
	return names
}

// missing names what a call cannot do without, and is not given.
func (f finder) missing(call *api.Call) []string {
	return slices.DeleteFunc(Parameters(call), func(name string) bool {
		isOptional := !slices.Contains(wire.Placeholders(call.Path), name) && !slices.Contains(f.resource.Lookup.Within, name)
		return f.given[name] != nil || isOptional
	})
}

// filtersOf returns the filters for the given values. One that serves several attributes takes the first.
func (f finder) filtersOf(search *api.Search) []api.Param {
	var filters []api.Param
	for _, filter := range search.Filters {
		if f.given[filter.From] != nil && !slices.ContainsFunc(filters, func(other api.Param) bool { return other.Name == filter.Name }) {
			filters = append(filters, filter)
		}
	}
	return filters
}

// listed reads a list to its end. A part of one could hide a second match.
func (f finder) listed(ctx context.Context, call *api.Call, filters ...api.Param) ([]value.Object, error) {
	filtered := *call
	filtered.Params = slices.Concat(call.Params, filters)
	request, err := Build(f.resource, &filtered, f.given, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	elements, err := f.list(ctx, call, request, allPages)
	if err != nil {
		return nil, err
	}
	var candidates []value.Object
	for _, element := range elements {
		if element = elementIn(element, f.resource); !isSoftDeleted(f.resource, element) {
			candidates = append(candidates, f.candidate(call, element))
		}
	}
	return candidates, nil
}

func (f finder) readByName(ctx context.Context, call *api.Call) ([]value.Object, error) {
	named := *f.resource
	named.Read = call
	request, err := Build(&named, call, f.given, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	reading, err := f.get(ctx, &named, request)
	switch {
	case IsGone(&named, err) || isBadRequest(err) || errors.Is(err, ErrNoFields) || err == nil && isSoftDeleted(&named, reading.Document):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return []value.Object{f.candidate(call, reading.Document)}, nil
}

// candidate reads an object's key and what it may be compared by. It has the parents that it was listed under.
func (f finder) candidate(call *api.Call, document any) value.Object {
	object := wire.Decode(f.resource.Attributes, document, f.given)
	f.Hide(f.resource.Attributes, object)
	for _, name := range Parameters(call) {
		if api.Find(f.naturalKeys, name) == nil {
			object[name] = f.given[name]
		}
	}

	key := api.Find(f.resource.Attributes, f.resource.Lookup.Key)
	field, _ := value.At(document, cmp.Or(call.KeyAt, key.ReadPlace()))
	text := value.Text(field)
	// A list may give a full name, such as projects/a/topics/b, where the path takes its end.
	if key.Has(api.URLOnly|api.NeverRead) && strings.Count(text, "/") > 2 && !strings.Contains(f.resource.Read.Path, "{+"+key.Name+"}") {
		text = text[strings.LastIndex(text, "/")+1:]
	}
	object[key.Name], _ = wire.FromText(key, text)
	return object
}

// matching returns the candidates that have the given values, each once.
func (f finder) matching(candidates []value.Object, same func(a, b any) bool) []value.Object {
	key := f.resource.Lookup.Key
	var found []value.Object
	for _, object := range candidates {
		differs := slices.ContainsFunc(f.wanted, func(a api.Attribute) bool { return !same(object[a.Name], f.given[a.Name]) })
		// A list may hold the objects of all parents.
		isElsewhere := slices.ContainsFunc(f.resource.Keys, func(name string) bool {
			return name != key && object[name] != nil && !value.SameSpelling(object[name], f.given[name])
		})
		isRepeated := func(other value.Object) bool { return value.Equal(other[key], object[key]) }
		if !differs && !isElsewhere && !slices.ContainsFunc(found, isRepeated) {
			found = append(found, object)
		}
	}
	return found
}

func (f finder) onlyKey(found []value.Object, call *api.Call) (any, error) {
	key := f.resource.Lookup.Key
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("%s %s lists %d objects with this %s. Choose one by its %s:\n%s", call.Method, call.Path, len(found), f.wantedNames(), key, f.named(found))
	case value.IsEmpty(found[0][key]):
		return nil, fmt.Errorf("%s %s shows the object without its %s", call.Method, call.Path, key)
	}
	return found[0][key], nil
}

func (f finder) wantedNames() string {
	names := make([]string, len(f.wanted))
	for i, a := range f.wanted {
		names[i] = a.Name
	}
	return strings.Join(names, " and ")
}

// named gives a line for each object, with its key and the arguments that could tell it from the others.
func (f finder) named(objects []value.Object) string {
	telling := slices.DeleteFunc(slices.Clone(f.arguments), func(a api.Attribute) bool {
		return f.given[a.Name] != nil || !slices.ContainsFunc(objects, func(other value.Object) bool { return !value.Equal(other[a.Name], objects[0][a.Name]) })
	})
	var lines strings.Builder
	for _, object := range objects[:min(len(objects), mostNamed)] {
		key := api.Find(f.resource.Attributes, f.resource.Lookup.Key)
		parts := []string{key.Name + " = " + value.JSON(object[key.Name])}
		if key.Has(api.Sensitive) {
			parts[0] = key.Name + " = (sensitive)"
		}
		for _, a := range telling {
			if !value.IsEmpty(object[a.Name]) {
				parts = append(parts, a.Name+" = "+value.JSON(object[a.Name]))
			}
		}
		lines.WriteString("\n  " + strings.Join(parts, ", "))
	}
	if len(objects) > mostNamed {
		fmt.Fprintf(&lines, "\n  and %d more", len(objects)-mostNamed)
	}
	return lines.String()
}
