package wire

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Purpose is the kind of request that a body is for.
type Purpose int

// The kinds of request. A delete carries whatever it is given.
const (
	ForCreate Purpose = iota
	ForUpdate
	ForDelete
)

// Sends reports whether a body for this purpose may carry the attribute.
func (p Purpose) Sends(a *api.Attribute) bool {
	switch {
	case p == ForDelete:
		return true
	case a.Has(api.URLOnly):
		return false
	case a.Has(api.Output):
		return p == ForUpdate && a.Has(api.Echoed)
	case p == ForCreate:
		return !a.Has(api.UpdateOnly)
	}
	return !a.Has(api.CreateOnly)
}

// Place is the attribute's place in a body for this purpose.
func (p Purpose) Place(a *api.Attribute) string {
	if p == ForUpdate {
		return a.UpdatePlace()
	}
	return a.CreatePlace()
}

type omitted struct{}

// Omitted is a value that keeps even a SendEmpty attribute out of a request.
var Omitted any = omitted{}

// Encode builds a request's object. A missing value is left out, and a null one is sent as null.
func Encode(attributes []api.Attribute, values value.Object, purpose Purpose) any {
	for i := range attributes {
		if a := &attributes[i]; a.Has(api.Whole) && a.Wire == "" && purpose.Sends(a) {
			return encode(a, values[a.Name], purpose)
		}
	}
	document := value.Merge(value.Fields(values[Undeclared]))
	encodeInto(document, attributes, values, purpose)
	return document
}

func encodeInto(document value.Object, attributes []api.Attribute, values value.Object, purpose Purpose) {
	// What lies inside another attribute, as a key may in a free-form document, is set after that.
	ordered := make([]*api.Attribute, len(attributes))
	for i := range attributes {
		ordered[i] = &attributes[i]
	}
	slices.SortStableFunc(ordered, func(a, b *api.Attribute) int {
		return strings.Count(purpose.Place(a), "/") - strings.Count(purpose.Place(b), "/")
	})
	for _, a := range ordered {
		v, present := values[a.Name]
		switch {
		case !purpose.Sends(a), v == Omitted:
		case a.Has(api.Constant):
			value.Set(document, purpose.Place(a), constant(a))
		case a.Has(api.Variant):
			if v != nil {
				encodeInto(document, a.Attributes, value.Fields(v), purpose)
			}
		case present && a.Has(api.OmitEmpty) && IsZero(a, v):
		case present && value.Fields(v) != nil:
			// Another attribute may have its place inside this one.
			earlier, _ := value.At(document, purpose.Place(a))
			value.Set(document, purpose.Place(a), value.Merge(value.Fields(earlier), value.Fields(encode(a, v, purpose))))
		case present:
			value.Set(document, purpose.Place(a), encode(a, v, purpose))
		case a.Has(api.SendNull) && purpose == ForCreate:
			// An update sends the null only where it knows that this erases nothing.
			value.Set(document, purpose.Place(a), nil)
		case a.Has(api.SendEmpty) && a.Default != "":
			value.Set(document, purpose.Place(a), constant(a))
		case a.Has(api.SendEmpty):
			value.Set(document, purpose.Place(a), encode(a, Zero(a), purpose))
		}
	}
}

// IsZero reports whether a value is empty, false or 0 on the wire.
func IsZero(a *api.Attribute, v any) bool {
	if truth, isBool := v.(bool); isBool && a.Format == api.Inverted {
		return truth
	}
	return value.IsZero(v)
}

// Zero is the empty value of an attribute's type, or null where the type has none.
func Zero(a *api.Attribute) any {
	switch a.Type {
	case api.String:
		if !a.IsTime() {
			return ""
		}
	case api.Integer, api.Number:
		zero, _ := value.Number("0")
		return zero
	case api.Bool:
		return false
	case api.List, api.Set:
		return []any{}
	case api.Map, api.Object:
		return value.Object{}
	}
	return nil
}

func encode(a *api.Attribute, v any, purpose Purpose) any {
	if v == nil {
		return nil
	}
	switch a.Type {
	case api.Dynamic:
		return v
	case api.JSON:
		// The configuration was validated, and every other value came from JSON.
		document, _ := value.Parse(value.Text(v))
		return document
	case api.Object:
		// Everything in an output that is sent back goes with it.
		if a.Has(api.Output) {
			purpose = ForDelete
		}
		return Encode(a.Attributes, value.Fields(v), purpose)
	case api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(v) {
			entries[key] = encode(a.Elem, entry, purpose)
		}
		return entries
	case api.List, api.Set:
		elements := make([]any, len(value.Elements(v)))
		for i, element := range value.Elements(v) {
			elements[i] = encode(a.Elem, element, purpose)
		}
		if a.Format == api.Keyed {
			return rekey(a, elements)
		}
		return elements
	}
	if a.Related != "" {
		return value.Object{"type": a.Related, "id": value.Text(v)}
	}
	return toFormat(a, v)
}

// Parameter gives an attribute's value the form that it has in a query, a header or beside an envelope.
func Parameter(a *api.Attribute, v any) any {
	return encode(a, v, ForCreate)
}
