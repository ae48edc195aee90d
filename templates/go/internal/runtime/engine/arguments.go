package engine

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

func readsByArgument(r *api.Resource) bool {
	return r.Read != nil && len(r.Keys) > 0 && !slices.Contains(wire.Placeholders(r.Read.Path), r.Keys[len(r.Keys)-1])
}

// parent is an object that another names in an argument, so that no path leads from the one to the other.
type parent struct {
	resource *api.Resource
	// names holds the child's attribute for each of the parent's keys.
	names []string
}

// parentsOf returns the parents whose whole address is part of a resource's and whose key is an argument, the nearest first.
func (e *Engine) parentsOf(r *api.Resource) []parent {
	var parents []parent
	for _, other := range e.Provider.Resources {
		if !readsByArgument(other) || len(other.Keys) >= len(r.Keys) {
			continue
		}
		last := len(other.Keys) - 1
		at := slices.IndexFunc(r.Attributes, func(a api.Attribute) bool {
			return a.Has(api.Parent) && a.Refers == other.Name+"."+other.Keys[last]
		})
		if at >= 0 && !slices.ContainsFunc(other.Keys[:last], func(key string) bool { return !r.IsKey(key) }) {
			parents = append(parents, parent{other, append(slices.Clone(other.Keys[:last]), r.Attributes[at].Name)})
		}
	}
	slices.SortStableFunc(parents, func(a, b parent) int { return len(b.names) - len(a.names) })
	return parents
}

// confirmParentGone explains a list that was not found: it goes only with its parent.
func (e *Engine) confirmParentGone(ctx context.Context, p parent, child value.Object, listErr error) error {
	ctx, at := transport.Unhooked(ctx), value.Object{}
	for i, key := range p.resource.Keys {
		at[key] = child[p.names[i]]
	}
	switch _, err := e.Read(ctx, p.resource, at); {
	case errors.Is(err, ErrGone):
		return e.ConfirmGone(ctx, p.resource, at)
	case err != nil:
		return notConfirmed(err)
	}
	return notConfirmed(listErr)
}

// NominalPaths stands in for the path of an object that has none, so that its children can hear of a rename. It is never sent.
func NominalPaths(r *api.Resource) []string {
	if !readsByArgument(r) {
		return nil
	}
	return []string{nominalPath(r, r.Keys)}
}

// NominalParents returns the nominal paths of a resource's parents, with its own attributes for their keys.
func (e *Engine) NominalParents(r *api.Resource) []string {
	var paths []string
	for _, p := range e.parentsOf(r) {
		paths = append(paths, nominalPath(p.resource, p.names))
	}
	return paths
}

func nominalPath(r *api.Resource, keys []string) string {
	path := "/#" + r.Name
	for _, key := range keys {
		path += "/{" + key + "}"
	}
	return path
}
