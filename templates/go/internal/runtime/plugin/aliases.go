package plugin

import (
	"context"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/upgrade"
	"terraform-provider-template/internal/runtime/value"
)

// aliases lets the former names of attributes stand for the new ones. The lifecycle sees only the new.
func (s *step) aliases(_ context.Context, shared *hook.Step, next func() error) error {
	attributes := s.declared.Attributes
	moves := aliasMoves(attributes, "")
	if len(moves) == 0 {
		return next()
	}
	for _, move := range moves {
		upgrade.Move(s.Memory, move)
	}
	inner := *s.Resource
	inner.Attributes = withoutAliases(inner.Attributes)
	s.Resource = &inner

	config, prior := shared.Config, shared.Prior
	shared.Config, shared.Prior, shared.Plan = folded(attributes, config), folded(attributes, prior), folded(attributes, shared.Plan)
	err := next()
	shared.Config, shared.Prior = config, prior
	shared.Plan, shared.State = mirrored(attributes, shared.Plan), mirrored(attributes, shared.State)
	return err
}

func aliasMoves(attributes []api.Attribute, at string) []api.Move {
	var moves []api.Move
	for _, a := range attributes {
		if a.AliasOf != "" {
			moves = append(moves, api.Move{From: at + a.Name, To: at + a.AliasOf})
			continue
		}
		inner := at + a.Name + "."
		for ; a.Elem != nil; a = *a.Elem {
			if a.Type == api.Map {
				inner += "*."
			}
		}
		moves = append(moves, aliasMoves(a.Attributes, inner)...)
	}
	return moves
}

func withoutAliases(attributes []api.Attribute) []api.Attribute {
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool { return a.AliasOf != "" })
	for i, a := range attributes {
		attributes[i].Attributes = withoutAliases(a.Attributes)
		if a.Elem != nil {
			attributes[i].Elem = &withoutAliases([]api.Attribute{*a.Elem})[0]
		}
	}
	return attributes
}

// folded has each value under its new name alone.
func folded(attributes []api.Attribute, values value.Object) value.Object {
	return eachAlias(attributes, values, func(fields value.Object, alias, name string) {
		if fields[name] == nil {
			fields[name] = fields[alias]
		}
		delete(fields, alias)
	})
}

// mirrored has each value under both of its names.
func mirrored(attributes []api.Attribute, values value.Object) value.Object {
	return eachAlias(attributes, values, func(fields value.Object, alias, name string) { fields[alias] = fields[name] })
}

func eachAlias(attributes []api.Attribute, values value.Object, change func(fields value.Object, alias, name string)) value.Object {
	if values == nil {
		return nil
	}
	var within func(a *api.Attribute, v any) any
	within = func(a *api.Attribute, v any) any {
		fields, isObject := v.(value.Object)
		switch elements, isList := v.([]any); {
		case isObject && a.Type == api.Object:
			return eachAlias(a.Attributes, fields, change)
		case isObject && a.HoldsObjects():
			fields = value.Merge(fields)
			for key, entry := range fields {
				fields[key] = within(a.Elem, entry)
			}
			return fields
		case isList && a.HoldsObjects():
			elements = slices.Clone(elements)
			for i, element := range elements {
				elements[i] = within(a.Elem, element)
			}
			return elements
		}
		return v
	}
	fields := value.Merge(values)
	for i, a := range attributes {
		if v, set := fields[a.Name]; set {
			fields[a.Name] = within(&attributes[i], v)
		}
	}
	for _, a := range attributes {
		if a.AliasOf != "" {
			change(fields, a.Name, a.AliasOf)
		}
	}
	return fields
}
