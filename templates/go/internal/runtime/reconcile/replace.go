package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// reparents reports whether a Parent attribute now points somewhere else.
func (m *Memory) reparents(a *api.Attribute, planned, prior any) bool {
	if m.Origin == Found && (prior == nil || planned == nil) || m.Imported && value.SameSpelling(planned, prior) {
		return false
	}
	return !Same(a, planned, prior)
}

// replaces reports whether a configured value needs a new object. Removing a value never does.
func (m *Memory) replaces(a *api.Attribute, in scope, config, prior any) bool {
	in.frozen, in.unread = in.frozen || a.Replaces(), in.unread || a.Has(api.NeverRead)
	if a.Has(api.ServerKeys) {
		prior = m.Configured[in.path].own(a, prior, config)
	}
	switch {
	// An element has no name, and is an input as its collection is.
	case config == nil || !a.IsInput() && a.Name != "" || a.Has(api.CreateOption):
		return false
	case in.frozen && prior == nil && (m.Origin == Found || in.inCollection && in.unread || a.Has(api.Managing)):
		// Nothing says that the object was not made with this very value.
		return false
	case a.Type == api.Object && !value.IsUnknown(config):
		if in.frozen && a.Has(api.Variant) && prior == nil && (!in.unread || m.Origin == Made) {
			return true
		}
		return slices.ContainsFunc(api.InSchema(a.Attributes), func(field *api.Attribute) bool {
			at := in
			at.path = join(in.path, field.Name)
			return m.replaces(field, at, value.Fields(config)[field.Name], value.Fields(prior)[field.Name])
		})
	case in.frozen && prior == nil && in.unread:
		return m.Origin == Made && !m.mayBeMadeWith(a, in.path, config)
	case value.IsUnknown(config):
		return in.frozen
	case in.frozen:
		return differs(a, config, prior) && !m.replacingIsFutile(a, in.path, config, prior)
	}
	element := scope{path: in.path, unread: in.unread, inCollection: true}
	if a.HoldsObjects() && a.Type == api.Map {
		for key, entry := range value.Fields(config) {
			if old := value.Fields(prior)[key]; old != nil && m.replaces(a.Elem, element, entry, old) {
				return true
			}
		}
	} else if a.HoldsObjects() {
		was := matchStrictly(a, value.Elements(config), value.Elements(prior))
		for i, v := range was.left {
			if was.of(i) != nil && m.replaces(a.Elem, element, v, was.of(i)) {
				return true
			}
		}
	}
	return false
}

// switchesBack reports whether a flag may be going the way for which there is no call.
func switchesBack(r *api.Resource, a *api.Attribute, config, prior any) bool {
	if a.Type != api.Bool || config == nil || prior == nil || value.Equal(config, prior) {
		return false
	}
	way := r.OneWay(a.Name)
	return way != api.Always && wire.IsZero(a, prior) == (way == api.WhenCleared)
}

// mayBeMadeWith reports whether the create had a value that is never read, or had it by default.
func (m *Memory) mayBeMadeWith(a *api.Attribute, path string, v any) bool {
	if sum, given := m.MadeWith[path]; given {
		return sum == "" || value.IsKnown(v) && sum == valueHash(a, v)
	}
	return isDefault(a, v)
}

func isDefault(a *api.Attribute, v any) bool {
	usual, ok := wire.Default(a)
	return value.IsEmpty(v) || ok && Same(a, v, usual)
}

func valueHash(a *api.Attribute, v any) string {
	return hash(signature(a, v, nil, verbatim))
}

// Unsettable lists the create-only values that an update would store although the object may lack them.
// A plan replaces the object where it is sure of that, and cannot be where the value is write-only or the Origin is Untold.
func Unsettable(attributes []api.Attribute, memory *Memory, chosen, prior value.Object) []string {
	var paths []string
	eachLeaf(root(attributes), scope{}, chosen, func(a *api.Attribute, at scope, v any) {
		old, _ := value.At(prior, Place(at.path))
		// A secret that moves to its write-only twin was configured all along.
		isMoving := memory.Configured[at.path] != nil && memory.MadeWith[at.path] == ""
		if at.frozen && at.unread && old == nil && memory.Origin != Found && !isMoving &&
			!a.Has(api.CreateOption|api.Managing|api.Parent) && !memory.mayBeMadeWith(a, at.path, v) {
			paths = append(paths, at.path)
		}
	})
	return paths
}

// replacingIsFutile reports whether a new object would come no closer to a configured value:
// the server holds it in another form, or has already answered it with something else.
func (m *Memory) replacingIsFutile(a *api.Attribute, path string, config, prior any) bool {
	record := m.Configured[path]
	switch {
	case !value.IsKnown(config):
		return false
	case record != nil && (record.Unapplied || record.Answer == "") && Same(a, config, record.Sent):
		return true
	case record != nil:
		return record.standsFor(a, config) && !differs(a, record.Sent, prior)
	case m.Origin == Made:
		// What a mask hides, or a list has besides, is not what the user now asks for.
		return prior == nil && isDefault(a, config) || prior != nil && len(masksIn(a, prior)) == 0 && !a.Has(api.Rewritten) &&
			holds(a, config, prior) && (a.Elem == nil || holds(a, prior, config))
	}
	return prior != nil && holds(a, config, prior)
}

// differs reports whether a configured value asks for something other than the prior one.
// Fields that are not configured do not count, nor does an order that has no meaning.
func differs(a *api.Attribute, config, prior any) bool {
	switch {
	case value.IsUnknown(config):
		return true
	case wire.IsZero(a, config) && value.IsEmpty(prior):
		return false
	case a.Type == api.Object:
		for _, field := range api.InSchema(a.Attributes) {
			v, old := value.Fields(config)[field.Name], value.Fields(prior)[field.Name]
			if v != nil && field.IsInput() && !field.Has(api.CreateOption) && (old != nil || !field.Has(api.NeverRead)) && differs(field, v, old) {
				return true
			}
		}
		return false
	case a.Type == api.Map:
		for key, entry := range value.Fields(config) {
			if old, ok := value.Fields(prior)[key]; !ok || differs(a.Elem, entry, old) {
				return true
			}
		}
		return len(value.Fields(config)) != len(value.Fields(prior))
	case a.Elem != nil:
		was := matchAnswer(a, value.Elements(config), value.Elements(prior))
		for i, j := range was.partner {
			if j == unmatched || a.Has(api.Ordered) && i != j || differs(a.Elem, was.left[i], was.of(i)) {
				return true
			}
		}
		return len(was.left) != len(was.right)
	}
	return !Same(a, config, prior)
}
