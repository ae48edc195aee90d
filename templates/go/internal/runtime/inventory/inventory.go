// Package inventory finds the objects that exist, walking from parents to children.
package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Inventory lists objects, and remembers them for their children. It is not safe for concurrent use.
type Inventory struct {
	Session *lifecycle.Session
	// Given holds values for the parameters of the lists. A parent that it names is not listed.
	Given value.Object
	// KeepsToGiven also leaves out the objects that a list shows beside a given parent, or under other parents.
	// It then follows the lists of subgroups and their like to any depth.
	KeepsToGiven bool
	// Skipped says which lists were not read, and why.
	Skipped []string

	found map[*api.Resource][]value.Object
	// reasons holds what each list of a resource came to.
	reasons map[*api.Resource][]string
}

// Objects returns what the lists show of each of a resource's objects, its keys included.
func (inv *Inventory) Objects(ctx context.Context, r *api.Resource) ([]value.Object, error) {
	if objects, listed := inv.found[r]; listed {
		return objects, nil
	}
	if inv.found == nil {
		inv.found, inv.reasons = map[*api.Resource][]value.Object{}, map[*api.Resource][]string{}
	}
	// This ends a resource that is its own ancestor.
	inv.found[r] = nil

	var objects []value.Object
	seen := map[string]bool{}
	add := func(list *api.Call, at value.Object) error {
		listed, err := inv.read(ctx, r, list, at)
		for _, object := range listed {
			if id := lifecycle.ImportID(r, object); !seen[id] {
				seen[id] = true
				objects = append(objects, object)
			}
		}
		return err
	}
	var nested []*api.Call
	for i := range r.Lists {
		list := &r.Lists[i]
		if inv.showsOthers(r, list) {
			continue
		}
		if at := addressBelow(r, list, nil); inv.KeepsToGiven && at != nil && inv.Given[wire.Placeholders(list.Path)[len(at)-1]] == nil {
			nested = append(nested, list)
			continue
		}
		addresses, err := inv.addresses(ctx, r, list)
		if err != nil {
			return nil, err
		}
		for _, at := range addresses {
			if err := add(list, at); err != nil {
				return nil, err
			}
		}
	}
	// The objects grow in number as their own lists are read.
	for i := 0; i < len(objects); i++ {
		for _, list := range nested {
			if err := add(list, addressBelow(r, list, objects[i])); err != nil {
				return nil, err
			}
		}
	}
	inv.found[r] = objects
	return objects, nil
}

// read returns the objects of one list that have their keys, and lie under the given parents.
func (inv *Inventory) read(ctx context.Context, r *api.Resource, list *api.Call, at value.Object) ([]value.Object, error) {
	listed, err := inv.Session.Engine.List(ctx, r, list, at)
	// A parent may have the feature turned off, or be closed to these credentials.
	if status := transport.StatusOf(err); status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusTooManyRequests {
		inv.Skipped = append(inv.Skipped, err.Error())
		inv.note(r, "%s %s was answered with status %d", list.Method, list.Path, status)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	given := inv.givenFor(r)
	for _, name := range readParameters(r) {
		for _, object := range listed {
			if object[name] == nil {
				object[name] = given[name]
			}
		}
		if inv.KeepsToGiven && slices.ContainsFunc(listed, func(object value.Object) bool { return object[name] == nil }) {
			reason := fmt.Sprintf("%s %s needs %s, which you must set", r.Read.Method, r.Read.Path, name)
			if inv.note(r, "%s", reason); !slices.Contains(inv.Skipped, reason) {
				inv.Skipped = append(inv.Skipped, reason)
			}
			return nil, nil
		}
	}
	keyed := slices.DeleteFunc(slices.Clone(listed), func(object value.Object) bool { return len(engine.MissingKeys(r, object)) > 0 })
	switch {
	case len(listed) == 0:
		inv.note(r, "%s %s lists none", list.Method, list.Path)
	case len(keyed) == 0:
		inv.note(r, "%s %s does not show their %s", list.Method, list.Path, strings.Join(engine.MissingKeys(r, listed[0]), " and "))
	default:
		inv.note(r, "%s %s lists none with the given %s", list.Method, list.Path, strings.Join(value.Names(given), " and "))
	}
	return slices.DeleteFunc(keyed, func(object value.Object) bool { return !has(object, given) }), nil
}

func (inv *Inventory) note(r *api.Resource, format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(inv.reasons[r], reason) {
		inv.reasons[r] = append(inv.reasons[r], reason)
	}
}

// WhyNone says why Objects has found none of a resource's objects.
func (inv *Inventory) WhyNone(r *api.Resource) string {
	return cmp.Or(strings.Join(inv.reasons[r], "; "), "none of its lists takes all the given parents")
}

// Parameters names the attributes that a resource's lists take.
func Parameters(r *api.Resource) []string {
	var names []string
	for i := range r.Lists {
		names = append(names, engine.Parameters(&r.Lists[i])...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Arguments names all that a query can be given: the parameters of the lists, and those that only the read needs.
func Arguments(r *api.Resource) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(Parameters(r), readParameters(r)...))))
}

// readParameters names the parts of an import ID that follow the keys.
func readParameters(r *api.Resource) []string { return r.ImportKeys()[len(r.Keys):] }

var errNoParent = errors.New("nothing gives its value")

// addresses returns the parameters for a list: one set for each parent.
func (inv *Inventory) addresses(ctx context.Context, r *api.Resource, list *api.Call) ([]value.Object, error) {
	addresses := []value.Object{{}}
	open := engine.Parameters(list)
	// The nearest parent goes first, since it knows its own parents.
	for _, name := range slices.Backward(open) {
		if len(addresses) == 0 || addresses[0][name] != nil {
			continue
		}
		choices, err := inv.choices(ctx, r, name, open)
		if errors.Is(err, errNoParent) {
			inv.Skipped = append(inv.Skipped, fmt.Sprintf("%s %s needs %s, and %s", list.Method, list.Path, name, err))
			inv.note(r, "%s %s needs %s, which you must set", list.Method, list.Path, name)
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if parent := inv.parentAt(r, name); len(choices) == 0 && len(inv.found[parent]) == 0 && parent != r {
			inv.note(r, "there is no %s to list them under, since %s", parent.Name, inv.WhyNone(parent))
		} else if len(choices) == 0 {
			inv.note(r, "no %s has the given values", parent.Name)
		}
		var combined []value.Object
		for _, at := range addresses {
			for _, choice := range choices {
				combined = append(combined, value.Merge(choice, at))
			}
		}
		addresses = combined
	}
	return addresses, nil
}

// choices returns the values that a parameter can have, each with the other parameters that the same parent gives.
func (inv *Inventory) choices(ctx context.Context, r *api.Resource, name string, open []string) ([]value.Object, error) {
	a := api.Find(r.Attributes, name)
	if given := inv.Given[name]; given != nil {
		return []value.Object{{name: given}}, nil
	}
	if shared, ok := wire.FromText(a, inv.Session.Shared[name]); ok && a.Has(api.Shared) && shared != "" {
		return []value.Object{{name: shared}}, nil
	}
	parent := inv.parentAt(r, name)
	if parent == nil || len(parent.Lists) == 0 {
		return nil, errNoParent
	}
	parents, err := inv.Objects(transport.Unhooked(ctx), parent)
	var choices []value.Object
	for _, object := range parents {
		choice, wanted := value.Object{}, true
		for _, other := range open {
			own := api.Find(r.Attributes, other)
			if field, ok := strings.CutPrefix(own.Refers, parent.Name+"."); ok {
				choice[other], _ = wire.FromText(own, value.Text(object[field]))
				wanted = wanted && (inv.Given[other] == nil || value.SameSpelling(inv.Given[other], choice[other]))
			}
		}
		if wanted && !value.IsEmpty(choice[name]) {
			choices = append(choices, choice)
		}
	}
	return choices, err
}
