package tfvalue

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// A block is an object or a list like any other to the rest of the runtime. Here it gets the shape that Terraform
// knows it by: an object may be a list of one, and a list of blocks is empty where an attribute would be null.

const ofOne = api.ListOfOne | api.SetOfOne

func isReshaped(attributes []api.Attribute) bool {
	return api.Any(attributes, func(a *api.Attribute) bool { return a.Has(api.Block | api.NotComputed | ofOne) })
}

// reshape describes an attribute as Terraform sees it.
func reshape(a *api.Attribute) {
	if a.Has(api.NotComputed) {
		a.Is |= api.NeverRead
	}
	if a.Has(ofOne) {
		a.Type, a.Elem, a.Attributes = api.List, &api.Attribute{Type: api.Object, Attributes: a.Attributes}, nil
	}
	if a.Has(api.SetOfOne) {
		a.Type = api.Set
	}
}

// Values converts a configuration, a plan or a state whose schema is a Body. It is nil if that is null.
func Values(declared []api.Attribute, v tftypes.Value) value.Object {
	return FromBlocks(declared, Object(v))
}

// Raw is the reverse of Values. The earlier values are for Typed.
func Raw(declared []api.Attribute, t tftypes.Type, values value.Object, earlier ...tftypes.Value) tftypes.Value {
	return Typed(t, toBlocks(declared, values), earlier...)
}

// FromBlocks takes each object out of its list of one, and makes an empty list of blocks null.
func FromBlocks(declared []api.Attribute, values value.Object) value.Object {
	return eachShaped(declared, values, func(a *api.Attribute, v any) any {
		switch elements, isList := v.([]any); {
		case !isList:
			return v
		case len(elements) == 0:
			return nil
		case !a.Has(ofOne):
			return v
		case elements[0] == nil:
			return value.Object{}
		default:
			return elements[0]
		}
	})
}

func toBlocks(declared []api.Attribute, values value.Object) value.Object {
	return eachShaped(declared, values, func(a *api.Attribute, v any) any {
		switch {
		case value.IsUnknown(v):
			return v
		case v == nil && (a.Has(ofOne) || a.Elem != nil):
			return []any{}
		case a.Has(ofOne):
			return []any{v}
		}
		return v
	})
}

// eachShaped converts the values that Terraform has in another shape, at any depth.
func eachShaped(declared []api.Attribute, values value.Object, convert func(*api.Attribute, any) any) value.Object {
	if values == nil || !isReshaped(declared) {
		return values
	}
	var within func(a *api.Attribute, v any) any
	within = func(a *api.Attribute, v any) any {
		switch v := v.(type) {
		case []any:
			elements := make([]any, len(v))
			for i, element := range v {
				elements[i] = within(elementOf(a), element)
			}
			return elements
		case value.Object:
			if a.Type != api.Map {
				return eachShaped(a.Attributes, v, convert)
			}
			entries := value.Object{}
			for key, entry := range v {
				entries[key] = within(a.Elem, entry)
			}
			return entries
		}
		return v
	}
	values = value.Merge(values)
	for _, a := range api.InSchema(declared) {
		if isReshaped(a.Fields()) {
			values[a.Name] = within(a, values[a.Name])
		}
		if a.Has(api.Block | ofOne) {
			values[a.Name] = convert(a, values[a.Name])
		}
	}
	return values
}

// elementOf describes the elements of a list, or the one that an object is in its list of one.
func elementOf(a *api.Attribute) *api.Attribute {
	if a.Elem != nil {
		return a.Elem
	}
	return a
}
