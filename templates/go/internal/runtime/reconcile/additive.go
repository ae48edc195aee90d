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

// lessServerKeys returns an answer without the keys that the server has added to the maps in a collection's elements.
func lessServerKeys(a *api.Attribute, answer, sent any) any {
	switch {
	case answer == nil || sent == nil || !takesServerKeys(a):
		return answer
	case a.Has(api.ServerKeys):
		return (&Record{Sent: sent}).own(a, answer, nil)
	case a.Type == api.Object || a.Type == api.Map:
		fields := value.Merge(value.Fields(answer))
		for name, field := range fields {
			if declared := part(a, name); declared != nil {
				fields[name] = lessServerKeys(declared, field, value.Fields(sent)[name])
			}
		}
		return fields
	}
	elements := slices.Clone(value.Elements(answer))
	m := matchAnswer(a, value.Elements(sent), elements)
	for i, j := range m.partner {
		if j != unmatched {
			elements[j] = lessServerKeys(a.Elem, elements[j], m.left[i])
		}
	}
	return elements
}

func takesServerKeys(a *api.Attribute) bool {
	return a.Has(api.ServerKeys) || a.Elem != nil && takesServerKeys(a.Elem) ||
		slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return takesServerKeys(&field) })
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
	if isByKey(a) {
		prior = m.Configured[path].own(a, prior, configured)
	}
	return Same(a, configured, prior) || m.Configured[path] == nil && isReordered(a, configured, prior)
}

// isReordered reports whether two lists of scalars or of collections have the same elements, in an order that does not count.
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
		if isByKey(a) && value.IsKnown(planned) && len(m.Configured[at.path].others(a, old, planned)) > 0 {
			paths = append(paths, at.path)
		}
	})
	return paths
}

// withOthers adds to the managed entries of a map those that others have set, which an overwrite would lose.
func (o *outgoing) withOthers(a *api.Attribute, at scope, managed, current any) any {
	entries, isObject := managed.(value.Object)
	// The plan has shown every key in a collection that the server did not take, so that goes as it is configured.
	if !isObject && managed != nil || at.inCollection && at.unapplied || o.WholeMaps && a.Has(api.ServerKeys) {
		return managed
	}
	record := o.memory.Configured[at.path]
	if at.inCollection {
		record = &Record{Sent: at.sent}
	}
	others := record.others(a, current, managed)
	for key := range others {
		if place := join(at.path, key); slices.Contains(o.Refused, place) {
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
