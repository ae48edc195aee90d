// Package inventory finds the objects that exist, walking from parents to children.
package inventory

import (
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
	// Skipped says which lists were not read, and why.
	Skipped []string

	found map[*api.Resource][]value.Object
}

// Objects returns what the lists show of each of a resource's objects, its keys included.
func (inv *Inventory) Objects(ctx context.Context, r *api.Resource) ([]value.Object, error) {
	if objects, listed := inv.found[r]; listed {
		return objects, nil
	}
	if inv.found == nil {
		inv.found = map[*api.Resource][]value.Object{}
	}
	// This ends a resource that is its own ancestor.
	inv.found[r] = nil

	var objects []value.Object
	seen := map[string]bool{}
	for i := range r.Lists {
		// A list that does not take a given parent would show the objects of others.
		if slices.ContainsFunc(Parameters(r), func(name string) bool {
			return inv.Given[name] != nil && !slices.Contains(engine.Parameters(&r.Lists[i]), name)
		}) {
			continue
		}
		addresses, err := inv.addresses(ctx, r, &r.Lists[i])
		if err != nil {
			return nil, err
		}
		for _, at := range addresses {
			listed, err := inv.Session.Engine.List(ctx, r, &r.Lists[i], at)
			// A parent may have the feature turned off, or be closed to these credentials.
			if status := transport.StatusOf(err); status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusTooManyRequests {
				inv.Skipped = append(inv.Skipped, err.Error())
			} else if err != nil {
				return nil, err
			}
			for _, object := range listed {
				if id := lifecycle.ImportID(r, object); !seen[id] && len(engine.MissingKeys(r, object)) == 0 {
					seen[id] = true
					objects = append(objects, object)
				}
			}
		}
	}
	inv.found[r] = objects
	return objects, nil
}

// Parameters names the attributes that a resource's lists take.
func Parameters(r *api.Resource) []string {
	var names []string
	for i := range r.Lists {
		names = append(names, engine.Parameters(&r.Lists[i])...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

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
			return nil, nil
		}
		if err != nil {
			return nil, err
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
	parentName, _, _ := strings.Cut(a.Refers, ".")
	parent := inv.Session.Engine.Provider.Resource(parentName)
	if parent == nil || len(parent.Lists) == 0 {
		return nil, errNoParent
	}
	parents, err := inv.Objects(transport.Unhooked(ctx), parent)
	var choices []value.Object
	for _, object := range parents {
		choice, wanted := value.Object{}, true
		for _, other := range open {
			own := api.Find(r.Attributes, other)
			if field, ok := strings.CutPrefix(own.Refers, parentName+"."); ok {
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
