package inventory

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// asked names the parents that the objects have to lie under.
func (inv *Inventory) asked() []string {
	if !inv.KeepsToGiven {
		return nil
	}
	return slices.DeleteFunc(value.Names(inv.Given), func(name string) bool { return inv.Given[name] == nil })
}

// Lacks names the given parents that a resource's objects do not lie under.
func (inv *Inventory) Lacks(r *api.Resource) []string {
	return slices.DeleteFunc(inv.asked(), func(name string) bool { return inv.isUnder(r, name, nil) })
}

// isUnder reports whether a resource's objects are the parent of this name, or lie under it at any depth.
func (inv *Inventory) isUnder(r *api.Resource, name string, below []*api.Resource) bool {
	return !slices.Contains(below, r) && slices.ContainsFunc(r.Lists, func(list api.Call) bool { return inv.keepsTo(r, &list, name, below) })
}

func (inv *Inventory) keepsTo(r *api.Resource, list *api.Call, name string, below []*api.Resource) bool {
	return inv.holderOf(r, name) != "" || slices.ContainsFunc(engine.Parameters(list), func(own string) bool {
		parent := inv.parentAt(r, own)
		return parent != nil && inv.isUnder(parent, name, append(below, r))
	})
}

// holderOf returns the attribute that holds a parent's value: one of that name or, in the parent itself, its key.
func (inv *Inventory) holderOf(r *api.Resource, name string) string {
	if isAddress(r, name) {
		return name
	}
	for _, child := range inv.Session.Engine.Provider.Resources {
		if isAddress(child, name) {
			if field, isChild := strings.CutPrefix(api.Find(child.Attributes, name).Refers, r.Name+"."); isChild {
				return field
			}
		}
	}
	return ""
}

func isAddress(r *api.Resource, name string) bool {
	return r.IsKey(name) || slices.Contains(Arguments(r), name)
}

// parentAt returns the resource that an attribute refers to, if any.
func (inv *Inventory) parentAt(r *api.Resource, name string) *api.Resource {
	parent, _, _ := strings.Cut(api.Find(r.Attributes, name).Refers, ".")
	return inv.Session.Engine.Provider.Resource(parent)
}

// showsOthers reports whether a list would show objects of other parents than the given ones.
func (inv *Inventory) showsOthers(r *api.Resource, list *api.Call) bool {
	return slices.ContainsFunc(Parameters(r), func(name string) bool {
		return inv.Given[name] != nil && !slices.Contains(engine.Parameters(list), name)
	}) || slices.ContainsFunc(inv.asked(), func(name string) bool { return inv.isUnder(r, name, nil) && !inv.keepsTo(r, list, name, nil) })
}

// givenFor returns the values that a resource's objects must have, under its own names for them.
func (inv *Inventory) givenFor(r *api.Resource) value.Object {
	values := value.Object{}
	for _, name := range inv.asked() {
		if holder := inv.holderOf(r, name); holder != "" {
			values[holder] = inv.Given[name]
		}
	}
	return values
}

func has(object, values value.Object) bool {
	return !slices.ContainsFunc(value.Names(values), func(name string) bool {
		return !value.SameSpelling(value.Text(object[name]), value.Text(values[name]))
	})
}

// addressBelow returns the parameters of a list that lies below another object of the same kind, as a group's subgroups do.
// It returns nil for any other list.
func addressBelow(r *api.Resource, list *api.Call, object value.Object) value.Object {
	if r.Read == nil || len(r.Read.Match) > 0 {
		return nil
	}
	own, theirs := wire.Placeholders(r.Read.Path), wire.Placeholders(list.Path)
	isBelow := strings.HasPrefix(wire.Fill(list.Path, nil), strings.TrimSuffix(wire.Fill(r.Read.Path, nil), "/")+"/")
	if !isBelow || len(own) == 0 || len(theirs) != len(own) || len(engine.Parameters(list)) != len(own) {
		return nil
	}
	at := value.Object{}
	for i, name := range theirs {
		at[name], _ = wire.FromText(api.Find(r.Attributes, name), value.Text(object[own[i]]))
	}
	return at
}
