package validate

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// relations checks the rules between the attributes of one object.
func (c *checker) relations(attributes []api.Attribute, at place, config value.Object) {
	relations := api.Relations(attributes)
	var variants []string
	for _, a := range api.InSchema(attributes) {
		if a.Has(api.Variant) && a.IsInput() {
			variants = append(variants, a.Name)
		}
	}
	if len(variants) > 0 {
		relations = append(relations, api.Relation{Kind: api.ExactlyOne, Members: variants})
	}

	checked := map[string]bool{}
	for _, relation := range relations {
		// given counts the members that may yet be set too.
		given, set := 0, 0
		names := slices.Compact(slices.Sorted(slices.Values(relation.Members)))
		values := map[string]any{}
		for _, name := range names {
			if values[name] = c.member(attributes, at, config, name, names); values[name] != nil {
				given++
			}
			if isSet(values[name]) {
				set++
			}
		}
		list, own, other := strings.Join(names, ", "), relation.Members[0], relation.Members[len(relation.Members)-1]
		switch {
		case relation.Kind == api.Conflict && set > 1:
			c.fail(at.within(attributes, own), "cannot be set together with %s", other)
		case relation.Kind == api.Need && isSet(values[own]) && values[other] == nil:
			c.fail(at.within(attributes, own), "needs %s to be set too", other)
		case checked[list]:
		case relation.Kind == api.ExactlyOne && (given == 0 || set > 1):
			c.fail(at, "needs exactly one of: %s", list)
			checked[list] = true
		case relation.Kind == api.AtLeastOne && given == 0:
			c.fail(at, "needs at least one of: %s", list)
			checked[list] = true
		}
	}
}

func isSet(v any) bool { return v != nil && !value.IsUnknown(v) }

// member returns the value of a member of a relation. Its write-only twin or former name may have it, unless that is a member too.
func (c *checker) member(attributes []api.Attribute, at place, config value.Object, path string, members []string) any {
	if v := value.Dotted(config, path); v != nil {
		return v
	}
	holder, siblings := "", attributes
	if cut := strings.LastIndex(path, "."); cut > 0 && api.At(attributes, path) != nil {
		holder, siblings = path[:cut+1], api.At(attributes, path[:cut]).Attributes
	}
	for _, a := range siblings {
		if v := value.Dotted(config, holder+a.Name); a.AliasOf != "" && holder+a.AliasOf == path && v != nil && !slices.Contains(members, holder+a.Name) {
			return v
		}
	}
	twin, hasTwin := c.twins[strings.Join(append(slices.Clip(at.path), path), ".")]
	if hasTwin && !at.inCollection && (len(at.path) > 0 || !slices.Contains(members, twin.name)) {
		return twin.value
	}
	return nil
}

// within is the place of the attribute at a dotted path.
func (p place) within(attributes []api.Attribute, path string) place {
	for name := range strings.SplitSeq(path, ".") {
		a := api.Find(attributes, name)
		p, attributes = p.field(a), a.Attributes
	}
	return p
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
	drop := func(path string) {
		if path = api.Removable(attributes, path); api.At(attributes, path).Has(api.Optional) {
			value.Set(pruned, strings.ReplaceAll(path, ".", "/"), nil)
		}
	}
	relations := api.Relations(attributes)
	for _, relation := range relations {
		set := slices.DeleteFunc(slices.Clone(relation.Members), func(path string) bool { return value.Dotted(pruned, path) == nil })
		kept := slices.IndexFunc(set, func(path string) bool { return !value.IsZero(value.Dotted(pruned, path)) })
		if kept < 0 {
			kept = len(set) - 1
		}
		for _, path := range set {
			if relation.Excludes() && path != set[kept] {
				drop(path)
			}
		}
	}
	// What is dropped may be needed by another in its turn, in a chain as long as there are relations.
	for range relations {
		for _, relation := range relations {
			if own := relation.Members[0]; relation.Kind == api.Need && value.Dotted(pruned, own) != nil && value.Dotted(pruned, relation.Members[1]) == nil {
				drop(own)
			}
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
