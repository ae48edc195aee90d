package inventory

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Names returns what people call an object that was found: the names of its parents but for the given ones, then its own.
func (inv *Inventory) Names(r *api.Resource, object value.Object) []string {
	var names []string
	var covered []string
	// The nearest parent goes first, since its names start with those of its own parents.
	for _, name := range slices.Backward(parentsOf(r)) {
		a := api.Find(r.Attributes, name)
		if object[name] == nil || a.Has(api.Sensitive) || inv.Given[name] != nil || a.Has(api.Shared) && inv.Session.Shared[name] != "" || slices.Contains(covered, name) {
			continue
		}
		parent, found, through := inv.parentOf(r, name, object)
		if found == nil {
			names = slices.Insert(names, 0, value.Text(object[name]))
			continue
		}
		names, covered = slices.Concat(inv.Names(parent, found), names), append(covered, through...)
	}
	return append(names, inv.ownNames(r, object)...)
}

// parentsOf names the attributes that say where an object lies: those in its address, then any that only a list takes.
func parentsOf(r *api.Resource) []string {
	isOwn := func(name string) bool { return r.IsKey(name) && !api.Find(r.Attributes, name).Has(api.Parent) }
	names := slices.DeleteFunc(slices.Clone(r.Keys), isOwn)
	if len(r.Lists) == 1 {
		names = append(names, slices.DeleteFunc(Parameters(r), r.IsKey)...)
	}
	return names
}

// parentOf returns the object that an attribute refers to, if it was listed, and all the attributes that refer to it.
func (inv *Inventory) parentOf(r *api.Resource, name string, object value.Object) (*api.Resource, value.Object, []string) {
	parent := inv.parentAt(r, name)
	if parent == nil || parent == r || slices.ContainsFunc(parentsOf(parent), func(own string) bool { return inv.parentAt(parent, own) == r }) {
		return nil, nil, nil
	}
	keys, through := value.Object{}, []string{}
	for _, own := range parentsOf(r) {
		if field, refers := strings.CutPrefix(api.Find(r.Attributes, own).Refers, parent.Name+"."); refers {
			keys[field], through = object[own], append(through, own)
		}
	}
	at := slices.IndexFunc(inv.found[parent], func(other value.Object) bool { return has(other, keys) })
	if at < 0 {
		return nil, nil, nil
	}
	return parent, inv.found[parent][at], through
}

// ownNames returns an object's own keys, with its name in the place of the last unless the user chose that.
func (inv *Inventory) ownNames(r *api.Resource, object value.Object) []string {
	var names []string
	var last *api.Attribute
	for _, key := range r.Keys {
		if a := api.Find(r.Attributes, key); !a.Has(api.Parent|api.Sensitive) && object[key] != nil {
			if last != nil && inv.Given[last.Name] != nil {
				names = names[:len(names)-1]
			}
			names, last = append(names, value.Text(object[key])), a
		}
	}
	if last != nil && (!last.Has(api.Required) || last.Type != api.String || r.Kind == api.Association) {
		names[len(names)-1] = cmp.Or(nameOf(r, object), names[len(names)-1])
	}
	return names
}

// nameOf returns the first of an object's natural keys that has a value.
func nameOf(r *api.Resource, object value.Object) string {
	paths := []string{"name", "username", "login", "title", "label"}
	if r.Lookup != nil {
		paths = r.Lookup.By
	}
	for _, path := range paths {
		root, _, _ := strings.Cut(path, ".")
		name, _ := value.At(object, strings.ReplaceAll(path, ".", "/"))
		if a := api.Find(r.Attributes, root); a != nil && !a.Has(api.Sensitive|api.Parent) && value.Text(name) != "" && value.Fields(name) == nil {
			return value.Text(name)
		}
	}
	return ""
}
