// Package wire converts between attribute values and what travels over HTTP.
package wire

import (
	"encoding/json"
	"slices"
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Undeclared is the key under which DecodeAll keeps the properties that no
// attribute claims. No attribute can have this name.
const Undeclared = ""

// Decode reads attribute values out of a response. It never fails: a field that
// is missing, or that cannot be read as its type, is missing from the result.
// The values last known settle a union that the response leaves open.
func Decode(attributes []api.Attribute, document any, last value.Object) value.Object {
	return decoder{}.fields(attributes, document, last)
}

// DecodeAll is Decode, and keeps each object's Undeclared properties so that Encode can send them back.
func DecodeAll(attributes []api.Attribute, document any, last value.Object) value.Object {
	return decoder{keepUndeclared: true}.object(attributes, document, last)
}

// Default returns the attribute's default, if it has one.
func Default(a *api.Attribute) (any, bool) {
	document, err := value.Parse(a.Default)
	if err != nil {
		return nil, false
	}
	return decoder{}.value(a, document, nil)
}

// FromText reads a scalar attribute from a URL or an import ID.
func FromText(a *api.Attribute, text string) (any, bool) {
	v, ok := scalar(a.Type, text)
	if n, isNumber := v.(json.Number); isNumber && a.Type == api.Integer && !value.ToFloat(n).IsInt() {
		return nil, false
	}
	return v, ok && v != nil
}

// IsReturned reports whether a response may hold the attribute.
func IsReturned(a *api.Attribute) bool {
	return !a.Has(api.Constant|api.Unsent) && (!a.Has(api.NeverRead) || a.Has(api.Output) || a.ReadAs != "")
}

type decoder struct {
	keepUndeclared bool
}

func (d decoder) object(attributes []api.Attribute, document any, last value.Object) value.Object {
	values := d.fields(attributes, document, last)
	if d.keepUndeclared {
		rest := value.Merge(value.Fields(document))
		removeDeclared(rest, attributes)
		for name, field := range rest {
			if field == nil {
				delete(rest, name)
			}
		}
		if len(rest) > 0 {
			values[Undeclared] = rest
		}
	}
	return values
}

func removeDeclared(document value.Object, attributes []api.Attribute) {
	for i := range attributes {
		switch a := &attributes[i]; {
		case a.Has(api.Whole):
			clear(document)
		case a.Has(api.Variant):
			removeDeclared(document, a.Attributes)
		default:
			value.Remove(document, a.ReadPlace())
		}
	}
}

func (d decoder) fields(attributes []api.Attribute, document any, last value.Object) value.Object {
	values := value.Object{}
	variant := chooseVariant(attributes, document, last)
	for i := range attributes {
		a := &attributes[i]
		switch {
		case !IsReturned(a):
		case a == variant:
			values[a.Name] = d.fields(a.Attributes, document, value.Fields(last[a.Name]))
		case a.Has(api.Variant):
			if variant != nil {
				values[a.Name] = nil
			}
		default:
			if field, present := locate(a, document); present {
				if v, ok := d.value(a, field, last[a.Name]); ok {
					values[a.Name] = v
				}
			}
		}
	}
	return values
}

func locate(a *api.Attribute, document any) (any, bool) {
	if a.Has(api.Whole) && a.ReadAs == "" {
		return document, document != nil
	}
	return value.At(document, a.ReadPlace())
}

// chooseVariant picks the alternative of a union that a response shows, or nil.
func chooseVariant(attributes []api.Attribute, document any, last value.Object) *api.Attribute {
	var best *api.Attribute
	bestScore := 0
	for i := range attributes {
		if a := &attributes[i]; a.Has(api.Variant) {
			if score := variantScore(a, document, last[a.Name] != nil); score > bestScore {
				best, bestScore = a, score
			}
		}
	}
	return best
}

// variantScore ranks a matching tag first, then the variant in use, then the number of fields present.
func variantScore(variant *api.Attribute, document any, inUse bool) int {
	const tagged, kept = 1 << 20, 1 << 10
	score := 0
	for i := range variant.Attributes {
		a := &variant.Attributes[i]
		field, _ := locate(a, document)
		switch {
		case value.IsEmpty(field):
		case !a.Has(api.Constant):
			score += 2
		case value.SameSpelling(field, constant(a)):
			score += tagged
		default:
			return 0
		}
	}
	switch {
	case inUse && score > 0:
		return score + kept
	case inUse:
		return 1
	}
	return score
}

func constant(a *api.Attribute) any {
	document, _ := value.Parse(a.Default)
	return document
}

func (d decoder) value(a *api.Attribute, field, last any) (any, bool) {
	if embedded, ok := field.(value.Object); ok && a.Pick != "" && a.Elem == nil {
		field = picked(a, embedded, last)
	}
	if field == nil {
		return nil, true
	}
	switch a.Type {
	case api.Dynamic:
		return field, true
	case api.JSON:
		return value.JSON(field), true
	case api.Object:
		if _, ok := field.(value.Object); !ok {
			return nil, value.IsEmpty(field)
		}
		return d.object(a.Attributes, field, value.Fields(last)), true
	case api.Map:
		return d.entries(a, field, value.Fields(last))
	case api.List, api.Set:
		return d.elements(a, field, value.Elements(last))
	}
	return fromFormat(a, field)
}

// picked reads a reference from the object that stands for it, in the form that it was last given in.
func picked(a *api.Attribute, embedded value.Object, last any) any {
	field, _ := value.At(embedded, a.Pick)
	if value.IsEmpty(last) || value.IsUnknown(last) || a.Has(api.Output) {
		return field
	}
	for _, name := range []string{"id", "uuid", "login", "username", "slug", "name", "key"} {
		if value.Text(embedded[name]) == value.Text(last) {
			return last
		}
	}
	return field
}

func (d decoder) entries(a *api.Attribute, field any, last value.Object) (any, bool) {
	entries, ok := field.(value.Object)
	if !ok && !value.IsEmpty(field) {
		return nil, false
	}
	values := value.Object{}
	element := elementOf(a)
	for key, entry := range entries {
		if v, ok := d.value(element, entry, last[key]); ok {
			values[key] = v
		}
	}
	return values, true
}

func (d decoder) elements(a *api.Attribute, field any, last []any) (any, bool) {
	elements, isList := field.([]any)
	switch {
	case isList, value.IsEmpty(field):
	case a.Format == api.Keyed:
		elements = unkey(a, value.Fields(field))
	default:
		elements = []any{field}
	}
	values := make([]any, 0, len(elements))
	element := elementOf(a)
	lastOf := lastElements(a, last)
	for i, raw := range elements {
		v, ok := d.value(element, raw, lastOf(i, raw))
		if raw == nil && element.Type == api.JSON {
			v = "null"
		}
		if !ok {
			return nil, false
		}
		values = append(values, v)
	}
	if a.Type == api.Set {
		seen := map[string]bool{}
		values = slices.DeleteFunc(values, func(v any) bool {
			text := value.JSON(v)
			repeated := seen[text]
			seen[text] = true
			return repeated
		})
	}
	return values, true
}

// lastElements returns a way to find what an element of a response was last known as: by its key, where it has one.
func lastElements(a *api.Attribute, last []any) func(at int, raw any) any {
	for _, name := range []string{a.Key, "name", "key"} {
		if key := api.Find(a.Elem.Attributes, name); key != nil && key.IsInput() && IsReturned(key) {
			byKey := make(map[string]any, len(last))
			for _, element := range last {
				byKey[value.Text(value.Fields(element)[name])] = element
			}
			return func(_ int, raw any) any {
				field, _ := locate(key, raw)
				return byKey[value.Text(field)]
			}
		}
	}
	return func(at int, _ any) any {
		if at < len(last) {
			return last[at]
		}
		return nil
	}
}

// elementOf lets a collection's Pick apply to its elements.
func elementOf(a *api.Attribute) *api.Attribute {
	if a.Pick == "" {
		return a.Elem
	}
	element := *a.Elem
	element.Pick = a.Pick
	return &element
}

// scalar reads a value of any scalar kind as the type that was declared.
func scalar(t api.Type, field any) (any, bool) {
	switch field.(type) {
	case []any, value.Object:
		return nil, value.IsEmpty(field)
	}
	text := value.Text(field)
	switch {
	case t != api.Integer && t != api.Number && t != api.Bool:
		return text, true
	case text == "":
		return nil, true
	case t == api.Bool:
		truth, err := strconv.ParseBool(text)
		return truth, err == nil
	}
	n, ok := value.Number(text)
	if !ok {
		return nil, false
	}
	return n, true
}
