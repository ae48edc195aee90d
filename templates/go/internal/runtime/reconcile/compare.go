package reconcile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// part describes what an attribute holds under a key, or as an element.
func part(a *api.Attribute, key string) *api.Attribute {
	switch {
	case a.Type == api.Object:
		return api.Find(a.Attributes, key)
	case a.Elem != nil:
		return a.Elem
	}
	return a
}

// opened gives the document inside a JSON string, to be compared like a dynamic value.
func opened(a *api.Attribute, v any) (*api.Attribute, any) {
	if a.Type != api.JSON {
		return a, v
	}
	dynamic := &api.Attribute{Type: api.Dynamic, Is: a.Is}
	if text, ok := v.(string); ok {
		if document, err := value.Parse(text); err == nil {
			return dynamic, document
		}
	}
	return dynamic, v
}

// Same reports whether two values mean the same, so that going from one to the other is never a change.
func Same(a *api.Attribute, x, y any) bool {
	switch x := x.(type) {
	case string:
		y, ok := y.(string)
		return ok && sameText(a, x, y)
	case []any:
		y, ok := y.([]any)
		if ok && a.Type == api.Set && len(x) == len(y) {
			y = inOrderOf(a, x, y)
		}
		return ok && slices.EqualFunc(x, y, func(p, q any) bool { return Same(part(a, ""), p, q) })
	case value.Object:
		y, ok := y.(value.Object)
		if !ok || a.Type != api.Object && len(x) != len(y) {
			return false
		}
		for key := range value.Merge(x, y) {
			_, inX := x[key]
			_, inY := y[key]
			if field := part(a, key); field != nil && (a.Type != api.Object && inX != inY || !Same(field, x[key], y[key])) {
				return false
			}
		}
		return true
	}
	return value.Equal(x, y)
}

func sameText(a *api.Attribute, x, y string) bool {
	switch {
	case x == y:
		return true
	case a.Type == api.JSON || a.Compare == api.SameJSON:
		p, badP := value.Parse(x)
		q, badQ := value.Parse(y)
		return badP == nil && badQ == nil && Same(&api.Attribute{Type: api.Dynamic}, p, q)
	case a.Compare == api.SameName:
		return isShortFor(a, x, y) || isShortFor(a, y, x)
	case a.Compare == api.SameMember:
		return value.SameMember(x, y)
	case a.Compare == api.IgnoreCase:
		return strings.EqualFold(x, y)
	case a.Compare == api.IgnoreTrailingDot:
		return strings.TrimSuffix(x, ".") == strings.TrimSuffix(y, ".")
	case a.IsTime():
		p, okP := value.ParseTime(x)
		q, okQ := value.ParseTime(y)
		return okP && okQ && p.Equal(q)
	}
	return false
}

// shape is the set of fields that some values use, at every depth. A nil shape takes in everything.
type shape map[string]shape

// shapeOf finds the fields of v that can be compared with an answer: those that are set, and read back.
// What the server assigns counts only where there is nothing else.
func shapeOf(a *api.Attribute, v any) shape {
	return widen(nil, a, v)
}

func widen(s shape, a *api.Attribute, v any) shape {
	if a.Elem != nil {
		for _, element := range value.Elements(v) {
			s = widen(s, a.Elem, element)
		}
		for _, entry := range value.Fields(v) {
			s = widen(s, a.Elem, entry)
		}
		return s
	}
	if a.Type != api.Object {
		return nil
	}
	if s == nil {
		s = shape{}
	}
	hasInputs := slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return field.IsInput() })
	for name, field := range value.Fields(v) {
		declared := api.Find(a.Attributes, name)
		if declared == nil || field == nil || value.IsUnknown(field) || declared.Has(api.NeverRead) {
			continue
		}
		if declared.IsInput() || !hasInputs {
			s[name] = widen(s[name], declared, field)
		}
	}
	return s
}

func (s shape) String() string {
	fields := make([]string, 0, len(s))
	for name, nested := range s {
		fields = append(fields, name+nested.String())
	}
	slices.Sort(fields)
	return "{" + strings.Join(fields, ",") + "}"
}

// signature spells the part of v that lies within a shape, so that values
// which differ only in order, or in how they are empty, come out equal.
func signature(a *api.Attribute, v any, within shape, spell func(string) string) string {
	a, v = opened(a, v)
	if wire.IsZero(a, v) {
		return ""
	}
	var parts []string
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			parts = append(parts, signature(part(a, ""), element, within, spell))
		}
		if !a.Has(api.Ordered) {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	case value.Object:
		for key, field := range v {
			nested, inShape := within, true
			if a.Type == api.Object && within != nil {
				nested, inShape = within[key]
			}
			if declared := part(a, key); declared != nil && inShape {
				// The keys of a map count even when their values are empty, and so does which variant is set.
				text := signature(declared, field, nested, spell)
				if text != "" || field != nil && (a.Type != api.Object || declared.Has(api.Variant)) {
					parts = append(parts, strconv.Quote(key)+":"+text)
				}
			}
		}
		if len(parts) == 0 {
			return ""
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	}
	return strconv.Quote(spell(value.Text(v)))
}

func verbatim(text string) string { return text }

// unmoved reports whether two answers say the same.
func unmoved(a *api.Attribute, x, y any) bool {
	return signature(a, x, nil, verbatim) == signature(a, y, nil, verbatim)
}

// answerHash sums up what an answer says about the fields that were sent.
func answerHash(a *api.Attribute, sent, answer any) string {
	return hash(signature(a, answer, shapeOf(a, sent), verbatim))
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
