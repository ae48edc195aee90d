package validate

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// relations checks the rules between the attributes of one object.
func (c *checker) relations(attributes []api.Attribute, at place, config value.Object) {
	isSet := func(name string) bool { return config[name] != nil && !value.IsUnknown(config[name]) }
	checked := map[string]bool{}
	group := func(names []string, exactly bool) {
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		list := strings.Join(names, ", ")
		set := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isSet(name) }))
		none := !slices.ContainsFunc(names, func(name string) bool { return config[name] != nil })
		switch {
		case checked[list]:
		case exactly && (none || set > 1):
			c.fail(at, "needs exactly one of: %s", list)
			checked[list] = true
		case none:
			c.fail(at, "needs at least one of: %s", list)
			checked[list] = true
		}
	}

	var variants []string
	for _, a := range api.InSchema(attributes) {
		if a.Has(api.Variant) && a.IsInput() {
			variants = append(variants, a.Name)
		}
		if len(a.ExactlyOneOf) > 0 {
			group(append([]string{a.Name}, a.ExactlyOneOf...), true)
		}
		if len(a.AtLeastOneOf) > 0 {
			group(append([]string{a.Name}, a.AtLeastOneOf...), false)
		}
		for _, other := range a.Conflicts {
			if isSet(a.Name) && isSet(other) {
				c.fail(at.field(a), "cannot be set together with %s", other)
			}
		}
		for _, other := range a.RequiredWith {
			if isSet(a.Name) && config[other] == nil {
				c.fail(at.field(a), "needs %s to be set too", other)
			}
		}
	}
	if len(variants) > 0 {
		group(variants, true)
	}
}

// Prune leaves out the optional values that a configuration could not hold, such as
// a 0 that stands for "not set", or the second of two fields that exclude each other.
func Prune(attributes []api.Attribute, state value.Object) value.Object {
	pruned := value.Merge(state)
	for _, a := range api.InSchema(attributes) {
		if a.IsInput() {
			pruned[a.Name] = pruneValue(a, state[a.Name])
		}
	}
	for _, a := range api.InSchema(attributes) {
		for _, other := range slices.Concat(a.Conflicts, a.ExactlyOneOf) {
			switch {
			case other == a.Name || pruned[a.Name] == nil || pruned[other] == nil:
			case value.IsZero(pruned[a.Name]):
				pruned[a.Name] = nil
			default:
				pruned[other] = nil
			}
		}
	}
	for _, a := range api.InSchema(attributes) {
		if slices.ContainsFunc(a.RequiredWith, func(other string) bool { return pruned[other] == nil }) && a.Has(api.Optional) {
			pruned[a.Name] = nil
		}
	}
	return pruned
}

func pruneValue(a *api.Attribute, v any) any {
	switch {
	case v == nil:
		return nil
	case a.Type == api.Object:
		v = Prune(a.Attributes, value.Fields(v))
	case a.HoldsObjects() && a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(v) {
			entries[key] = pruneValue(a.Elem, entry)
		}
		v = entries
	case a.HoldsObjects():
		elements := slices.Clone(value.Elements(v))
		for i := range elements {
			elements[i] = pruneValue(a.Elem, elements[i])
		}
		v = elements
	}
	c := &checker{}
	c.value(a, place{}, v)
	invalid := slices.ContainsFunc(c.problems, func(p Problem) bool { return !p.Warning || value.IsZero(v) })
	if a.Has(api.Optional) && !a.Has(api.Variant) && (invalid || lacksRequired(a, v)) {
		return nil
	}
	return v
}

// lacksRequired finds an object that the server shows in part, though it was never set.
func lacksRequired(a *api.Attribute, v any) bool {
	return a.Type == api.Object && slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool {
		return field.Has(api.Required) && !field.Has(api.NeverRead) && value.Fields(v)[field.Name] == nil
	})
}
