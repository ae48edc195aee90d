package reconcile

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Chosen returns the planned values of just the attributes that are configured. The plan has
// the last word, because ignore_changes and named comparisons keep an earlier value.
func Chosen(attributes []api.Attribute, config, plan value.Object) value.Object {
	chosen := value.Object{}
	for _, a := range api.InSchema(attributes) {
		planned := plan[a.Name]
		if a.IsInput() && planned != nil && !value.IsUnknown(planned) && (config[a.Name] != nil || a.Has(api.Shared)) {
			chosen[a.Name] = choose(a, config[a.Name], planned)
		}
	}
	return chosen
}

func choose(a *api.Attribute, config, planned any) any {
	if config == nil {
		config = planned
	}
	if isByKey(a) && value.Fields(config) != nil && value.Fields(planned) != nil {
		// The plan may have kept a prior value with the server's keys in it.
		planned = Within(planned, config)
	}
	switch {
	case planned == nil:
		return nil
	case a.Type == api.Object:
		return Chosen(a.Attributes, value.Fields(config), value.Fields(planned))
	case a.Elem == nil:
		return planned
	case isReordered(a, config, planned):
		planned = config
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(planned) {
			entries[key] = choose(a.Elem, value.Fields(config)[key], entry)
		}
		return entries
	}
	elements, configured := value.Elements(planned), make([]any, len(value.Elements(planned)))
	if a.HoldsObjects() {
		m := matchStrictly(a, value.Elements(config), elements)
		for i, j := range m.partner {
			if j != unmatched {
				configured[j] = m.left[i]
			}
		}
	}
	chosen := make([]any, len(elements))
	for i, element := range elements {
		chosen[i] = choose(a.Elem, configured[i], element)
	}
	return chosen
}

// Fill returns the plan with each unknown taken from the answer, or null.
func Fill(attributes []api.Attribute, plan, answer value.Object) value.Object {
	return value.Fields(fill(root(attributes), plan, answer))
}

func fill(a *api.Attribute, planned, answer any) any {
	if value.IsUnknown(planned) {
		return answer
	}
	if value.IsKnown(planned) {
		return planned
	}
	if elements, ok := planned.([]any); ok {
		m := matchAnswer(a, elements, value.Elements(answer))
		filled := make([]any, len(elements))
		for i, element := range elements {
			filled[i] = fill(part(a, ""), element, m.of(i))
		}
		return filled
	}
	filled := value.Object{}
	for key, field := range value.Fields(planned) {
		if declared := part(a, key); declared != nil {
			filled[key] = fill(declared, field, value.Fields(answer)[key])
		}
	}
	return filled
}

// ReturnedOnlyByCreate lists the values that the answer to a create had and the read after it hid.
func ReturnedOnlyByCreate(attributes []api.Attribute, created, read value.Object) []string {
	var paths []string
	for _, a := range api.InSchema(attributes) {
		v := created[a.Name]
		switch {
		case value.IsEmpty(v) || a.Has(api.NeverRead):
		case hides(a, v, read, a.Name):
			paths = append(paths, a.Name)
		case a.Type == api.Object:
			for _, path := range ReturnedOnlyByCreate(a.Attributes, value.Fields(v), value.Fields(read[a.Name])) {
				paths = append(paths, join(a.Name, path))
			}
		}
	}
	return paths
}

// hides reports whether a read says less of a field than a create did.
func hides(a *api.Attribute, told any, read value.Object, name string) bool {
	shown, present := read[name]
	return !present || value.IsMask(shown) || a.Has(api.Sensitive) && a.Type == api.String && !value.Equal(told, shown)
}

// Overlay returns the read with the values at the given paths taken from another object.
func Overlay(read, from value.Object, paths []string) value.Object {
	merged := value.Merge(read)
	for _, path := range paths {
		v, _ := value.At(from, Place(path))
		value.Set(merged, Place(path), v)
	}
	return merged
}
