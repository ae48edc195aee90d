package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// rivals holds, for each attribute that a configuration rules out, the configured ones that do so. All are dotted paths.
type rivals map[string][]string

// rivalsIn finds them in an object at a path, and in the single objects inside it.
func rivalsIn(attributes []api.Attribute, at string, config value.Object) rivals {
	found := rivals{}
	found.add(attributes, at, config)
	return found
}

func (found rivals) add(attributes []api.Attribute, at string, config value.Object) {
	for _, relation := range api.Relations(attributes) {
		for _, rival := range relation.Members {
			// A twin stands for its secret, and is no rival of it.
			if a := api.At(attributes, rival); !relation.Excludes() || a == nil || a.TwinOf != "" || value.Dotted(config, rival) == nil {
				continue
			}
			for _, member := range relation.Members {
				if path := api.Removable(attributes, member); value.Dotted(config, path) == nil {
					found[join(at, path)] = append(found[join(at, path)], join(at, rival))
				}
			}
		}
	}
	for i := range attributes {
		if a, fields := &attributes[i], value.Fields(config[attributes[i].Name]); a.Type == api.Object && fields != nil {
			found.add(a.Attributes, join(at, a.Name), fields)
		}
	}
}

// due returns the attributes that have to make way, with the objects around them. One that Terraform never set does so
// only for a rival that the server is seen to lack: a server may show one side as derived from the other.
func (found rivals) due(attributes []api.Attribute, memory *Memory, config, prior value.Object) texts {
	isNew := func(rival string) bool {
		a, was, now := AttributeAt(attributes, rival), value.Dotted(prior, rival), value.Dotted(config, rival)
		isUnread := a.Has(api.NeverRead) || api.Find(attributes, RootOf(rival)).Has(api.NeverRead|api.URLOnly)
		return !isUnread && (was == nil || unmoved(a, was, nil) && (!value.IsKnown(now) || !unmoved(a, now, nil)))
	}
	due := texts{}
	for path, others := range found {
		if value.Dotted(prior, path) == nil || memory.Configured[path] == nil && !slices.ContainsFunc(others, isNew) {
			continue
		}
		for cut := len(path); cut > 0; cut = strings.LastIndex(path[:cut], ".") {
			due[path[:cut]] = true
		}
	}
	return due
}

// WithoutDisplaced marks as omitted each SendEmpty attribute that a chosen one rules out.
func WithoutDisplaced(attributes []api.Attribute, values, chosen value.Object) value.Object {
	if values == nil || !sendsEmpty(attributes) {
		return values
	}
	values = value.Merge(values)
	for path := range rivalsIn(attributes, "", chosen) {
		holder := value.Fields(value.Dotted(values, path[:max(strings.LastIndex(path, "."), 0)]))
		if a := api.At(attributes, path); a != nil && a.Has(api.SendEmpty) && holder != nil {
			if _, isSent := holder[a.Name]; !isSent {
				value.Set(values, Place(path), wire.Omitted)
			}
		}
	}
	for i := range attributes {
		if a := &attributes[i]; values[a.Name] != nil {
			values[a.Name] = withoutDisplacedIn(a, values[a.Name])
		}
	}
	return values
}

func withoutDisplacedIn(a *api.Attribute, v any) any {
	switch v := v.(type) {
	case []any:
		if a.HoldsObjects() {
			elements := slices.Clone(v)
			for i, element := range v {
				elements[i] = withoutDisplacedIn(a.Elem, element)
			}
			return elements
		}
	case value.Object:
		if a.Type == api.Object {
			return WithoutDisplaced(a.Attributes, v, v)
		} else if a.HoldsObjects() {
			entries := value.Merge(v)
			for key, entry := range v {
				entries[key] = withoutDisplacedIn(a.Elem, entry)
			}
			return entries
		}
	}
	return v
}

func sendsEmpty(attributes []api.Attribute) bool {
	return slices.ContainsFunc(attributes, func(a api.Attribute) bool {
		return a.Has(api.SendEmpty) || sendsEmpty(a.Attributes) || a.Elem != nil && sendsEmpty(a.Elem.Attributes)
	})
}
