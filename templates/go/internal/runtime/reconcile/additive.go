package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Within returns the entries of a map whose keys one of some others has.
func Within(entries any, others ...any) value.Object {
	kept := value.Object{}
	for _, other := range others {
		for key := range value.Fields(other) {
			if entry, present := value.Fields(entries)[key]; present {
				kept[key] = entry
			}
		}
	}
	return kept
}

// isByKey reports whether only the configured keys of a value are managed.
func isByKey(a *api.Attribute) bool {
	return a.Has(api.Additive | api.ServerKeys)
}

// own returns a value less the keys that are no business of Terraform's: those that are not configured, and that the
// last write neither set nor failed to remove. The record is nil if there was no such write.
func (record *Record) own(a *api.Attribute, v, configured any) any {
	if _, isObject := v.(value.Object); !isByKey(a) || !isObject {
		return v
	}
	if record == nil {
		return Within(v, configured)
	}
	left := value.Object{}
	for _, key := range record.Left {
		left[key] = nil
	}
	return Within(v, configured, record.Sent, left)
}

// others returns the entries that own leaves out.
func (record *Record) others(a *api.Attribute, v, configured any) value.Object {
	entries := value.Merge(value.Fields(v))
	for key := range value.Fields(record.own(a, v, configured)) {
		delete(entries, key)
	}
	return entries
}

// Settled reports whether the configured value of the attribute at a path asks for nothing that the prior one lacks.
// Until the attribute is first written, as after an import, the prior one has the server's keys and the server's order.
func (m *Memory) Settled(a *api.Attribute, path string, configured, prior any) bool {
	if a.Has(api.ServerKeys) {
		prior = m.Configured[path].own(a, prior, configured)
	}
	return Same(a, configured, prior) || m.Configured[path] == nil && isReordered(a, configured, prior)
}

// isReordered reports whether two lists of scalars have the same elements, in an order that does not count.
func isReordered(a *api.Attribute, x, y any) bool {
	if a.Type != api.List || a.Has(api.Ordered) || a.HoldsObjects() || !value.IsKnown(x) {
		return false
	}
	set := *a
	set.Type = api.Set
	return Same(&set, x, y)
}

// Staying lists the attributes from which a plan seems to take keys of the server's, although they stay.
func (m *Memory) Staying(attributes []api.Attribute, plan, prior value.Object) []string {
	var paths []string
	eachLeaf(root(attributes), scope{}, plan, func(a *api.Attribute, at scope, planned any) {
		old, _ := value.At(prior, Place(at.path))
		if a.Has(api.ServerKeys) && value.IsKnown(planned) && len(m.Configured[at.path].others(a, old, planned)) > 0 {
			paths = append(paths, at.path)
		}
	})
	return paths
}

// withOthers adds to the managed entries of a map those that others have set, which an overwrite would lose.
func (o *outgoing) withOthers(a *api.Attribute, path string, managed, current any) any {
	entries, isObject := managed.(value.Object)
	if !isObject && managed != nil {
		return managed
	}
	others := o.memory.Configured[path].others(a, current, managed)
	for key := range others {
		if place := join(path, key); slices.Contains(o.Refused, place) {
			delete(others, key)
		} else if a.Has(api.ServerKeys) && !o.isPatch() {
			// A server need not take back what it added.
			o.undeclared[place] = true
		}
	}
	if len(others) == 0 {
		return managed
	}
	return value.Merge(others, entries)
}
