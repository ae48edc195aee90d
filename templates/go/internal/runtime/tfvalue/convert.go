// Package tfvalue converts between declarations and plain values on one side, and Terraform's types on the other.
package tfvalue

import (
	"encoding/json"
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/value"
)

// Plain converts one of Terraform's values. Null fields of a dynamic object are kept, since they are sent.
func Plain(v tftypes.Value) any {
	switch {
	case !v.IsKnown():
		return value.Unknown
	case v.IsNull():
		return nil
	}
	// As cannot fail below: each target is the one for the type just seen.
	switch v.Type().(type) {
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		var elements []tftypes.Value
		_ = v.As(&elements)
		plain := make([]any, len(elements))
		for i, element := range elements {
			plain[i] = Plain(element)
		}
		return plain
	case tftypes.Map, tftypes.Object:
		plain := value.Object{}
		for name, field := range fieldsOf(v) {
			plain[name] = Plain(field)
		}
		return plain
	}
	switch {
	case v.Type().Is(tftypes.Bool):
		var truth bool
		_ = v.As(&truth)
		return truth
	case v.Type().Is(tftypes.Number):
		number := new(big.Float)
		_ = v.As(&number)
		if number.IsInf() {
			return nil
		}
		return value.FromFloat(number)
	}
	var text string
	_ = v.As(&text)
	return text
}

// Object converts a resource's configuration, plan or state. It is nil if that is null.
func Object(v tftypes.Value) value.Object {
	return value.Fields(Plain(v))
}

func fieldsOf(v tftypes.Value) map[string]tftypes.Value {
	var fields map[string]tftypes.Value
	if v.Type() == nil || v.As(&fields) != nil {
		return nil
	}
	return fields
}

// Typed converts a plain value to a type. A dynamic value that means the same as one
// in an earlier value is given as that one: Terraform holds a plan to its exact types.
func Typed(t tftypes.Type, v any, earlier ...tftypes.Value) tftypes.Value {
	if t.Is(tftypes.DynamicPseudoType) {
		for _, candidate := range earlier {
			if candidate.Type() != nil && value.Identical(Plain(candidate), v) {
				return candidate
			}
		}
		return inferred(v)
	}
	if value.IsUnknown(v) {
		return tftypes.NewValue(t, tftypes.UnknownValue)
	}
	if v == nil {
		return tftypes.NewValue(t, nil)
	}

	switch t := t.(type) {
	case tftypes.Object:
		within := make([]map[string]tftypes.Value, len(earlier))
		for i, candidate := range earlier {
			within[i] = fieldsOf(candidate)
		}
		fields := make(map[string]tftypes.Value, len(t.AttributeTypes))
		for name, fieldType := range t.AttributeTypes {
			candidates := make([]tftypes.Value, len(within))
			for i := range within {
				candidates[i] = within[i][name]
			}
			fields[name] = Typed(fieldType, value.Fields(v)[name], candidates...)
		}
		return tftypes.NewValue(t, fields)
	case tftypes.Map:
		entries := map[string]tftypes.Value{}
		for key, entry := range value.Fields(v) {
			entries[key] = Typed(t.ElementType, entry)
		}
		return tftypes.NewValue(t, entries)
	case tftypes.List:
		return tftypes.NewValue(t, typedElements(t.ElementType, v))
	case tftypes.Set:
		return tftypes.NewValue(t, typedElements(t.ElementType, v))
	}
	switch {
	case t.Is(tftypes.Bool):
		return tftypes.NewValue(t, v == true)
	case t.Is(tftypes.Number):
		return tftypes.NewValue(t, value.ToFloat(json.Number(value.Text(v))))
	}
	// What was decoded from base64 may be any bytes.
	return tftypes.NewValue(t, strings.ToValidUTF8(value.Text(v), "\uFFFD"))
}

func typedElements(t tftypes.Type, v any) []tftypes.Value {
	elements := make([]tftypes.Value, len(value.Elements(v)))
	for i, element := range value.Elements(v) {
		elements[i] = Typed(t, element)
	}
	return elements
}

// inferred gives a value the type that it would have as a literal in a configuration.
func inferred(v any) tftypes.Value {
	switch v := v.(type) {
	case nil:
		return tftypes.NewValue(tftypes.DynamicPseudoType, nil)
	case bool:
		return Typed(tftypes.Bool, v)
	case json.Number:
		return Typed(tftypes.Number, v)
	case string:
		return Typed(tftypes.String, v)
	case []any:
		elements, t := make([]tftypes.Value, len(v)), tftypes.Tuple{ElementTypes: make([]tftypes.Type, len(v))}
		for i, element := range v {
			elements[i] = inferred(element)
			t.ElementTypes[i] = elements[i].Type()
		}
		return tftypes.NewValue(t, elements)
	case value.Object:
		fields, t := map[string]tftypes.Value{}, tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
		for name, field := range v {
			fields[name] = inferred(field)
			t.AttributeTypes[name] = fields[name].Type()
		}
		return tftypes.NewValue(t, fields)
	}
	return tftypes.NewValue(tftypes.DynamicPseudoType, tftypes.UnknownValue)
}
